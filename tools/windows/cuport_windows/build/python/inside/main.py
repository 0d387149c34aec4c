"""Does the job, and notes how it ended."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from typing import Any

from . import compiling
from .job import JOB, is_projects, note

_BETWEEN_A_SCRIPT_AND_ITS_VARIABLES = ("os", "_collections_abc", "collections.abc")


def _watch_variables(names: set[str]) -> None:
    """Adds to `names` those that the project's own code asks for."""
    environment: Any = type(os.environ)
    get = environment.__getitem__

    def watched(self: Any, name: str) -> Any:
        frame, is_asked = sys._getframe(1), True
        while (
            frame.f_back and frame.f_globals.get("__name__") in _BETWEEN_A_SCRIPT_AND_ITS_VARIABLES
        ):
            # A copy of the whole environment reads every variable.
            is_asked &= frame.f_code.co_name in ("get", "getenv", "__contains__")
            frame = frame.f_back
        if is_asked and is_projects(_file_of(frame.f_code.co_filename, frame.f_globals)):
            names.add(name)
        return get(self, name)

    environment.__getitem__ = watched


def _file_of(compiled_as: str, names: dict[str, Any]) -> str:
    """setuptools runs setup.py from a string."""
    return str(names.get("__file__", "<>")) if compiled_as == "<string>" else compiled_as


def _report(error: BaseException) -> None:
    """Prints the traceback from the project's first frame on, with the right name for setup.py."""
    frames = [
        (_file_of(frame.f_code.co_filename, frame.f_globals), line, frame.f_code.co_name, None)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    own = [at for at, frame in enumerate(frames) if is_projects(frame[0])]
    is_a_tools_exit = isinstance(error, SystemExit) and own[-1:] != [len(frames) - 1]
    if is_a_tools_exit:
        print(error, file=sys.stderr)
        return
    shown: Any = frames[own[0] :] if own else frames
    lines = traceback.format_list(shown) + traceback.format_exception_only(type(error), error)
    print("Traceback (most recent call last):\n", *lines, sep="", end="", file=sys.stderr)
    if isinstance(error, ModuleNotFoundError):
        note(missing_module=(error.name or "").partition(".")[0])


def main() -> None:
    variables: set[str] = set()
    if JOB["kind"] != "tests":
        _watch_variables(variables)
    if JOB["goes_on"]:
        compiling.have_ninja_go_on()
    try:
        status = importlib.import_module(f"{__package__}.{JOB['kind']}").run()
    except (Exception, SystemExit) as error:
        _report(error)
        status = 1
    note(status=status, variables=sorted(variables))
    sys.exit(status)
