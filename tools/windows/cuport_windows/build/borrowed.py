"""This machine's header-only libraries, in a prefix that has nothing else of Linux's."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..toolchain import cache

_PACKAGE_LISTS = Path("/var/lib/dpkg/info")
_COMPILED = re.compile(rb"\.(a|o|so)$", re.MULTILINE)
_HEADER_OR_DESCRIPTION = re.compile(
    rb"^/usr/(include/.+|(?:lib|share)/.+\.(?:cmake|pc))$", re.MULTILINE
)
# These have no compiled file of their own, and yet describe Linux or a library that is compiled.
_NOT_PORTABLE = re.compile(r"linux-.*|x11proto.*|xtrans.*|libc6.*|.*mingw.*|(lib)?python.*|.*sdt.*")


def _files() -> list[str]:
    """The paths from /usr of each installed package that has headers and nothing compiled."""
    files = []
    for listed in sorted(_PACKAGE_LISTS.glob("*-dev*.list")):
        text = listed.read_bytes()
        is_header_only = b"\n/usr/include/" in text and not _COMPILED.search(text)
        if is_header_only and not _NOT_PORTABLE.fullmatch(listed.stem):
            files += [os.fsdecode(name) for name in _HEADER_OR_DESCRIPTION.findall(text)]
    return files


def provide() -> Path:
    files = _files()

    def make(folder: Path) -> None:
        (folder / "include").mkdir()
        for name in dict.fromkeys(files):
            # A package's CMake files find its headers from their own folder, which is no link.
            if Path("/usr", name).is_file():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).symlink_to(Path("/usr", name))

    return cache.provide(f"header-only-{cache.digest(*files)}", make)
