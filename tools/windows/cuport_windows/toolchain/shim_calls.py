"""Linux's side of one call of the shim. cl_shim.c says how the two sides talk."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from ..cl import command_lines

# Python starts in a third of the time without site-packages, and nvcc.exe starts it four times.
_IN_PYTHON = (
    "import importlib, sys; sys.path.insert(0, sys.argv[1]); "
    "sys.exit(importlib.import_module(sys.argv[2]).main(*sys.argv[3:]))"
)


class Call(NamedTuple):
    program: str
    """Its name in lower case, with no folder and no suffix."""
    words: list[str]
    variables: dict[str, str]
    """Those of the Windows process. The names are in upper case."""
    out: BinaryIO
    errors: BinaryIO


def variables_for(module: str, folder: str, cache: os.PathLike[str]) -> dict[str, str]:
    """They have the shim run the module's `main(folder, process)`. `folder` is the session's
    temporary folder."""
    program = os.path.realpath(os.path.join(__file__, "../../.."))
    bytecode = os.path.join(cache, "bytecode")
    python = [sys.executable, "-I", "-S", "-X", f"pycache_prefix={bytecode}", "-c", _IN_PYTHON]
    return {"CUPORT_CL_COMMAND": shlex.join([*python, program, module, folder])}


def _text(path: str) -> str:
    with open(path, encoding="utf-16-le", errors="replace", newline="") as file:
        return file.read()


@contextmanager
def received(folder: str, process: str) -> Iterator[Call]:
    stem = os.path.join(folder, process)
    path, *words = command_lines.split(_text(f"{stem}.line"))
    program = os.path.basename(command_lines.linux_path(path)).lower().removesuffix(".exe")
    pairs = (each.partition("=") for each in _text(f"{stem}.env").split("\0"))
    variables = {name.upper(): value for name, _, value in pairs}
    with open(f"{stem}.out", "wb") as out, open(f"{stem}.err", "wb") as errors:
        yield Call(program, words, variables, out, errors)
