"""Does the job, and notes how it ended."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from typing import Any

from . import commands
from .job import JOB, is_projects, note


def _watch_variables(method: str, names: set[str]) -> None:
    """Adds to `names` those that the project's own code gives to this method of os.environ."""
    unwatched = getattr(type(os.environ), method)

    def watched(self: Any, key: str, *default: Any, **named: Any) -> Any:
        frame = sys._getframe(2 if sys._getframe(1).f_code is os.getenv.__code__ else 1)
        if is_projects(_file_of(frame.f_code.co_filename, frame.f_globals)):
            names.add(key)
        return unwatched(self, key, *default, **named)

    setattr(type(os.environ), method, watched)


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
    # A tool that exits has said why, or says it in the exception.
    if isinstance(error, SystemExit) and own[-1:] != [len(frames) - 1]:
        sys.stderr.write(f"{error}\n" if isinstance(error.code, str) else "")
        return
    shown: Any = frames[own[0] :] if own else frames
    lines = traceback.format_list(shown) + traceback.format_exception_only(type(error), error)
    print("Traceback (most recent call last):\n", *lines, sep="", end="", file=sys.stderr)
    if isinstance(error, ModuleNotFoundError):
        note(missing_module=(error.name or "").partition(".")[0])
    if isinstance(error, FileNotFoundError):
        note(missing_file=str(error.filename))


def main() -> None:
    note(step="configure")
    variables: set[str] = set()
    for method in ("get", "__contains__") if JOB["kind"] != "tests" else ():
        _watch_variables(method, variables)
    if JOB["kind"] != "tests":
        commands.adjust()
    try:
        status = importlib.import_module(f"{__package__}.{JOB['kind']}").run()
    except (Exception, SystemExit) as error:
        _report(error)
        status = 1
    note(status=status, variables=sorted(variables))
    sys.exit(status)
