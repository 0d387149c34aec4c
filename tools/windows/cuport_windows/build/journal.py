"""The record of a build's compiles and links. The kit's programs write it, a line of JSON each."""

from __future__ import annotations

import fcntl
import functools
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..disk import write_whole
from ..toolchain import cache, dropin
from ..toolchain.toolchain import PROGRAM

Entry = dict[str, Any]

_JOB, _ENTRIES = "job.json", "journal"
# CMake's probes run in such a folder. FindCUDA compiles in CMakeFiles/TARGET.dir.
_OF_A_PROBE = re.compile(r"/CMakeFiles/(?![^/]+\.dir(/|$))")


class Job(NamedTuple):
    """What the kit's programs must know of the run that calls them."""

    work: str
    cache: str
    """The folder for earlier compiles, which outlasts a start from scratch."""
    toolchain: str
    """A name that changes with the toolchain."""
    root: str
    copy: str
    """It is `root` where nothing is copied."""
    chosen: list[str]
    excluded: list[str]
    for_cl: list[str]
    for_nvcc: list[str]
    standard: str
    has_debug_configuration: bool

    @property
    def is_in_place(self) -> bool:
        """Whether the sources are a list, which is neither copied nor linked."""
        return self.copy == self.root

    def write(self) -> None:
        Path(self.work, _JOB).write_text(json.dumps(self))

    def original_of(self, path: str) -> str:
        """The user's file of which this is the copy; empty for one that the build made."""
        inside = os.path.relpath(path, self.copy)
        original = os.path.normpath(os.path.join(self.root, inside))
        is_copied = self.is_in_place or not inside.startswith("..")
        return original if is_copied and os.path.isfile(original) else ""

    def add(self, entry: Entry) -> None:
        with Path(self.work, _ENTRIES).open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.write(json.dumps(entry) + "\n")


@functools.cache
def own_folders() -> tuple[str, ...]:
    """Those of the toolchain, the drop-in and the private copies. Each ends in a slash."""
    folders = (cache.root(), cache.root().resolve(), PROGRAM, *dropin.find().include_folders)
    return tuple(f"{each}/" for each in folders)


def is_within(path: str, tops: Iterable[str]) -> bool:
    return any(Path(path).is_relative_to(top) for top in tops)


def job_in(work: str) -> Job | None:
    """None where the caller is no build, or is one of CMake's probes."""
    if not work or _OF_A_PROBE.search(os.getcwd()):
        return None
    return Job(*json.loads(Path(work, _JOB).read_bytes()))


class Journal:
    def __init__(self, work: Path) -> None:
        self._path = work / _ENTRIES
        self._position = self._inode = 0
        self._entries: dict[str, Entry] = {}

    def read_on(self) -> list[Entry]:
        """The entries that are new. A line that is still being written waits for the next call."""
        if not self._path.exists():
            return []
        with self._path.open("rb") as file:
            inode = os.fstat(file.fileno()).st_ino
            # `keep` replaces the file.
            self._position, self._inode = self._position * (inode == self._inode), inode
            file.seek(self._position)
            whole, end, _ = file.read().rpartition(b"\n")
        self._position += len(whole + end)
        new = [json.loads(line) for line in whole.splitlines()]
        self._entries.update((each["key"], each) for each in new)
        return new

    def entries(self, kind: str = "") -> list[Entry]:
        """The last entry for each output. `kind` is "compile" or "link", or empty for both."""
        self.read_on()
        return [each for each in self._entries.values() if kind in ("", each["kind"])]

    def has_an_unbuilt_source(self) -> bool:
        """Whether one of the project's own sources has left no object."""
        return any(each["is_projects"] and not each["is_built"] for each in self.entries("compile"))

    def keep(self, entries: Iterable[Entry]) -> None:
        """Drops all others, and notes that these are from an earlier run."""
        self._entries = {
            each["key"]: {**each, "state": "cached"} if each.get("state") == "compiled" else each
            for each in entries
        }
        text = "".join(json.dumps(each) + "\n" for each in self._entries.values())
        write_whole(self._path, text)
