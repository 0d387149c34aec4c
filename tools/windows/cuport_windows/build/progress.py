"""Says which source has been compiled, while the build's own output is hidden."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .journal import Journal
from .workspace import Workspace

_SECONDS_BETWEEN_LOOKS = 0.2


@contextmanager
def shown(workspace: Workspace) -> Iterator[None]:
    has_ended = threading.Event()
    journal = Journal(workspace.work)
    journal.read_on()

    def follow() -> None:
        count, is_last = 0, False
        while not is_last:
            is_last = has_ended.wait(_SECONDS_BETWEEN_LOOKS)
            for entry in journal.read_on():
                if entry.get("is_projects") and entry["state"] != "skipped":
                    count += 1
                    path = Path(
                        os.fsdecode(workspace.with_users_paths(os.fsencode(entry["source"])))
                    )
                    name = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
                    state = "ok" if entry["succeeded"] else "failed"
                    cached = " (cached)" * (entry["state"] == "cached")
                    print(f"[{count}] {name}: {state}{cached}", file=sys.stderr, flush=True)

    follower = threading.Thread(target=follow)
    follower.start()
    try:
        yield
    finally:
        has_ended.set()
        follower.join()
