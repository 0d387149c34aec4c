"""Lets CMake and make find a file that a build file spells in another case, as on Windows.

The private copy gets a link of that name. That waits until the file is missed, since a wildcard
would find the file twice.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePath

from .workspace import Workspace

_MISSED = re.compile(
    r"(?:Cannot find source file|could not find requested file):\s+(.+)"
    r'|add_subdirectory given source\s+"([^"]+)"|File\s+(\S+)\s+does\s+not\s+exist'
    r"|No rule to make target '([^']+)'|: (\S+): No such file or directory"
)


def add_links(output: str, workspace: Workspace, names: Iterable[str]) -> bool:
    """Says whether it added any. `names` are the project's files, from its root."""
    by_last_part = defaultdict(set)
    for name in map(PurePath, names):
        for path in (name, *name.parents):
            by_last_part[path.name.lower()].add(path.parts)
    has_added = False
    for match in _MISSED.finditer(output):
        missed = "".join(match.groups("")).removeprefix(f"{workspace.root}/")
        wanted = [part for part in PurePath(missed).parts if part != ".."]
        for parts in by_last_part[wanted[-1].lower()] if wanted else ():
            start = len(parts) - len(wanted)
            if [each.lower() for each in parts[max(start, 0) :]] != [w.lower() for w in wanted]:
                continue
            for at, spelling in enumerate(wanted, start):
                link = Path(workspace.copy, *parts[:at], spelling)
                if not os.path.lexists(link):
                    link.symlink_to(parts[at])
                    has_added = True
    return has_added


def as_on_disk(word: str) -> str:
    """A word of a command line, without such a link, so that messages name the user's file."""
    real, given = os.path.realpath(word), os.path.abspath(word)
    return real if real != given and real.lower() == given.lower() else word
