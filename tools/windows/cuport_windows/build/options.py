"""Reads the options that builds give nvcc.exe and cl.exe. The command translates GCC's."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from ..cl.command_lines import with_response_files_read

OUTPUT = "-o|--output-file"
HOST_COMPILER = "-ccbin|--compiler-bindir"
ARCHITECTURE = r"-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code"
FOLDER_OPTION = re.compile(
    r"([-/]external:I|-imsvc|-isystem|-iquote|-idirafter|--system-include|--include-path|[-/]I)=?(.*)"
)
_HOST_OPTION = re.compile(r"(-Xcompiler|--compiler-options)(?:[= ](.*))?", re.DOTALL)
_OPTIONS_FILE = re.compile(r"(--options-file|-optf)(?:=(.*))?")
# nvcc hands these of GCC's to cl.exe when it is told to forward what it does not know.
_FOR_GCC = re.compile(
    r"-f(?!mad|tz|atbin|orward-|template-|rand|dev|t-|lto)\S+|-W(?!error|no-deprecated-gpu|default-stream"
    r"|reorder|ext-lambda|missing-launch)\S+|-m(?!64|axrregcount)\S+|-pthread|-pedantic\S*|-pipe"
)


def with_options_files_read(words: Iterable[str]) -> list[str]:
    rewritten = []
    remaining = iter(words)
    for word in remaining:
        named = _OPTIONS_FILE.fullmatch(word)
        files = (named[2] or next(remaining, "")).split(",") if named else []
        rewritten += [f"@{file}" for file in files] if named else [word]
    return with_response_files_read(rewritten, ".")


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


def last_value(words: Iterable[str], option: str) -> str:
    """It is empty if the words lack this option of nvcc's."""
    return "".join(taken_out(words, option)[1][-1:])


def for_architectures(numbers: Iterable[str], code: str = "sm") -> list[str]:
    return [f"-gencode=arch=compute_{each},code={code}_{each}" for each in numbers]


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
