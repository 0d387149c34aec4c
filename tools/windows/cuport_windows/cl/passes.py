"""One pass of the preprocessor: what it read, and whether it would still give the same text.

A compile depends on nothing of the project but its options and that text. So a result that is kept
under both cannot be stale, whichever header has come, gone or changed.
"""

from __future__ import annotations

import hashlib
import os
import re
from typing import Any, NamedTuple

from . import driver
from .options import Options
from .programs import Outcome, unescaped

_LINE_MARKER = re.compile(rb'\n#(?:line)? (\d+) "([^<\n][^\n]*)"')


class Pass(NamedTuple):
    setup: list[Any]
    words: list[str]
    source: str
    for_nvcc: bool
    digest: str
    steps: list[str]
    """A line number and a path, for each time that it entered or resumed a file."""

    def is_unchanged(self) -> bool:
        """Runs it again, in the current folder."""
        setup, options = driver.Setup(*self.setup), Options(self.words, ".")
        outcome = driver.preprocess(setup, options, self.source, ".", self.for_nvcc)
        return _digest(outcome) == self.digest

    def paths(self) -> list[str]:
        return list(dict.fromkeys(step.partition(" ")[2] for step in self.steps))


def _digest(outcome: Outcome) -> str:
    return hashlib.sha256(outcome.output + outcome.diagnostics).hexdigest()


def absolute(path: str) -> str:
    """After a link to a folder, `..` is that folder's parent."""
    return os.path.realpath(path) if ".." in path else os.path.abspath(path)


def of(
    setup: driver.Setup, words: list[str], source: str, for_nvcc: bool, outcome: Outcome
) -> Pass:
    steps, last = [], b""
    paths: dict[bytes, str] = {}
    for line, name in _LINE_MARKER.findall(b"\n" + outcome.output):
        if name != last:
            if name not in paths:
                paths[name] = absolute(os.fsdecode(unescaped(name)))
            steps.append(f"{int(line)} {paths[name]}")
        last = name
    return Pass(list(setup), words, source, for_nvcc, _digest(outcome), steps)
