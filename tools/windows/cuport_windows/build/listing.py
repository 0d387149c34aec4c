"""Lists what belongs in a project's private copy."""

from __future__ import annotations

import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..toolchain import cache
from . import output
from .file_kinds import CMAKE_LISTS

FOLDER, FILE, LINK = "folder", "file", "link"

_NEVER_SOURCES = (".git", ".hg", ".svn", "__pycache__", "CMakeCache.txt", "CMakeFiles")
_MARKS_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
# With these and the repository's objects, `git describe` works in the copy.
_READ_BY_GIT = ("HEAD", "index", "packed-refs", "shallow", "refs")


class Entry(NamedTuple):
    kind: str
    source: str
    """The file to copy, or the text of the link."""
    signature: str = ""


def signature_of(status: os.stat_result) -> str:
    """It changes with any edit, also one that keeps the size and restores the time."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def git_folders(root: Path) -> list[Path]:
    """The work tree's own folder, and then the one that it shares with other work trees."""
    own = root / ".git"
    if own.is_file():
        own = root / os.fsdecode(own.read_bytes()).removeprefix("gitdir:").strip()
    if not (own / "HEAD").is_file():
        return []
    pointer = own / "commondir"
    return [own, own / os.fsdecode(pointer.read_bytes()).strip() if pointer.is_file() else own]


class _Lister:
    def __init__(self, root: Path, uncopied: Sequence[str]) -> None:
        self._root = root
        self._uncopied = set(uncopied)
        self._cache = str(cache.root().resolve())
        self._outputs: set[str] = set()
        """The files that cuport has put into the project, and the folders above them."""
        self.entries: dict[str, Entry] = {}

    def add_children(self, name: str, folder: str, above: tuple[str, ...]) -> None:
        children = set(os.listdir(folder))
        if output.RECORD in children:
            for file in output.files_in(Path(folder)):
                self._outputs.update(map(str, (file, *file.parents)))
        for child in sorted(children.difference(_NEVER_SOURCES)):
            below = f"{name}/{child}" if name else child
            if f"{self._root}/{below}" not in self._uncopied:
                self.add(below, f"{folder}/{child}", (*above, folder))

    def add(self, name: str, path: str, above: tuple[str, ...] = ()) -> None:
        """What cannot be read is left out: the user's own build could not read it either."""
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                self._add_link(name, Path(os.path.realpath(path)), above)
            elif stat.S_ISREG(status.st_mode) and path not in self._outputs:
                self.entries[name] = Entry(FILE, path, signature_of(status))
            elif stat.S_ISDIR(status.st_mode) and self._holds_sources(path):
                self.entries[name] = Entry(FOLDER, "")
                self.add_children(name, path, above)
                if path in self._outputs and next(reversed(self.entries)) == name:
                    del self.entries[name]
        except (FileNotFoundError, PermissionError):
            pass

    def _add_link(self, name: str, target: Path, above: tuple[str, ...]) -> None:
        """No link leads out of the copy, where a write would reach the user's files."""
        if target.is_relative_to(self._root):
            text = os.path.relpath(target, (self._root / name).parent)
            self.entries[name] = Entry(LINK, text, text)
        elif os.path.exists(target) and not any(Path(f).is_relative_to(target) for f in above):
            self.add(name, str(target), above)

    def _holds_sources(self, folder: str) -> bool:
        children = set(os.listdir(folder))
        is_a_build = "CMakeCache.txt" in children and CMAKE_LISTS not in children
        return (
            not is_a_build and children.isdisjoint(_MARKS_AN_ENVIRONMENT) and folder != self._cache
        )


def entries_of(root: Path, uncopied: Sequence[str]) -> dict[str, Entry]:
    """By their paths from `root`. A folder comes before what it holds."""
    lister = _Lister(root, uncopied)
    lister.add_children("", str(root), ())
    for folder in reversed(git_folders(root)):
        lister.entries[".git"] = Entry(FOLDER, "")
        for name in _READ_BY_GIT:
            lister.add(f".git/{name}", str(folder / name))
    return lister.entries
