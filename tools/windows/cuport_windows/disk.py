"""Finding, writing and removing files."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def find(name: str, folders: Iterable[Path]) -> Path | None:
    """The file in the first folder that has it, whatever the case of its name, as on Windows."""
    for path in (folder / name for folder in folders):
        if path.is_file():
            return path
        with suppress(OSError):
            for each in os.listdir(path.parent):
                if each.lower() == path.name.lower() and path.with_name(each).is_file():
                    return path.with_name(each)
    return None


def write_whole(path: Path, text: str) -> None:
    """An interruption leaves the old file, and never a part of the new one."""
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(text)
    partial.replace(path)


def remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    # A build may have made read-only folders.
    path.chmod(stat.S_IRWXU)
    for child in path.iterdir():
        remove(child)
    path.rmdir()
