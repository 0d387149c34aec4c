"""Keeps each compile's outputs for as long as its command and its preprocessed text stay the same.

So a build can start from scratch whenever it is in doubt, and still compile only what has changed.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...cl.passes import Pass
from ...toolchain import cache
from ..journal import Job
from .attempts import Compile

_DESCRIPTION = "compile.json"
_SECONDS_KEPT = 14 * 24 * 60 * 60
_RESPONSE_FILE = re.compile(r"[=,]@([^,]+)")


class Kept:
    def __init__(self, job: Job, compile_: Compile) -> None:
        self._outputs = compile_.outputs
        named = (Path(each) for word in compile_.words for each in _RESPONSE_FILE.findall(word))
        self._folder = Path(job.cache) / cache.digest(
            job.toolchain, compile_.tool, os.getcwd(), compile_.source, *compile_.words,
            *(each.read_bytes() for each in named if each.is_file()),
        )  # fmt: skip

    def restore(self) -> dict[str, Any] | None:
        """Writes the outputs again, and returns what `save` was given. None if that is stale."""
        try:
            stored = json.loads((self._folder / _DESCRIPTION).read_bytes())
            if not all(Pass(*each).is_unchanged() for each in stored["passes"]):
                return None
            for index in stored["written"]:
                shutil.copyfile(self._folder / str(index), self._outputs[index])
        except (OSError, ValueError):
            return None
        os.utime(self._folder)
        return dict(stored["facts"])

    def save(self, passes: list[Pass], facts: dict[str, Any], has_outputs: bool) -> None:
        if not (self._outputs and passes):
            return
        self._folder.parent.mkdir(exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=self._folder.parent))
        written = [
            n for n, each in enumerate(self._outputs) if has_outputs and Path(each).is_file()
        ]
        for index in written:
            shutil.copyfile(self._outputs[index], partial / str(index))
        brief = [each._replace(steps=[]) for each in passes]
        stored = {"passes": brief, "written": written, "facts": facts}
        (partial / _DESCRIPTION).write_text(json.dumps(stored))
        shutil.rmtree(self._folder, ignore_errors=True)
        # The same command may have run twice at once.
        with suppress(OSError):
            partial.rename(self._folder)


def remove_old_ones(folder: Path) -> None:
    for each in folder.glob("*"):
        if time.time() - each.stat().st_mtime > _SECONDS_KEPT:
            shutil.rmtree(each)
