"""Fills the output folder. It replaces and removes only what an earlier run put there."""

from __future__ import annotations

import filecmp
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from ..disk import write_whole
from ..messages import Failure
from ..toolchain import cache
from .tools import launchers

RECORD = ".cuport-output"

# Each build file has its own files in the record, so that several projects can share a folder.
_Record = dict[str, dict[str, str]]


def _read(folder: Path) -> _Record:
    try:
        stored = json.loads((folder / RECORD).read_bytes())
        return {
            owner: {name: state for name, state in files.items() if _stays_in(folder, name)}
            for owner, files in stored.items()
        }
    except (OSError, ValueError, AttributeError):
        return {}


def _stays_in(folder: Path, name: str) -> bool:
    path = folder.resolve() / name
    return path.resolve() == path and path.is_relative_to(folder.resolve())


def files_in(folder: Path) -> list[Path]:
    """Those that cuport has put in an output folder."""
    return [folder / name for files in ([RECORD], *_read(folder).values()) for name in files]


def _state_of(path: Path) -> str:
    """A copy keeps both numbers, so the state says which file a copy was made from."""
    status = path.lstat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _copy(source: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        shutil.copyfile(source, partial)
        shutil.copymode(source, partial)
        launchers.restore_header(partial)
        os.utime(partial, ns=(source.stat().st_atime_ns, source.stat().st_mtime_ns))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check(option: str, folder: Path) -> None:
    """So that a wrong option is reported before the build and not after it."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise Failure(f"{option}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise Failure(f"{option}: you cannot write to {nearest}")


def fill(folder: Path, owner: str, files: Mapping[str, Path]) -> None:
    """`files` has the source of each path from `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with cache.locked("output"):
        record = _read(folder)
        own = record.pop(owner, {})
        others = {name for each in record.values() for name in each}
        wanted = {name: _state_of(source) for name, source in files.items()}
        present = {
            name: _state_of(folder / name)
            for name in (*own, *files)
            if os.path.lexists(folder / name)
        }
        to_copy = [
            name
            for name in files
            if present.get(name) != wanted[name] or not _stays_in(folder, name)
        ]
        for name in to_copy:
            path = folder / name
            is_free = name not in present or present[name] == own.get(name)
            if not _stays_in(folder, name) or not (
                is_free or (path.is_file() and filecmp.cmp(path, files[name], shallow=False))
            ):
                raise Failure(
                    f"{path} is in the way: this project's build did not put it there, or it has "
                    "been changed since. Move it, or give another folder to -o."
                )
        for name in own.keys() - files.keys() - others:
            if present.get(name) == own[name]:
                (folder / name).unlink()
        for name in to_copy:
            if name in present:
                (folder / name).unlink()
        # The record comes first, so that the next run knows the files of an interrupted one.
        write_whole(folder / RECORD, json.dumps({**record, owner: wanted}, indent=1))
        for name in to_copy:
            _copy(files[name], folder / name)
