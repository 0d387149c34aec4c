"""The DLLs that a program loads as it starts."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .. import disk
from ..link import pe


def imported(program: Path, folders: Sequence[Path]) -> dict[str, Path | None]:
    """Each one's name in lower case, and its file if one of the folders has it."""
    found: dict[str, Path | None] = {}
    waiting = [program]
    while waiting:
        for name in pe.imports(waiting.pop()).keys() - found.keys():
            file = found[name] = disk.find(name, folders)
            waiting += [file] if file else []
    return found
