"""Brings a workspace's build up to date: it goes on, starts from scratch, or has nothing to do."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..cl.command_lines import with_response_files_read
from ..disk import remove, write_whole
from ..messages import say
from ..toolchain import cache
from . import freshness, options, other_case, progress, result
from .journal import Job, Journal
from .steps import StepFailed
from .system import Run, System
from .tools import compiling, windows

_STATE = "state.json"
# It marks a compile's entry from an edit of what it read until the build repeats it.
_IS_STALE = "is_stale"


def offer_dlls(run: Run, files: Iterable[Path]) -> None:
    """Lets the build's programs find those of these files that are DLLs."""
    work = run.workspace.work
    for file in files:
        if file.suffix.lower() == ".dll" and not (work / windows.DLLS / file.name).exists():
            windows.offer_dll(work, file)


def _job(run: Run) -> Job:
    request, workspace = run.request, run.workspace
    shared = [
        f"-I{workspace.in_copy(Path(word[2:]))}" if request.is_copied and word[:2] == "-I" else word
        for word in request.for_preprocessor
    ]
    return Job(
        str(workspace.work), str(workspace.compiled),
        freshness.of_toolchain(run.toolchain, run.kit), request.root,
        str(workspace.copy) if request.is_copied else request.root,
        request.chosen, request.excluded,
        shared + with_response_files_read(request.for_cl, "."),
        shared + options.with_options_files_read(request.for_nvcc),
        request.standard, request.system == "cmake",
    )  # fmt: skip


class Builder:
    def __init__(self, run: Run, system: System) -> None:
        self._run, self._system = run, system
        self._work = run.workspace.work
        self._job = _job(run)
        # A list looks at each of its compiles by itself.
        prefixes = run.request.prefixes
        self._outside = freshness.Outside(prefixes=prefixes) if run.mirror.names() else None
        environment = freshness.of_environment(run, is_all_read=not system.is_incremental)
        self._recipe = cache.digest(json.dumps([self._job, run.request.targets, environment]))
        self.is_reused = False

    @property
    def has_placeholders(self) -> bool:
        return (self._work / compiling.PLACEHOLDERS).exists()

    def _state_of_outside(self) -> str:
        compiles, links = map(Journal(self._work).entries, ("compile", "link"))
        return self._outside.state_of(compiles, links) if self._outside else "not copied"

    def _last_state(self) -> dict[str, Any]:
        """It is empty if the last build cannot go on."""
        run, path = self._run, self._work / _STATE
        if run.request.clean or not (run.mirror.is_whole and path.exists()):
            return {}
        state: dict[str, Any] = json.loads(path.read_bytes())
        changes, compiles = run.mirror.changes(), Journal(self._work).entries("compile")
        if state["recipe"] != self._recipe:
            cause = "the toolchain, an option or the environment"
        elif not state["outside"] or state["outside"] != self._state_of_outside():
            cause = "a file outside the project"
        elif freshness.needs_scratch(run, changes, compiles) or not self._system.survives(changes):
            cause = "the project"
        else:
            return state if self._system.is_incremental or state["outcome"] else {}
        if self._outside:
            say(f"building from scratch, since {cause} has changed")
        return {}

    def _start_from_scratch(self) -> None:
        self._run.mirror.forget()
        remove(self._work)
        self._work.mkdir()

    def _save(self, outcome: dict[str, Any] | None) -> None:
        state = {"recipe": self._recipe, "outside": self._state_of_outside(), "outcome": outcome}
        write_whole(self._work / _STATE, json.dumps(state))

    def _is_the_codes_fault(self, failure: StepFailed) -> bool:
        """Any other failure may pass, as when a download fails or a program is missing."""
        compiles = Journal(self._work).entries("compile")
        has_error = any(each["has_verdict"] and not each["is_built"] for each in compiles)
        return has_error and not failure.timed_out

    def _build_ignoring_case(self) -> None:
        run = self._run
        while True:
            try:
                return self._system.build()
            except StepFailed as failure:
                if not other_case.add_links(failure.output, run.workspace, run.mirror.names()):
                    raise
            say("going on, since Windows would have found that file in another case")

    def _build(self, job: Job) -> None:
        run, journal = self._run, Journal(self._work)
        changes = run.mirror.changes()
        edited = {f"{run.workspace.copy}/{name}" for name in changes.edited}
        for each in journal.entries("compile"):
            if not edited.isdisjoint((each["source"], *each["read"])):
                job.add({**each, _IS_STALE: True})
        run.mirror.update(changes)
        offer_dlls(run, (run.workspace.copy / name for name in run.mirror.names()))
        job.write()
        # The build tries again whatever failed, unless it stops sooner this time.
        journal.keep(each for each in journal.entries() if each["is_built"])
        outcome = None
        self._save(outcome)
        try:
            with nullcontext() if run.steps.log else progress.shown(run.workspace):
                self._build_ignoring_case()
            outcome = {"failure": None, "remarks": asdict(run.remarks)}
        except StepFailed as failure:
            if self._is_the_codes_fault(failure):
                outcome = {"failure": result.described(failure), "remarks": asdict(run.remarks)}
            raise
        finally:
            run.mirror.note_the_build()
            self._save(outcome)

    def _repeat(self, outcome: dict[str, Any]) -> None:
        self.is_reused = True
        journal = Journal(self._work)
        journal.keep(journal.entries())
        vars(self._run.remarks).update(outcome["remarks"])
        if outcome["failure"]:
            raise StepFailed(**outcome["failure"])

    def build(self) -> None:
        last = self._last_state()
        if last and not self._system.is_incremental:
            self._repeat(last["outcome"])
            return
        if self._run.request.clean:
            remove(self._run.workspace.compiled)
        if not last:
            self._start_from_scratch()
        try:
            self._build(self._job)
            if any(_IS_STALE in each for each in Journal(self._work).entries("compile")):
                say("building from scratch, since the build did not see an edit")
                self._start_from_scratch()
                self._build(self._job)
        except StepFailed as failure:
            has_skipped = self._job.chosen and self.has_placeholders
            if not has_skipped or failure.timed_out or self._is_the_codes_fault(failure):
                raise
            say("compiling all of the sources, since the build fails without some of them")
            self._start_from_scratch()
            self._build(self._job._replace(chosen=[]))
