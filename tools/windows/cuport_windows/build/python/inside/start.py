"""Prepares each process of the environment, since a build or a test may start Python again."""

from __future__ import annotations

import importlib
import site
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from . import installed, pytorch
from .job import JOB


class _AfterImport:
    """Calls a function with a module as soon as that has been imported."""

    def __init__(self, actions: dict[str, Callable[[Any], None]]) -> None:
        self._actions = actions

    def find_spec(
        self, name: str, path: Sequence[str] | None, _: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name, path) if name in self._actions else None
        if spec and spec.origin:
            execute = spec.loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                self._actions[name](module)

            spec.loader.exec_module = execute_and_act
        return spec or None


def _start() -> None:
    # Wine 8 lacks this function, and shutil does without it.
    vars(importlib.import_module("_winapi")).pop("CopyFile2", None)
    for each in JOB.get("sites", ()):
        site.addsitedir(each)
    if JOB.get("cuda"):
        actions: dict[str, Callable[[Any], None]] = {}
        actions["torch.utils.cpp_extension"] = pytorch.tell_of_the_toolkit
        if JOB["kind"] != "tests":
            actions["torch"] = pytorch.tell_of_a_gpu
        sys.meta_path.insert(0, _AfterImport(actions))
    if JOB.get("installed"):
        sys.meta_path.insert(0, installed.Finder(JOB["installed"], JOB["sources"]))


_start()
