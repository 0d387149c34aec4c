"""Finds kernels that compile on Windows and do nothing there.

When device code calls a function that only the host has, nvcc may take the call to be unreachable,
and drop the kernel's body without a word.
"""

from __future__ import annotations

import os
import re
import subprocess
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..build import options
from ..toolchain import cache, headers, programs
from .plan import Unit

_ENTRY = re.compile(r"\.entry\s+([\w$]+)(.*?)^\}", re.DOTALL | re.MULTILINE)
# What a kernel can leave behind: a store that is not to its own memory, or a call such as printf.
_EFFECT = re.compile(
    r"^[\s{]*(@!?%\w+\s+)?(st(?![\w.:]*\.(local|shared|param))\.|atom\.|red\.|sust\.|sured\.|call\b"
    r"|wmma\.store|multimem\.|cp\.(reduce\.)?async\.bulk[\w.]*\.global\.)",
    re.MULTILINE,
)
# CUB launches this kernel to learn which architecture was compiled.
_MEANT_TO_BE_EMPTY = re.compile(r"3cub.*11EmptyKernel")
_ONLY_FOR_WINDOWS = re.compile(r"-D(_?WIN32|_WIN64|_WINDOWS)\b.*")


def idle(ptx: str) -> list[str]:
    return [
        name
        for name, body in _ENTRY.findall(ptx)
        if not _EFFECT.search(body) and not _MEANT_TO_BE_EMPTY.search(name)
    ]


def _readable(names: Sequence[str]) -> list[str]:
    # nvcc puts a prefix that depends on the file before a static kernel's name.
    given = "".join(re.sub(r"^__nv_static_\w*?(?=_Z)", "", name) + "\n" for name in names)
    command = [programs.find().llvm("llvm-cxxfilt")]
    return programs.run(command, "reading the kernels' names", given=given).splitlines()


def _on_either_system(name: str) -> str:
    """int64_t is `long` on Linux, and the name of an unnamed namespace depends on the file."""
    name = re.sub(r"\b(\d+u?l)l\b", r"\1", name.replace("long long", "long"))
    return re.sub(r"\b(_GLOBAL__N_|_INTERNAL_|CUB_\d|THRUST_\d)\w*|std::__\w+::|std::", "", name)


def _linux_ptx(unit: Unit, folders: Sequence[Path], nvcc: str) -> str | None:
    own, _ = options.split_host_options(unit.words)
    words = [word for word in own if not _ONLY_FOR_WINDOWS.fullmatch(word) and word != "-dc"]
    for folder in folders:
        if folder == headers.OWN / "python":
            words.append(f"-I{sysconfig.get_path('include')}")
        elif not str(folder).startswith((f"{cache.root()}/python-", f"{cache.root()}/cuda-")):
            words += ["-isystem", str(folder)]
    with tempfile.TemporaryDirectory(prefix="cuport-") as scratch:
        ptx = Path(scratch, "linux.ptx")
        command = [nvcc, *words, "-w", "-ptx", "-lineinfo", "-o", str(ptx), str(unit.source)]
        done = subprocess.run(command, cwd=unit.folder, capture_output=True, check=False)
        return ptx.read_text(errors="replace") if done.returncode == 0 else None


def lost(
    idle_on_windows: Sequence[str], unit: Unit, folders: Sequence[Path], nvcc: str
) -> list[tuple[str, str, int]] | None:
    """The name, file and line of those that store on Linux. None if Linux's nvcc fails."""
    ptx = _linux_ptx(unit, folders, nvcc)
    if ptx is None:
        return None
    files = dict(re.findall(r'\.file\s+(\d+)\s+"([^"]*)"', ptx))
    busy = [(name, body) for name, body in _ENTRY.findall(ptx) if _EFFECT.search(body)]
    wanted = set(map(_on_either_system, _readable(idle_on_windows)))
    found = []
    for name, (_, body) in zip(_readable([name for name, _ in busy]), busy):
        if _on_either_system(name) in wanted:
            start = re.search(r"\.loc\s+(\d+)\s+(\d+)", body)
            path = os.path.normpath(unit.folder / files[start[1]]) if start else str(unit.source)
            found.append((name, path, int(start[2]) if start else 0))
    return found
