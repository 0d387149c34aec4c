"""Chooses between a Makefile's branch for Windows and its commands for Linux, and says which."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

VARIABLES = {"OS": "Windows_NT"}
"""Windows sets this for every program, and Makefiles know Windows by it."""

_TRANSLATED = "translated"
"""The stand-ins for Linux's compilers make this file in the work folder. It lists lost options."""

_TESTS_FOR_WINDOWS = re.compile(
    rb"^[^#\n]*(ifn?def\s+OS\b|\$[({]OS[)}][^#\n]*Win|Win[^#\n]*\$[({]OS[)}])", re.MULTILINE
)
_RUNS_MAKE = re.compile(rb"^\t.*(\$[({]MAKE[)}]|\bmake\s)", re.MULTILINE)
_SHELLS_COMPLAINT = re.compile(r"^\S*sh: .*(?:not found|[Ss]yntax error).*", re.MULTILINE)


def has_one_for_windows(
    makefiles: Mapping[Path, bytes], folder: Path, database: Callable[[], str]
) -> bool:
    """`makefiles` are all that the project has, and `database` gives make's, with VARIABLES set.

    A Makefile that make does not read, such as a vendored library's, does not count.
    """
    testers = {path for path, text in makefiles.items() if _TESTS_FOR_WINDOWS.search(text)}
    if not testers:
        return False
    values = dict(re.findall(r"^(OS|MAKEFILE_LIST) :?= *(.*)$", database(), re.MULTILINE))
    if values.get("OS") != VARIABLES["OS"]:
        return False
    names = values.get("MAKEFILE_LIST", "").split()
    read = {Path(os.path.normpath(folder / name)) for name in names}
    text = b"\n".join(makefiles.get(path, b"") for path in read)
    only_delegates = _RUNS_MAKE.search(text) and b"nvcc" not in text.lower()
    return bool(testers & read or only_delegates)


def notes(name: str, is_for_windows: bool, work: Path) -> list[str]:
    record = work / _TRANSLATED
    if is_for_windows:
        said = [
            f"{name}'s branch for Windows was built (OS=Windows_NT), so nvcc.exe and cl.exe got "
            "their options as it writes them. --make-option=OS= builds its other branch."
        ]
        said += ["Its calls of gcc or g++ were translated for MSVC."] * record.exists()
    elif record.exists():
        said = [
            f"{name}'s commands for Linux were built, with GCC's options translated for MSVC. "
            "That judges the code; on Windows, make would run those commands untranslated."
        ]
    else:
        said = []
    lost = sorted(set(os.fsdecode(record.read_bytes()).splitlines())) if record.exists() else []
    return said + [f"Left out, since MSVC has no equivalent: {' '.join(lost)}."] * bool(lost)


def what_the_shell_refused(output: str) -> str:
    """A recipe for Windows may be written for cmd.exe, which is no fault of the project's."""
    complaint = _SHELLS_COMPLAINT.search(output)
    if not complaint:
        return ""
    return (
        f"The branch for Windows has a command that cannot run here ({complaint[0]}). "
        "--make-option=OS= builds the branch for Linux, with its options translated."
    )
