"""Has the project's build back end make a wheel, as PEP 517 describes."""

from __future__ import annotations

import functools
import importlib.metadata
import os
import sys
from collections.abc import Iterable
from typing import Any

from . import compiling
from .job import JOB, note


class _NeedsMore(BaseException):
    """Linux installs the requirements, and starts the job again."""


def _is_met(text: str) -> bool:
    wanted = importlib.import_module("packaging.requirements").Requirement(text)
    if text in JOB["requirements"] or (wanted.marker and not wanted.marker.evaluate()):
        return True
    installed = importlib.metadata.distributions(name=wanted.name)
    return not wanted.extras and any(each.version in wanted.specifier for each in installed)


def _require(requirements: Iterable[Any]) -> None:
    lacking = [text for each in requirements if (text := str(each).strip()) and not _is_met(text)]
    if lacking:
        note(requirements=lacking)
        raise _NeedsMore


def _watch_setup(setuptools: Any) -> None:
    """Asking setuptools for its requirements would run setup.py twice, so they are taken here."""
    run_commands = setuptools.Distribution.run_commands

    def watched(self: Any) -> None:
        given = self.setup_requires or []
        _require(given.splitlines() if isinstance(given, str) else given)
        parts = [
            part for each in self.ext_modules or [] for part in (*each.sources, *each.libraries)
        ]
        note(has_cuda=any(os.fspath(each).endswith((".cu", "c10_cuda")) for each in parts))
        # A folder build/ that came with the project must not pass for up to date.
        self.get_option_dict("build")["force"] = ("cuport", "1")
        run_commands(self)

    setuptools.Distribution.run_commands = watched


def run() -> int:
    sys.path[:0] = [os.path.abspath(each) for each in JOB["back_end_path"]]
    module, _, inner = JOB["back_end"].partition(":")
    back_end: Any = importlib.import_module(module)
    back_end = functools.reduce(getattr, inner.split(".") if inner else [], back_end)
    if "setuptools" in sys.modules:
        _watch_setup(sys.modules["setuptools"])
        compiling.adjust_setuptools()
    if JOB["script"] != "setup.py":
        back_end.run_setup = functools.partial(back_end.run_setup, JOB["script"])
    asks = module != "setuptools.build_meta" and hasattr(back_end, "get_requires_for_build_wheel")
    try:
        _require(back_end.get_requires_for_build_wheel(JOB["settings"]) if asks else [])
        note(wheel=back_end.build_wheel(JOB["output"], JOB["settings"]))
    except _NeedsMore:
        return 1
    return 0
