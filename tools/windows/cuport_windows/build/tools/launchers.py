"""Lets Linux start a program that the build has linked, as `./prog` and as `./prog.exe`."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

RUNNER = "CUPORT_BUILD_RUN"

# Linux gives a file of an unknown format to the shell. Windows reads nothing of the first 60 bytes
# but "MZ", so a line for the shell fits there.
_FOR_THE_SHELL = f'MZ=;exec "${RUNNER}" "$0" "$@"\n'.encode()
_AS_LINKED = bytes.fromhex("4d5a 7800 0100 0000 0400 0000 0000 0000 0000 0000 0000 0000 4000")
_SCRIPT_START = f'#!/bin/sh\nexec "${RUNNER}" '.encode()


def _starts_with(path: Path, start: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(start)) == start


def _overwrite_start(path: Path, start: bytes) -> None:
    with path.open("r+b") as file:
        file.write(start)


def mark(program: Path) -> None:
    _overwrite_start(program, _FOR_THE_SHELL)
    program.chmod(program.stat().st_mode | 0o111)


def restore_header(path: Path) -> None:
    if _starts_with(path, _FOR_THE_SHELL):
        _overwrite_start(path, _AS_LINKED.ljust(len(_FOR_THE_SHELL), b"\0"))


def is_script(path: Path) -> bool:
    return path.is_file() and _starts_with(path, _SCRIPT_START)


def write_script(path: Path, program: Path) -> None:
    """The script still works when a recipe has moved or copied it."""
    path.unlink(missing_ok=True)
    path.write_bytes(_SCRIPT_START + os.fsencode(shlex.quote(str(program.absolute())) + ' "$@"\n'))
    path.chmod(0o755)
