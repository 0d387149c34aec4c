"""The Linux half of the programs that Windows's Python finds. Most end up in the kit's scripts."""

from __future__ import annotations

import json
import os
import re
import subprocess
from typing import NamedTuple

from ...cl import command_lines
from ...messages import FAILURE_STATUS, Failure
from ...toolchain import shim_calls
from ...toolchain.shim_calls import Call
from ..options import with_options_files_read

SETUP = "shims.json"
# A file of this name says that the build failed for want of something that only the user has.
LACKS = "lacks"
LACKS_HEADERS = "PyTorch's C++ API needs Microsoft's headers"
LACKS_CUDA_WHEEL = "the link needs PyTorch's CUDA wheel"

_SIGNS = {
    LACKS_HEADERS: re.compile(
        re.escape(LACKS_HEADERS).encode()
        + rb"|cannot import \d+ C\+\+ names? from (c10|torch)\w*\.dll"
        + rb"|undefined symbol: .*\b(at|c10|torch)::.*\bstd::"
    ),
    LACKS_CUDA_WHEEL: re.compile(rb"undefined symbol: .*\b(at|c10)::(cuda::|CUDA)"),
}
_MACRO = re.compile(r"(-Xcompiler=)?[-/]D.*=.*", re.DOTALL)
_DRIVE = re.compile(r"([CcZz]):/+")
_OF_PYTORCH = re.compile(r"(.*/)?(c10|torch_cpu)\.lib")
# load() names this function only so that torch_cuda.dll is loaded.
_PULLS_IN_TORCH_CUDA = re.compile(r"[-/]INCLUDE:\?(warp_size@cuda@at|searchsorted_cuda@native)@.*")


class Setup(NamedTuple):
    kit: str
    toolkit: str
    """The folder that Windows's programs take for the CUDA toolkit."""
    environment: dict[str, str]
    msvc: str
    first_includes: list[str]
    last_includes: list[str]
    library_folders: list[str]
    with_pytorch: list[str]
    """Libraries for each link that names PyTorch's."""
    lacking: list[str]
    """Those of the two LACKS_ messages that hold for this run."""

    def write(self, folder: str) -> None:
        with open(os.path.join(folder, SETUP), "w", encoding="utf-8") as file:
            json.dump(self, file)


def _on_linux(word: str) -> str:
    """A macro's value is the program's own text, and stays as it is."""
    if _MACRO.fullmatch(word):
        return word
    drives = {"z": "/", "c": os.path.join(os.environ["WINEPREFIX"], "drive_c/")}
    return _DRIVE.sub(lambda drive: drives[drive[1].lower()], word.replace("\\", "/"))


def _words_for_kit(call: Call, setup: Setup) -> list[str]:
    def words_in(variable: str) -> list[str]:
        return command_lines.split(call.variables.get(variable, ""))

    def folders_in(variable: str) -> list[str]:
        return [each for each in call.variables.get(variable, "").split(";") if each]

    before, after = command_lines.VARIABLES.get(call.program, ("?", "?"))
    # The paths in response files are Windows's too.
    words = with_options_files_read([*words_in(before), *call.words, *words_in(after)])
    libraries = [f"/LIBPATH:{each}" for each in (*folders_in("LIB"), *setup.library_folders)]
    if call.program in ("cl", "nvcc"):
        own, for_linker = command_lines.split_at_link(words)
        first = [f"-I{each}" for each in setup.first_includes]
        last = [f"-I{each}" for each in (*folders_in("INCLUDE"), *setup.last_includes)]
        words = [*first, *own, *last, *for_linker, *(libraries if for_linker else [])]
    words += libraries if call.program == "link" else []
    words = [_on_linux(each).replace(setup.toolkit, setup.kit) for each in words]
    if call.program == "link" and any(map(_OF_PYTORCH.fullmatch, words)):
        words += setup.with_pytorch
    if LACKS_CUDA_WHEEL in setup.lacking:
        words = [each for each in words if not _PULLS_IN_TORCH_CUDA.fullmatch(each)]
    return words


def _where(call: Call) -> int:
    """Wine 8's where.exe finds nothing, and says that it succeeded."""
    import fnmatch  # The compilers start sooner without it.

    folders = [os.getcwd(), *_on_linux(call.variables.get("PATH", "")).split(";")]
    suffixes = ["", *call.variables.get("PATHEXT", ".EXE").lower().split(";")]
    patterns = [word.lower() + end for word in call.words if word[:1] != "/" for end in suffixes]
    found = [
        "Z:" + os.path.join(folder, name).replace("/", "\\")
        for folder in filter(os.path.isdir, folders)
        for name in sorted(os.listdir(folder))
        if any(fnmatch.fnmatch(name.lower(), each) for each in patterns)
        and os.path.isfile(os.path.join(folder, name))
    ]
    if "/q" not in map(str.lower, call.words):
        call.out.write(os.fsencode("".join(f"{each}\r\n" for each in found)))
    return 0 if found else 1


def _run(call: Call, setup: Setup, folder: str) -> int:
    if call.program == "where":
        return _where(call)
    if call.program == "mt":
        return 0  # Nothing here can embed a manifest, and a module of Python needs none.
    if call.program == "cl" and not call.words:
        banner = f"Microsoft (R) C/C++ Optimizing Compiler Version {setup.msvc}.0 for x64\r\n"
        call.errors.write(banner.encode())
        return 0
    if call.program == "git":
        command = ["git", *map(_on_linux, call.words)]
    else:
        command = [os.path.join(setup.kit, "bin", call.program), *_words_for_kit(call, setup)]
    done = subprocess.run(
        command, env={**setup.environment, "PWD": os.getcwd()}, stdin=subprocess.DEVNULL,
        capture_output=True, check=False,
    )  # fmt: skip
    # CMake reads the toolkit's place from nvcc's verbose output.
    kit, toolkit = os.fsencode(setup.kit), os.fsencode(f"Z:{setup.toolkit}")
    call.out.write(done.stdout)
    call.errors.write(
        done.stderr.replace(kit, toolkit) if b"#$ TOP=" in done.stderr else done.stderr
    )
    for lack in setup.lacking if done.returncode != 0 else ():
        if _SIGNS[lack].search(done.stdout + done.stderr):
            with open(os.path.join(folder, LACKS), "a", encoding="utf-8") as file:
                file.write(f"{lack}\n")
    return done.returncode if done.returncode >= 0 else FAILURE_STATUS


def main(folder: str, process: str) -> int:
    with open(os.path.join(folder, SETUP), encoding="utf-8") as file:
        setup = Setup(*json.load(file))
    with shim_calls.received(folder, process) as call:
        try:
            return _run(call, setup, folder)
        except (Failure, OSError) as failure:
            call.errors.write(os.fsencode(f"{call.program}: {failure}\n"))
            return FAILURE_STATUS
