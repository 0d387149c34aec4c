"""The PDBs of programs that were linked without /DEBUG. They give a crash its source lines."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

from ..toolchain import cache

_SECONDS_TO_KEEP = 14 * 24 * 3600


def folder() -> Path:
    return cache.root() / "symbols"


def new_for(program: Path) -> Path:
    """Linking the same program again replaces its file. Old files are deleted here."""
    folder().mkdir(exist_ok=True)
    for each in folder().iterdir():
        with contextlib.suppress(FileNotFoundError):
            if time.time() - each.stat().st_mtime > _SECONDS_TO_KEEP:
                each.unlink()
    return folder() / f"{cache.digest(str(program.absolute()))}.pdb"
