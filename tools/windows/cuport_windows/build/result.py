"""Writes what happened, as JSON, for the program `cuport`, which judges it (tools/src/judge)."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..toolchain import cache, dropin, headers
from ..toolchain.toolchain import dotted
from .journal import Journal
from .steps import StepFailed
from .system import Run
from .workspace import Workspace

# These name files that the build made, and that the judge may read.
_STAY_IN_THE_COPY = ("object", "inputs", "output")


@dataclass
class Outcome:
    failure: StepFailed | None = None
    is_reused: bool = False
    output: str = ""

    @property
    def status(self) -> str:
        if not self.failure:
            return "built"
        return "tests-failed" if self.failure.step == "test" else "failed"


def described(failure: StepFailed | None) -> dict[str, Any] | None:
    return {"message": str(failure), **vars(failure)} if failure else None


def _toolchain(run: Run, uses_torch: bool) -> dict[str, Any]:
    toolchain, system = run.toolchain, run.toolchain.headers
    torch = run.remarks.torch
    if uses_torch and not torch:
        torch = {
            "torch": toolchain.pytorch.version,
            "torch_exports": str(toolchain.pytorch.exports),
        }
    return {
        "msvc": dotted(toolchain.choices.msvc),
        "cuda": toolchain.toolkit.release,
        **(torch if uses_torch else {"torch": "", "torch_exports": ""}),
        "llvm": str(toolchain.programs.llvm_folder),
        "has_microsofts_cxx": system.has_microsofts_cxx,
        "has_microsofts_libraries": bool(system.microsofts_libraries),
        "stand_ins": [str(each) for each in (*system.stand_ins, headers.OWN)],
        "math_model": str(headers.MATH_MODEL),
        "microsofts": [str(each) for each in system.microsofts],
        "dropin": [str(each) for each in dropin.find().include_folders],
        "downloads": str(cache.root()),
        "work": str(run.workspace.work),
    }


def _for_the_user(value: Any, workspace: Workspace, is_path_kept: bool = False) -> Any:
    """The value with the user's paths for the copy's, and with valid UTF-8 in each string."""
    if isinstance(value, dict):
        is_entry = "key" in value
        return {
            name: _for_the_user(each, workspace, is_entry and name in _STAY_IN_THE_COPY)
            for name, each in value.items()
        }
    if isinstance(value, list):
        return [_for_the_user(each, workspace, is_path_kept) for each in value]
    if not isinstance(value, str):
        return value
    text = os.fsencode(value)
    return (text if is_path_kept else workspace.with_users_paths(text)).decode(errors="replace")


def write(run: Run, outcome: Outcome) -> None:
    journal, remarks = Journal(run.workspace.work), run.remarks
    compiles = journal.entries("compile")
    result = {
        "status": outcome.status,
        "reused": outcome.is_reused,
        "failure": described(outcome.failure),
        "notes": remarks.notes,
        "advice": remarks.advice,
        "gaps": remarks.gaps,
        "problems": remarks.problems,
        "output": outcome.output,
        "toolchain": _toolchain(run, any(each["uses_torch"] for each in compiles)),
        "compiles": compiles,
        "links": journal.entries("link"),
    }
    Path(run.request.result).write_text(json.dumps(_for_the_user(result, run.workspace)))
