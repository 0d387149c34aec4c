"""Keeps the project's source folder, which pytest puts on sys.path, from hiding its wheel."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

_OF_THE_TESTS = re.compile(r"tests?|testing|conftest|test_.*|.*_tests?")


class Finder:
    def __init__(self, site: str, sources: Sequence[str]) -> None:
        self._site, self._sources = site, sources

    def find_spec(
        self, name: str, path: Sequence[str] | None, _: ModuleType | None = None
    ) -> ModuleSpec | None:
        *packages, last = name.split(".")
        if not _OF_THE_TESTS.fullmatch(last):
            return None if packages else PathFinder.find_spec(name, [self._site])
        # Tests that lie inside a package are the source folder's, since a wheel may lack them.
        is_in_the_wheel = packages and any(each.startswith(self._site) for each in path or ())
        folders = [os.path.join(each, *packages) for each in self._sources]
        return PathFinder.find_spec(name, folders) if is_in_the_wheel else None
