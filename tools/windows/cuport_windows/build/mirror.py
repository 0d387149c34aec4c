"""Keeps a private copy the same as its project, and leaves what the build has added to it."""

from __future__ import annotations

import json
import os
import shutil
import stat
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..disk import remove, write_whole
from ..messages import counted, say
from . import listing
from .binaries import Kind, kind_of
from .listing import FILE, FOLDER, LINK, Entry

# The state of a file that Linux's build made. It is not copied, or make would take it as built.
_LEFT_OUT = "left out"


class _Known(NamedTuple):
    signature: str
    """That of the project's file when it was copied."""
    as_copied: str
    as_built: str
    """The copy's state after the last build. It differs if the build wrote it."""


@dataclass(frozen=True)
class Changes:
    added: list[str]
    edited: list[str]
    removed: list[str]
    overwritten: list[str]
    """The project's files that a build or a test has changed in the copy, and that come back."""

    def __bool__(self) -> bool:
        return bool(self.added or self.edited or self.removed or self.overwritten)


class Mirror:
    def __init__(self, root: Path, copy: Path, record: Path, entries: Mapping[str, Entry]) -> None:
        self._root, self._copy, self._record, self._entries = root, copy, record, entries
        stored = json.loads(record.read_bytes()) if record.exists() else {}
        self._known = {name: _Known(*values) for name, values in stored.items()}

    @property
    def is_whole(self) -> bool:
        """There is no record while the copy changes, so an interrupted update is noticed."""
        return self._record.exists()

    def forget(self) -> None:
        self._known = {}
        self._record.unlink(missing_ok=True)

    def _state_of(self, name: str) -> str:
        try:
            status = os.lstat(f"{self._copy}/{name}")
        except (FileNotFoundError, NotADirectoryError):
            return ""
        return FOLDER if stat.S_ISDIR(status.st_mode) else listing.signature_of(status)

    def changes(self) -> Changes:
        entries = self._entries
        copied = {name: each for name, each in self._known.items() if each.as_copied != _LEFT_OUT}
        added = [
            name
            for name, entry in entries.items()
            if name not in self._known
            or (name not in copied and self._known[name].signature != entry.signature)
        ]
        removed = [name for name in copied if name not in entries]
        kept = [name for name in entries if name in copied]
        edited = [name for name in kept if copied[name].signature != entries[name].signature]
        states = {name: self._state_of(name) for name in kept}
        # What the build wrote stays for as long as there is nothing to build.
        is_up_to_date = not (added or edited or removed) and all(
            states[name] == copied[name].as_built for name in kept
        )
        overwritten = [name for name in kept if states[name] != copied[name].as_copied]
        return Changes(added, edited, removed, [] if is_up_to_date else overwritten)

    def update(self, changes: Changes) -> None:
        is_first = not self.is_whole
        if not (changes or is_first):
            return
        self._record.unlink(missing_ok=True)
        self._copy.mkdir(parents=True, exist_ok=True)
        if is_first and (files := len(self.names())):
            say(f"copying {counted(files, 'file')} of {self._root}, to build in the copy")
        for name in changes.removed:
            # The build may have put a link in the place of a folder above it.
            if (self._copy / name).parent.resolve() == (self._copy / name).parent:
                remove(self._copy / name)
            del self._known[name]
        newer = set() if is_first else {*changes.added, *changes.edited}
        to_copy = {*changes.added, *changes.edited, *changes.overwritten}
        for name, entry in self._entries.items():
            if name in to_copy:
                state = self._state_of(name) if self._put(name, entry, name in newer) else _LEFT_OUT
                self._known[name] = _Known(entry.signature, state, state)
        for folder in listing.git_folders(self._root)[1:] if self._entries else []:
            alternates = self._copy / ".git/objects/info/alternates"
            alternates.parent.mkdir(parents=True, exist_ok=True)
            alternates.write_bytes(os.fsencode(folder / "objects"))
        self._save()

    def _put(self, name: str, entry: Entry, is_newer: bool) -> bool:
        """Says whether the entry was copied. One that `is_newer` gets the present time."""
        path = self._copy / name
        if entry.kind == FOLDER and self._state_of(name) == FOLDER:
            return True
        if entry.kind == FILE and (
            not os.access(entry.source, os.R_OK) or kind_of(entry.source) is Kind.LINUX
        ):
            if name in self._known and self._known[name].as_copied != _LEFT_OUT:
                remove(path)
            return False
        remove(path)
        if entry.kind == FOLDER:
            path.mkdir()
        elif entry.kind == LINK:
            path.symlink_to(entry.source)
        else:
            status = os.stat(entry.source)
            shutil.copyfile(entry.source, path)
            path.chmod(stat.S_IMODE(status.st_mode) & 0o777 | stat.S_IWUSR | stat.S_IRUSR)
            if not is_newer and status.st_mtime_ns < time.time_ns():
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        return True

    def note_the_build(self) -> None:
        """Call this when the build has ended, and before the tests run."""
        for name, known in self._known.items():
            self._known[name] = known._replace(as_built=self._state_of(name))
        self._save()

    def _save(self) -> None:
        write_whole(self._record, json.dumps(self._known))

    def untouched_files(self) -> set[str]:
        """The paths in the copy that still hold what the project does."""
        return {
            f"{self._copy}/{name}"
            for name, known in self._known.items()
            if known.as_copied == self._state_of(name)
        }

    def names(self) -> list[str]:
        return [name for name, entry in self._entries.items() if entry.kind == FILE]
