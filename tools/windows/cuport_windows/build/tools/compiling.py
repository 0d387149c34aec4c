"""Compiles one source of a build, and records all that the report may need of it."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import Any

from ...cl import passes
from ...link.pe import EMPTY_OBJECT
from ...messages import FAILURE_STATUS, Failure, say
from ...toolchain import dropin
from ...toolchain.toolchain import Attempt, folders_that_add, missing_header
from .. import borrowed
from ..journal import Entry, Job, is_within, own_folders
from .attempts import Compile, Nvcc
from .kept import Kept

PLACEHOLDERS = "has-placeholders"
"""A file of this name, in the work folder, says that some source got an empty object."""

_MAY_HIDE_OTHERS = re.compile(rb"\): error(?!.*(calling a __host__ function|in device code))")
# A compiler that was interrupted, or ran out of memory, has said nothing of the code.
_HAS_A_VERDICT = re.compile(rb"[\d)]: (fatal )?error|error D8|Unsupported gpu|ptxas.*error")
_NDEBUG = re.compile(r"(-Xcompiler=)?[-/]DNDEBUG(=.*)?")
_DIFFERS_IN_DEBUG = re.compile(rb"\bassert\s*\(|NDEBUG")
_LINKERS_ERROR = b"lld-link: error"


class Recorded:
    def __init__(self, job: Job, compile_: Compile, dropin_from: str) -> None:
        """`dropin_from` is "none", "build" or "added"."""
        self._job, self._compile, self._dropin_from = job, compile_, dropin_from
        self._source = passes.absolute(compile_.source)
        self._original = job.original_of(self._source)
        self._is_thorough = not compile_.toolchain.choices.is_for_running and bool(self._original)
        self._folders = list(dropin.find().include_folders) if dropin_from == "added" else []
        self._borrowed: list[str] = []
        self._passes: list[passes.Pass] = []

    def run(self) -> int:
        is_chosen = not self._job.chosen or is_within(self._original, self._job.chosen)
        if self._original and self._compile.outputs and not is_chosen:
            self._job.add(self._entry({"state": "skipped", "succeeded": True}))
            return self._write_placeholder()
        kept = Kept(self._job, self._compile)
        facts = kept.restore()
        if facts:
            facts["state"] = "cached"
        else:
            facts = self._facts()
            if facts["has_verdict"]:
                kept.save(self._passes, facts, has_outputs=facts["succeeded"])
        status = int(facts.pop("status"))
        sys.stdout.buffer.write(os.fsencode(facts.pop("out")))
        sys.stderr.buffer.write(os.fsencode(facts["diagnostics"]))
        for loss in facts["lost_kernels"]:
            say(f"{loss['file']}:{loss['line']}: error: {loss['message']}")
        goes_on = status != 0 and self._is_thorough and bool(self._compile.outputs)
        goes_on = goes_on and is_within(self._original, self._job.excluded)
        if status != 0 or not self._compile.only_preprocesses:
            self._job.add(self._entry({**facts, "is_built": status == 0 or goes_on}))
        return self._write_placeholder() if goes_on else status

    def _write_placeholder(self) -> int:
        Path(self._job.work, PLACEHOLDERS).touch()
        Path(self._compile.outputs[0]).write_bytes(EMPTY_OBJECT)
        return 0

    def _entry(self, facts: dict[str, Any]) -> Entry:
        compile_ = self._compile
        written = os.path.abspath(compile_.outputs[0]) if compile_.outputs else ""
        return {
            "kind": "compile", "key": f"{self._source} {written}", "tool": compile_.tool,
            "folder": os.getcwd(), "source": self._source, "words": compile_.words,
            "object": written if compile_.object else "", "is_projects": bool(self._original),
            "dropin": self._dropin_from, "state": "compiled", "is_built": True, "diagnostics": "",
            "hidden": [], "with_asserts": "", "reached_host_step": False, "read": [],
            "read_by_trials": [], "uses_torch": False, "files": [], "borrowed": [],
            "lost_kernels": [], "has_verdict": True, **facts,
        }  # fmt: skip

    def _attempt(self, words: list[str], is_trial: bool) -> Attempt:
        """Where nothing is linked, the headers of this machine's libraries serve too."""
        while True:
            try:
                done = self._compile.attempt(words, self._folders, is_trial)
            except (Failure, OSError, MemoryError) as fault:
                # The record then has a failure with no error in the code, which is no finding.
                return Attempt(FAILURE_STATUS, b"", os.fsencode(f"cuport: {fault}\n"))
            self._passes += done.passes
            header = missing_header(done.errors) if self._job.is_in_place else ""
            more = folders_that_add(header, borrowed.library_with(header), self._folders)
            if done.status == 0 or not more:
                return done
            self._folders += more
            self._borrowed.append(header.partition("/")[0])

    def _read(self) -> list[str]:
        """The files that the passes so far have read, apart from the toolchain's."""
        work, own = f"{self._job.work}/", own_folders()
        paths = dict.fromkeys(path for each in self._passes for path in each.paths())
        return [p for p in paths if p.startswith(work) or not p.startswith(own)]

    def _facts(self) -> dict[str, Any]:
        done = self._attempt(self._compile.words, is_trial=False)
        read = self._read()
        facts: dict[str, Any] = {"lost_kernels": []}
        if isinstance(self._compile, Nvcc):
            facts["reached_host_step"] = self._compile.reached_host_step
            facts["lost_kernels"] = self._compile.lost_kernels
        # Where nvcc.exe links too, the link has an entry of its own.
        succeeded = done.status == 0 or _LINKERS_ERROR in done.errors
        if self._is_thorough and not succeeded:
            facts["hidden"] = [os.fsdecode(each.errors) for each in self._later_attempts(done)]
        elif self._is_thorough and self._job.has_debug_configuration:
            facts["with_asserts"] = self._errors_with_asserts(read)
        has_verdict = succeeded or _HAS_A_VERDICT.search(done.errors) is not None
        if facts["lost_kernels"]:
            done, succeeded = done._replace(status=1), False
            for output in self._compile.outputs:
                Path(output).unlink(missing_ok=True)
        has_errors = not succeeded or facts.get("with_asserts")
        all_read = self._read()
        return {
            **facts, "status": done.status, "succeeded": succeeded, "out": os.fsdecode(done.out),
            "diagnostics": os.fsdecode(done.errors), "borrowed": self._borrowed,
            "read": all_read, "read_by_trials": all_read[len(read) :], "has_verdict": has_verdict,
            "files": [each.steps for each in self._passes] if has_errors else [],
            "uses_torch": any("/include/c10/" in p for each in self._passes for p in each.paths()),
        }  # fmt: skip

    def _later_attempts(self, first: Attempt) -> list[Attempt]:
        """One error hides others: a refused option or a missing header ends the compile."""
        words = self._compile.accepted(self._compile.words)
        done = [first] if words == self._compile.words else [first, self._attempt(words, True)]
        if self._dropin_from == "none":
            lent = dropin.find().include_folders
            lacks_one_of_them = folders_that_add(missing_header(done[-1].errors), lent, [])
            self._folders += lent
            if lacks_one_of_them:
                done.append(self._attempt(words, is_trial=True))
            if _MAY_HIDE_OTHERS.search(done[-1].errors) and self._compile.lenient(words) != words:
                done.append(self._attempt(self._compile.lenient(words), is_trial=True))
        return done[1:]

    def _errors_with_asserts(self, read: list[str]) -> str:
        """CMake's default on Windows is Debug, which compiles what NDEBUG hides."""
        words = [word for word in self._compile.words if not _NDEBUG.fullmatch(word)]
        texts = (Path(path).read_bytes() for path in read if self._job.original_of(path))
        if words == self._compile.words or not any(map(_DIFFERS_IN_DEBUG.search, texts)):
            return ""
        done = self._attempt(words, is_trial=True)
        return os.fsdecode(done.errors) if done.status != 0 else ""
