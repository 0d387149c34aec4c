"""Keeps C++ from crossing between cuport's runtime and Microsoft's.

Both name their classes alike and lay them out differently, so such a call would link, and then
corrupt memory. The import library of a DLL on cuport's runtime has a member that says so.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ..messages import counted
from ..toolchain import programs
from .pe import EMPTY_OBJECT

# The header of an archive's member, and its contents.
_MARK = b"%-16s%-12d%-6d%-6d%-8d%-10d`\n" % (b"cuport-runtime/", 0, 0, 0, 644, 20)
_MARK += EMPTY_OBJECT
# These DLLs have no part of the C++ library, and exception_ptr's functions take only addresses.
_C_RUNTIME = re.compile(r"(vcruntime\d.*|ucrtbased?|api-ms-win-.*)\.dll")
_EXCEPTION_PTR = "?__ExceptionPtr"
_MOST_NAMES_SHOWN = 5
_WHY = "The C++ libraries of cuport and of Microsoft lay their classes out differently."


def mark(import_library: Path) -> None:
    if not import_library.read_bytes().endswith(_MARK):
        with import_library.open("ab") as file:
            file.write(_MARK)


def _is_on_cuports_runtime(dll: str, libraries: Sequence[Path]) -> bool:
    contents = (each.read_bytes() for each in libraries)
    name = b"\0" + dll.encode() + b"\0"
    return any(content.endswith(_MARK) and name in content.lower() for content in contents)


def _readable(names: Sequence[str]) -> list[str]:
    command = [programs.find().llvm("llvm-undname"), *names[:_MOST_NAMES_SHOWN]]
    # It prints each name, that name's meaning and an empty line.
    return programs.run(command, "reading C++ names", may_fail=True).splitlines()[1::3]


def is_refusal(diagnostics: bytes) -> bool:
    return _WHY.encode() in diagnostics


def refusal(imported: dict[str, list[str]], libraries: Sequence[Path], is_cuports: bool) -> str:
    """Why a program with these imports must not exist; empty if it may.

    `is_cuports` says which runtime it is on.
    """
    for dll, names in imported.items():
        cxx = [name for name in names if name[0] == "?" and not name.startswith(_EXCEPTION_PTR)]
        if not cxx or _C_RUNTIME.fullmatch(dll):
            continue
        if _is_on_cuports_runtime(dll, libraries) == is_cuports:
            continue
        origin, cure = (
            ("MSVC or another compiler built", "give Microsoft's headers with --headers=FOLDER")
            if is_cuports
            else ("is on cuport's runtime", "build that DLL with the same --headers")
        )
        return "\n  ".join([
            f"cannot import {counted(len(cxx), 'C++ name')} from {dll}, which {origin}:",
            *_readable(cxx),
            _WHY,
            f'Use an `extern "C"` interface, or {cure}.',
        ])  # fmt: skip
    return ""
