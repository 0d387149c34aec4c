"""Describes a crash: its cause, and its stack with source lines."""

from __future__ import annotations

import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..link import pe, symbol_files
from ..messages import Failure
from ..toolchain import programs
from . import watch
from .report import ABORTED, Frame, Report


def _functions_at(module: Path, offset: int) -> list[str]:
    """The function and its line, and then each that it was inlined into."""
    pdb = Path(pe.symbol_file(module).replace("\\", "/"))
    candidates = (module.parent / pdb.name, pdb, symbol_files.folder() / pdb.name)
    found = next((each for each in candidates if each.is_file()), None)
    if found is None:
        return []
    # llvm-symbolizer looks for the PDB beside the module.
    with tempfile.TemporaryDirectory(prefix="cuport-") as scratch:
        for each in (module, found):
            Path(scratch, each.name).symlink_to(each.absolute())
        command = [programs.find().llvm("llvm-symbolizer"), "--relative-address"]
        command += ["--output-style=JSON", f"--obj={Path(scratch, module.name)}", hex(offset)]
        (answer,) = json.loads(programs.run(command, "finding a source line"))
    return [
        each["FunctionName"] + (f" at {each['FileName']}:{each['Line']}" if each["Line"] else "")
        for each in answer.get("Symbol", [])
        if each["FunctionName"]
    ]


def _lines_of(frame: Frame, is_return_address: bool) -> list[str]:
    if frame.module is None:
        return [hex(frame.offset)]
    try:
        # The line of a call is that of the byte before the address that it returns to.
        lines = _functions_at(frame.module, frame.offset - is_return_address)
    except (Failure, OSError):
        lines = []  # Wine's own DLLs are on drive C:, and a machine that only runs has no LLVM.
    return lines or [f"{frame.module.name}+{frame.offset:#x}"]


def _stack(frames: list[Frame]) -> Iterator[str]:
    number = 0
    for frame, same in itertools.groupby(frames):
        count = len(list(same))
        if not frame.module or frame.module.name != watch.WATCHER:
            for line in _lines_of(frame, is_return_address=frame is not frames[0]):
                yield f"#{number} {line}" + (f" ({count} times)" if count > 1 else "")
                number += 1


def _type_name(decorated: str) -> str:
    try:
        command = [programs.find().llvm("llvm-undname"), decorated]
        readable = programs.run(command, "reading a type's name").splitlines()[1]
    except Failure:
        return decorated
    return readable.partition(" `RTTI")[0]


def describe(program: Path, report: Report) -> str:
    cause = report.cause
    kind, message = report.texts
    if report.status == ABORTED and kind:
        cause = f"it was terminated after throwing {_type_name(kind)}"
        cause += f": {message}" if message else ""
    stack = itertools.takewhile(lambda line: "CRTStartup" not in line, _stack(report.frames))
    return "\n  ".join([f"{program.name} crashed: {cause}", *stack])
