"""The options that builds give their compilers, and what GCC's become for MSVC."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..cl.command_lines import with_response_files_read
from ..toolchain import dropin

# Both CMake and PyTorch give cl.exe these.
USUAL_ON_WINDOWS = ("/MD", "/EHsc")

ARCHITECTURE = r"-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code"
FOLDER_OPTION = re.compile(
    r"([-/]external:I|-imsvc|-isystem|-iquote|-idirafter|--system-include|--include-path|[-/]I)=?(.*)"
)
_HOST_OPTION = re.compile(r"(-Xcompiler|--compiler-options)(?:[= ](.*))?", re.DOTALL)
_OPTIONS_FILE = re.compile(r"(--options-file|-optf)(?:=(.*))?")
# nvcc hands these to GCC when it is told to forward what it does not know.
_FOR_GCC = re.compile(
    r"-f(?!mad|tz|atbin|orward-|template-|rand|dev|t-|lto)\S+|-W(?!error|no-deprecated-gpu|default-stream"
    r"|reorder|ext-lambda|missing-launch)\S+|-m(?!64|axrregcount)\S+|-pthread|-pedantic\S*|-pipe"
)


@functools.cache
def _table(section: str) -> list[tuple[str, list[str]]]:
    text = (dropin.find().data_folder / "gcc-to-msvc.txt").read_text(encoding="utf-8")
    lines = text.partition(f"\n[{section}]\n")[2].partition("\n[")[0].splitlines()
    rows = [line.partition(" => ") for line in lines if not line.startswith("#")]
    return [(each, result.split()) for patterns, _, result in rows for each in patterns.split()]


def _starts_with(word: str, pattern: str) -> bool:
    return pattern.endswith("*") and word.startswith(pattern[:-1])


def _translations(section: str, words: Iterable[str]) -> Iterator[tuple[str, list[str] | None]]:
    """Each word with what a section of gcc-to-msvc.txt makes of it: None if its effect is lost."""
    remaining = iter(words)
    for word in remaining:
        pattern, result = next(
            (row for row in _table(section) if word == row[0] or _starts_with(word, row[0])),
            ("", ["same"]),
        )
        if "*" in result[0]:
            result = [result[0].replace("*", word[len(pattern) - 1 :] or next(remaining, ""))]
        yield word, {"same": [word], "needless": [], "lost": None}.get(result[0], result)


def translated(section: str, words: Iterable[str]) -> list[str]:
    """Those that MSVC has no equivalent for are left out."""
    return [each for _, result in _translations(section, words) for each in result or []]


def lost(section: str, words: Iterable[str]) -> list[str]:
    return [word for word, result in _translations(section, words) if result is None]


def for_cl(gcc_words: Iterable[str]) -> list[str]:
    """GCC's instruction sets add up, and cl.exe obeys the last, so the widest is repeated there."""
    words = translated("compiler", gcc_words)
    sets = [name for name, _ in _table("instruction sets") if name in words]
    return words + sets[-1:] * (len(sets) > 1)


def gccs_defaults(is_c: bool) -> list[str]:
    """The options with which cl.exe does what GCC does unasked."""
    return [*USUAL_ON_WINDOWS, "/std:c17" if is_c else "/std:c++17"]


def with_options_files_read(words: Iterable[str], folder: Path) -> list[str]:
    rewritten = []
    remaining = iter(words)
    for word in remaining:
        named = _OPTIONS_FILE.fullmatch(word)
        files = (named[2] or next(remaining, "")).split(",") if named else []
        rewritten += [f"@{file}" for file in files] if named else [word]
    return with_response_files_read(rewritten, str(folder))


def taken_out(words: Iterable[str], option: str) -> tuple[list[str], list[str]]:
    """The words without one of nvcc's options, and that option's values."""
    rest, values = [], []
    remaining = iter(words)
    for word in remaining:
        if named := re.fullmatch(rf"(?:{option})(?:[= ](.*))?", word):
            values.append(named[1] or next(remaining, ""))
        else:
            rest.append(word)
    return rest, values


def split_host_options(nvcc_words: Iterable[str]) -> tuple[list[str], list[str]]:
    """nvcc's own options, and those that it hands to the host's compiler."""
    own, for_host = [], []
    remaining = iter(nvcc_words)
    for word in remaining:
        if named := _HOST_OPTION.fullmatch(word):
            value = named[2] or next(remaining, "")
            for_host += [each for each in re.split(r"[\s,]+", value.strip("'\"")) if each]
        else:
            own.append(word)
    if any(word.lstrip("-").startswith("forward-unknown") for word in own):
        for_host += filter(_FOR_GCC.fullmatch, own)
        own = [word for word in own if not _FOR_GCC.fullmatch(word)]
    return own, for_host


def joined_for_nvcc(own: Iterable[str], for_host: Iterable[str]) -> list[str]:
    return [*own, *(f"-Xcompiler={word}" for word in for_host)]


def for_nvcc(own: Sequence[str], for_gcc: Iterable[str]) -> list[str]:
    """nvcc.exe's options for those of Linux's nvcc."""
    # With GCC, nvcc's default is C++17. With cl.exe it is C++14.
    standard = [] if any(re.match("--?std(=|$)", word) for word in own) else ["-std=c++17"]
    return joined_for_nvcc([*standard, *own], [*USUAL_ON_WINDOWS, *for_cl(for_gcc)])


def owner_of(folder: Path) -> str:
    """Names what an include folder of this machine belongs to, if Windows has its own of that."""
    if (folder / "Python.h").exists() or (folder / "pyconfig.h").exists():
        return "python"
    if (folder / "ATen/ATen.h").exists() or (folder / "torch/all.h").exists():
        return "torch"
    is_cccl = folder.name == "cccl" and (folder.parent / "cuda_runtime.h").exists()
    if is_cccl or ((folder / "cuda_runtime.h").exists() and (folder / "crt").exists()):
        return "cuda"
    is_system = re.fullmatch(r"/usr(/local)?/include(/\w+-linux-gnu)?|/usr/lib/gcc/.*", str(folder))
    return "linux" if is_system or (folder / "gnu-versions.h").exists() else ""
