"""Finds the changes that Ninja and make cannot see, after which a build starts from scratch."""

from __future__ import annotations

import functools
import json
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..toolchain import cache, dropin
from ..toolchain.toolchain import PROGRAM, Toolchain
from . import file_kinds, listing, options
from .journal import Entry, own_folders
from .mirror import Changes
from .system import Run

# nvcc.exe reads the first two itself, and CMake the last.
_READ_BY_THE_TOOLS = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CL", "_CL_", "CUDAARCHS")
# These differ from one shell or one call to the next, and tell a build nothing.
_VOLATILE = re.compile(r"_|(OLD)?PWD|SHLVL|TMPDIR|(SSH|XDG|TERM|TMUX|DBUS|WINDOW|CUPORT_BUILD).*")
_SCRIPTS = (".sh", ".py", ".pl")
_MOST_NAMES_LISTED = 100_000
_UNKNOWN = ""


def _contents(top: Path) -> Iterator[bytes]:
    for folder, children, files in os.walk(top):
        children[:] = sorted(set(children) - {"__pycache__"})
        for name in sorted(files):
            yield os.fsencode(name) + Path(folder, name).read_bytes()


def of_toolchain(toolchain: Toolchain, kit: Path) -> str:
    """A name that changes whenever the same command may give another result."""
    clang = os.stat(toolchain.programs.llvm("clang"))
    flags = sorted(dropin.find().data_folder.glob("*.txt"))
    headers = (each for folder in dropin.find().include_folders for each in _contents(folder))
    return cache.digest(
        str(kit), f"{clang.st_size} {clang.st_mtime_ns}", *map(str, toolchain.headers.folders),
        *_contents(PROGRAM), *(each.read_bytes() for each in flags), *headers,
        *(os.environ.get(name, "") for name in _READ_BY_THE_TOOLS),
    )  # fmt: skip


def _text_of_build_files(run: Run) -> bytes:
    """With that of the scripts which they name."""

    def text_of(is_wanted: Callable[[str], bool]) -> bytes:
        names = (name for name in run.mirror.names() if is_wanted(os.path.basename(name)))
        files = (run.workspace.root / name for name in names)
        return b"".join(each.read_bytes() + b"\n" for each in files if os.access(each, os.R_OK))

    text = text_of(file_kinds.describes_a_build)
    scripts = {os.fsdecode(word) for word in re.findall(rb"[\w.+-]+", text)}
    return text + text_of(lambda name: name.endswith(_SCRIPTS) and name in scripts)


def of_environment(run: Run, is_all_read: bool) -> str:
    """A name for the variables that the build may read: all, or those that its files spell."""
    variables = {n: v for n, v in run.steps.environment.items() if not _VOLATILE.fullmatch(n)}
    if not is_all_read:
        spelt = set(map(os.fsdecode, re.findall(rb"\w+", _text_of_build_files(run))))
        variables = {name: value for name, value in variables.items() if name in spelt}
    return cache.digest(json.dumps(variables, sort_keys=True))


def needs_scratch(run: Run, changes: Changes, compiles: Sequence[Entry]) -> bool:
    """An old build folder keeps what an edited build file no longer makes, and no list of an
    object's headers has one that would now be found first. An edited file that no compiler has
    read may be one that the build reads itself, such as VERSION."""
    came_or_went = map(os.path.basename, (*changes.added, *changes.removed))
    read_by_trials = {path for each in compiles for path in each["read_by_trials"]}
    read = {path for each in compiles for path in (each["source"], *each["read"])} - read_by_trials
    unread = [name for name in changes.edited if f"{run.workspace.copy}/{name}" not in read]
    text = _text_of_build_files(run) if unread else b""

    def may_be_read(name: str) -> bool:
        if name.startswith(".git/"):
            return name != ".git/index" and re.search(rb"(?i)\bgit(\b|_)", text) is not None
        name = os.path.basename(name)
        return file_kinds.may_be_included(name) or os.fsencode(name) in text

    return any(map(file_kinds.may_be_included, came_or_went)) or any(map(may_be_read, unread))


class Outside:
    """The state of what the build has read outside the private copy, or would read if it came."""

    def __init__(self, more_folders: Iterable[str] = (), prefixes: Iterable[str] = ()) -> None:
        """CMake, the linker and the wheel may each take any file of a prefix."""
        self._more_folders, self._prefixes = list(more_folders), list(prefixes)
        self._start = time.time_ns()
        self._listings: dict[str, str] = {}

    def _signature(self, path: str) -> str:
        """A file that has changed since this run began may have been read before that."""
        with suppress(OSError):
            status = os.stat(path)
            return listing.signature_of(status) if status.st_ctime_ns < self._start else _UNKNOWN
        return "absent"

    def _names_in(self, top: str) -> str:
        if top not in self._listings:
            names: list[str] = []
            self._listings[top] = _UNKNOWN
            for folder, children, files in os.walk(top):
                children[:] = sorted(filter(file_kinds.may_be_included, children))
                names += [folder, *children, *sorted(filter(file_kinds.may_be_included, files))]
                if len(names) > _MOST_NAMES_LISTED or not self._signature(folder):
                    return _UNKNOWN
            self._listings[top] = cache.digest("\0".join(names))
        return self._listings[top]

    @functools.cached_property
    def _of_prefixes(self) -> str:
        paths = sorted(str(path) for each in self._prefixes for path in Path(each).rglob("*"))
        states = list(map(self._signature, paths))
        return cache.digest(*paths, *states) if all(states) else _UNKNOWN

    def state_of(self, compiles: Iterable[Entry], links: Iterable[Entry] = ()) -> str:
        """It is empty if it cannot be known."""
        files: set[str] = set()
        folders = set(self._more_folders)
        for each in compiles:
            files.update(each["read"], [each["source"]])
            named = filter(None, map(options.FOLDER_OPTION.fullmatch, each["words"]))
            folders.update(os.path.normpath(Path(each["folder"], word[2])) for word in named)
        folders.update(map(os.path.dirname, files))
        files.update(path for each in links for path in each.get("read", ()))
        states = [
            state_of(path)
            for paths, state_of in ((files, self._signature), (folders, self._names_in))
            for path in sorted(paths)
            if not f"{path}/".startswith(own_folders())
        ]
        states.append(self._of_prefixes)
        return cache.digest(*states) if all(states) else _UNKNOWN
