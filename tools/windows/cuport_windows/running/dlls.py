"""The DLLs that a program loads as it starts."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..link import pe


def imported(program: Path, folders: Sequence[Path]) -> dict[str, Path | None]:
    """Each one's name in lower case, and its file if one of the folders has it."""
    files: dict[str, Path] = {}
    for folder in reversed([each for each in folders if each.is_dir()]):
        files.update({each.name.lower(): each for each in folder.glob("*.[dD][lL][lL]")})
    found: dict[str, Path | None] = {}
    waiting = [program]
    while waiting:
        for name in pe.imports(waiting.pop()).keys() - found.keys():
            found[name] = files.get(name)
            waiting += [files[name]] if name in files else []
    return found
