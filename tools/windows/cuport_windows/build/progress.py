"""Says which source has been compiled, while the build's own output is hidden."""

from __future__ import annotations

import itertools
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .journal import Entry, Journal
from .workspace import Workspace

_SECONDS_BETWEEN_LOOKS = 0.2


def _show(number: int, entry: Entry, workspace: Workspace) -> None:
    path = workspace.in_project(Path(entry["source"]))
    name = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    state = "ok" if entry["succeeded"] else "failed"
    cached = " (cached)" * (entry["state"] == "cached")
    print(f"[{number}] {name}: {state}{cached}", file=sys.stderr, flush=True)


@contextmanager
def shown(workspace: Workspace) -> Iterator[None]:
    has_ended = threading.Event()
    journal = Journal(workspace.work)
    journal.read_on()

    def follow() -> None:
        numbers, is_last = itertools.count(1), False
        while not is_last:
            is_last = has_ended.wait(_SECONDS_BETWEEN_LOOKS)
            for entry in journal.read_on():
                if entry.get("is_projects") and entry["state"] != "skipped":
                    _show(next(numbers), entry, workspace)

    follower = threading.Thread(target=follow)
    follower.start()
    try:
        yield
    finally:
        has_ended.set()
        follower.join()
