"""Builds and tests with GNU make."""

from __future__ import annotations

import functools
import os
import re
import time
from pathlib import Path

from ..messages import Failure
from . import junit, make_branch
from .file_kinds import is_header, is_makefile
from .mirror import Changes
from .steps import StepFailed, Steps, need
from .system import Run, System

_TEST_TARGETS = ("test", "check")
_ASKS_FOR_BASH = re.compile(rb"^[\w \t]*\bSHELL\s*[:?]*=.*bash", re.MULTILINE)
_READS = re.compile(rb"\$[({](?:shell|file)\s.*")
_HAS_STOPPED = re.compile(r"^(make\[\d+\]|\S+:\d+): \*\*\* ", re.MULTILINE)
# In make's database, a comment comes before each name that has no rule of its own.
_HAS_A_RULE = re.compile(r"^(?<!# Not a target:\n)(test|check)::?(?!=)", re.MULTILINE)


def _remove_unfinished_targets(work: Path) -> None:
    """scripts/cuport-shell.sh leaves a note of each recipe that was killed. make would trust it."""
    for note in work.glob("making-*"):
        target = Path(os.fsdecode(note.read_bytes()))
        if target.is_file() and target.parent.resolve().is_relative_to(work):
            target.unlink()
        note.unlink()


class Make(System):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        need("make")
        steps, files = run.steps, run.mirror.names()
        _remove_unfinished_targets(steps.workspace.work)
        root = steps.workspace.root
        paths = (root / name for name in files if is_makefile(os.path.basename(name)))
        self._makefiles = {each: each.read_bytes() for each in paths if os.access(each, os.R_OK)}
        wants_bash = any(map(_ASKS_FOR_BASH.search, self._makefiles.values()))
        shell = "bash" if wants_bash else "/bin/sh"
        self._on_linux = steps.with_variables(CUPORT_BUILD_SHELL=shell)
        self._on_windows = self._on_linux.with_variables(**make_branch.VARIABLES)
        self._folder = steps.workspace.build_file.parent
        self._make = [
            "make", "-f", steps.workspace.build_file.name, "SHELL=cuport-shell",
            "CUPORT_BUILD_TARGET=$@", "--eval=.DELETE_ON_ERROR:", *run.request.options,
        ]  # fmt: skip

    @functools.cached_property
    def _is_for_windows(self) -> bool:
        named = [each[3:] for each in self.run.request.options if each.startswith("OS=")]
        if named:
            return named[-1] == make_branch.VARIABLES["OS"]
        folder = self.run.workspace.origin.parent
        return make_branch.has_one_for_windows(
            self._makefiles, folder, lambda: self._database_with(self._on_windows)
        )

    @property
    def _steps(self) -> Steps:
        return self._on_windows if self._is_for_windows else self._on_linux

    def survives(self, changes: Changes) -> bool:
        """make does not notice an edit of a header from which it takes a variable's value."""
        calls = b"".join(each for text in self._makefiles.values() for each in _READS.findall(text))
        headers = map(os.path.basename, filter(is_header, changes.edited))
        return not any(os.fsencode(each) in calls for each in headers)

    def build(self) -> None:
        request = self.run.request
        # Where the default goal is the test target, a build would run the tests a second time.
        target = self._test_target if request.command == "test" and not request.targets else ""
        if target and f"\n.DEFAULT_GOAL := {target}\n" in self._database:
            return
        command = [*self._make, f"-j{request.jobs}", *["-k"] * request.only_verifies]
        workspace, remarks = self.run.workspace, self.run.remarks
        try:
            done = self._steps.run([*command, *request.targets], self._folder, request.timeout)
            self._steps.check("the build", done, "build")
            # A loop over folders has only the last make's exit status.
            if _HAS_STOPPED.search(done.output):
                raise StepFailed("a make that the Makefile runs failed", done.output)
        except StepFailed as failure:
            message = make_branch.what_the_shell_refused(failure.output)
            if message and self._is_for_windows:
                remarks.add_gap("cmd-recipe", workspace.origin, message)
            raise
        finally:
            name = workspace.build_file.name
            remarks.notes += make_branch.notes(name, self._is_for_windows, workspace.work)

    @functools.cached_property
    def _database(self) -> str:
        return self._database_with(self._steps)

    def _database_with(self, steps: Steps) -> str:
        # The goal is one that no Makefile has, so that make only reads.
        goal = ".cuport-reads-the-rules"
        command = [*self._make, "--print-data-base", "--question", f"--eval={goal}:", goal]
        steps = steps.with_variables(LC_ALL="C")
        return steps.run(command, self._folder, steps.seconds, is_shown=False).output

    @property
    def _test_target(self) -> str:
        found = _HAS_A_RULE.findall(self._database)
        return next((each for each in _TEST_TARGETS if each in found), "")

    def test(self) -> None:
        request, target = self.run.request, self._test_target
        if not target:
            raise Failure(
                f"there are no tests: {self.run.workspace.origin} has no target "
                + " or ".join(f"`{each}`" for each in _TEST_TARGETS)
            )
        has_run = self.run.workspace.work / "ran"
        has_run.unlink(missing_ok=True)
        command = [*self._make, f"-j{request.test_jobs}", target]
        # A file or a folder of the target's name would otherwise pass for the tests' having run.
        command += [f"--eval=.PHONY: {target}"] * (self._folder / target).exists()
        start = time.monotonic()
        status, output = self._steps.run(
            [*command, *request.test_arguments], self._folder, request.test_timeout
        )
        if status == 0 and not has_run.exists():
            raise Failure(
                f"there are no tests: `make {target}` ran no program that was built for Windows"
            )
        failure = "" if status == 0 else f"`make {target}` failed"
        if status is None:
            limit = f"{request.test_timeout} s, which --test-timeout sets"
            failure = f"`make {target}` did not end within {limit}"
        junit.write_one_case(
            self.run.workspace.report, f"make {target}", time.monotonic() - start, failure, output
        )
        if failure:
            raise StepFailed(failure, output, "test")
