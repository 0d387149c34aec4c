"""A name for the toolchain, which changes whenever what it would build may change."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from ..toolchain import cache, dropin
from ..toolchain.toolchain import PROGRAM, Toolchain


def _contents(top: Path) -> Iterator[bytes]:
    for folder, children, files in os.walk(top):
        children[:] = sorted(set(children) - {"__pycache__"})
        for name in sorted(files):
            yield os.fsencode(name) + Path(folder, name).read_bytes()


def of(toolchain: Toolchain, kit: Path, with_dropin: bool) -> str:
    """Ninja and make see no change of a compiler, of its runtime or of the options that it adds."""
    clang = os.stat(toolchain.programs.llvm("clang"))
    flags = sorted(dropin.find().data_folder.glob("*.txt"))
    folders = dropin.find().include_folders if with_dropin else []
    headers = (each for folder in folders for each in _contents(folder))
    return cache.digest(
        str(kit), f"{clang.st_size} {clang.st_mtime_ns}", *map(str, toolchain.headers.folders),
        *_contents(PROGRAM), *(each.read_bytes() for each in flags), *headers,
    )  # fmt: skip
