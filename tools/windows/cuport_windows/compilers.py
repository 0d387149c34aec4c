"""`cuport windows nvcc`, `cl`, `link`, `lib` and `setup`."""

from __future__ import annotations

import functools
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from .build import options
from .cl.command import Cl
from .link import linker
from .messages import Failure
from .toolchain import cuda, dropin, pytorch, visual_studio
from .toolchain.toolchain import Toolchain, folders_that_add, missing_header

_PRINTS_ITS_RESULT = re.compile(
    r"-(E|M|MM|V|h|arch-ls|code-ls)"
    r"|--(preprocess|generate-(nonsystem-)?dependencies|version|help|list-gpu-.*)"
)
_STOPS_BEFORE_LINKING = re.compile(
    _PRINTS_ITS_RESULT.pattern
    + r"|-(c|dc|dw|dlink|lib|optf.*)|--(compile|device-([cw]|link)|lib|options-file.*)"
    + r"|--?(ptx|cubin|fatbin|cuda|optix-ir|ltoir|dryrun)"
)


def _until_headers_are_found(
    toolchain: Toolchain, folders: list[Path], attempt: Callable[[], tuple[int, bytes, bytes]]
) -> int:
    """Runs a compiler again each time that it lacks a header which `toolchain` can fetch."""
    while True:
        status, out, errors = attempt()
        header = missing_header(errors) if status != 0 else ""
        more = folders_that_add(header, toolchain.folders_for(header), folders)
        if not more:
            sys.stdout.buffer.write(out)
            sys.stderr.buffer.write(errors)
            return status
        folders += more


def _with_native_gpus(words: list[str]) -> list[str]:
    """Without a GPU, nvcc.exe warns and takes its default, as Linux's nvcc does."""
    rest, named = options.taken_out(words, "-arch|--gpu-architecture")
    numbers = cuda.architectures_of_this_machine() if named == ["native"] else []
    found = [f"-gencode=arch=compute_{each},code=sm_{each}" for each in numbers]
    return rest + found if found else words


def nvcc(toolchain: Toolchain, words: list[str], with_dropin: bool) -> int:
    words = _with_native_gpus(words)
    folders = list(dropin.find().include_folders) if with_dropin else []
    words = dropin.find().around_nvcc(words) if with_dropin else words
    if not any(_STOPS_BEFORE_LINKING.fullmatch(word) for word in words):
        # What is set up while nvcc.exe runs would show no progress.
        _ = toolchain.libraries
        for name in re.findall(r"(?:^| )-l ?(\w+)", " ".join(words)):
            toolchain.import_library(name)

    def attempt() -> tuple[int, bytes, bytes]:
        done = toolchain.run_nvcc(words, Path.cwd(), folders)
        if any(_PRINTS_ITS_RESULT.fullmatch(word) for word in words):
            return done.returncode, done.stdout, done.stderr
        # On Windows, nvcc writes each source's name and most diagnostics on standard output.
        names = {os.fsencode(os.path.basename(word)) for word in words}
        lines = (done.stdout + done.stderr).splitlines(keepends=True)
        return done.returncode, b"", b"".join(each for each in lines if each.strip() not in names)

    return _until_headers_are_found(toolchain, folders, attempt)


def check_nvcc_words(words: Sequence[str]) -> None:
    for word in words:
        if re.match(r"(-ccbin|--compiler-bindir)(=|$)", word):
            raise Failure(f"{word} cannot be given: the host compiler is clang, in cl.exe's place")
        if word in ("-run", "--run"):
            raise Failure(f"{word} cannot be given: run the program with `cuport windows run`")


def cl(toolchain: Toolchain, words: list[str], with_dropin: bool) -> int:
    folders: list[Path] = []
    words = dropin.find().around_cl(words) if with_dropin else words

    def attempt() -> tuple[int, bytes, bytes]:
        out, errors = io.BytesIO(), io.BytesIO()
        link = functools.partial(linker.link, toolchain)
        succeeded = Cl(toolchain.cl_setup(folders), link, for_nvcc=False).run(words, out, errors)
        return 0 if succeeded else 1, out.getvalue(), errors.getvalue()

    return _until_headers_are_found(toolchain, folders, attempt)


def link(toolchain: Toolchain, words: list[str]) -> int:
    return 0 if linker.link(toolchain, words).write(sys.stdout.buffer, sys.stderr.buffer) else 1


def setup(toolchain: Toolchain, libraries: Sequence[str]) -> int:
    """Fetches everything now, and prints the folders of the system's headers."""
    from .running import runner  # The compilers start sooner without it.

    _ = toolchain.toolkit, visual_studio.provide(), toolchain.libraries.overlay
    for name in libraries:
        if name == "torch":
            _ = toolchain.pytorch, pytorch.python_folders()
        else:
            toolchain.toolkit.add_library(name)
    toolchain.cuda_library_folders()
    runner.prepare(toolchain.toolkit)
    print(*toolchain.headers.folders, sep="\n")
    return 0
