"""The folder of the cache in which one project is built with one set of options."""

from __future__ import annotations

import fcntl
import os
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..disk import remove
from ..messages import say
from ..toolchain import cache
from ..toolchain.toolchain import scratch_folder

RECORD = "copied.json"

_DAYS_KEPT = 14
_KEPT_FOR_A_PROJECT = 6
# A link to the project's build file. Its own time is that of the last use.
_ORIGIN = "origin"


@dataclass(frozen=True)
class Workspace:
    folder: Path
    origin: Path
    """The user's build file, or the folder of sources that have none."""
    root: Path
    """The user's folder that is copied."""
    temporary: Path
    """A program that is killed leaves its temporary files, so they go here, for this run alone."""

    @property
    def work(self) -> Path:
        """It holds all that a build from scratch must not find."""
        return self.folder / "work"

    @property
    def copy(self) -> Path:
        """Few Makefiles survive a space or a dollar sign in their folder's name."""
        name = re.sub(r"[^\w.+-]", "_", self.root.name, flags=re.ASCII)
        return self.work / "copy" / name

    @property
    def build_file(self) -> Path:
        return self.in_copy(self.origin)

    def in_copy(self, path: Path) -> Path:
        """A path outside the project stays as it is."""
        return self.copy / path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def in_project(self, path: Path) -> Path:
        """It undoes `in_copy`."""
        return self.root / path.relative_to(self.copy) if path.is_relative_to(self.copy) else path

    @property
    def compiled(self) -> Path:
        """It keeps compiles from one start from scratch to the next."""
        return self.folder / "compiled"

    @property
    def build(self) -> Path:
        """CMake's build folder."""
        return self.work / "build"

    @property
    def output(self) -> Path:
        return self.folder / "output"

    @property
    def report(self) -> Path:
        """The last run's results, as JUnit XML."""
        return self.folder / "junit.xml"

    def with_users_paths(self, text: bytes) -> bytes:
        return text.replace(os.fsencode(self.copy), os.fsencode(self.root))


@contextmanager
def _held(folder: Path, waits: bool) -> Iterator[bool]:
    """Says whether this run has the folder to itself. Another run may have just removed it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_locked = True
        except BlockingIOError:
            is_locked = waits
            if waits:
                say("waiting for another run, which is building this project")
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield is_locked and os.fstat(descriptor).st_nlink > 0
    finally:
        os.close(descriptor)


def _remove_old_ones(parent: Path) -> None:
    """Those that have long gone unused, whose project is gone, or that it has too many of."""
    origins = [folder / _ORIGIN for folder in parent.iterdir() if folder.is_dir()]
    last_use = {each: each.lstat().st_mtime if each.is_symlink() else 0 for each in origins}
    seen: Counter[str] = Counter()
    for origin in sorted(origins, key=last_use.__getitem__, reverse=True):
        project = os.path.realpath(origin)
        seen[project] += 1
        days = (time.time() - last_use[origin]) / (24 * 60 * 60)
        if days > _DAYS_KEPT or seen[project] > _KEPT_FOR_A_PROJECT or not os.path.exists(project):
            with _held(origin.parent, waits=False) as is_idle:
                if is_idle:
                    # Without its record, a copy that is only half removed is not used again.
                    (origin.parent / RECORD).unlink(missing_ok=True)
                    remove(origin.parent)


@contextmanager
def claim(origin: Path, root: Path, options: Sequence[str]) -> Iterator[Workspace]:
    parent = cache.root().resolve() / "builds"
    folder = parent / cache.digest(str(origin), str(root), *options)
    while True:
        with cache.locked("builds"):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / _ORIGIN).unlink(missing_ok=True)
            (folder / _ORIGIN).symlink_to(origin)
            _remove_old_ones(parent)
        with _held(folder, waits=True) as is_ours:
            if is_ours:
                with scratch_folder() as temporary:
                    yield Workspace(folder, origin, root, Path(temporary))
                return
