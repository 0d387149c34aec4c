"""`cuport build` and `cuport test`: the order of their steps."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from .. import bridge
from ..messages import Failure, counted, say
from ..running import watch
from ..toolchain import wine
from ..toolchain.toolchain import Choices, Toolchain
from . import dependencies, environment, fingerprint, junit, kit, output, products, project, request
from .cmake import CMake
from .make import Make
from .mirror import Mirror, remove
from .project import Project
from .steps import StepFailed, Steps
from .tools import windows
from .workspace import RECORD, Workspace, claim

_FAILED_STATUS = 1


def _options_for(found: Project, given: argparse.Namespace) -> list[str]:
    unused = "make" if found.uses_cmake else "cmake"
    if getattr(given, f"{unused}_option"):
        raise Failure(f"--{unused}-option does not apply to {found.build_file}")
    return [*given.cmake_option, *given.make_option]


def _offer_dlls(workspace: Workspace, files: Iterable[Path]) -> None:
    """Lets the build's programs find those of these files that are DLLs."""
    for file in files:
        if (
            file.suffix.lower() == ".dll"
            and not (workspace.work / windows.DLLS / file.name).exists()
        ):
            windows.offer_dll(workspace.work, file)


def _bring_up_to_date(
    workspace: Workspace, mirror: Mirror, system: CMake | Make, toolchain_name: str, is_clean: bool
) -> None:
    built_with = workspace.work / "toolchain"
    is_current = built_with.exists() and built_with.read_text() == toolchain_name
    changes = mirror.changes()
    if is_clean or not (mirror.is_whole and is_current and system.survives(changes)):
        if mirror.is_whole and not is_clean:
            cause = "the project" if is_current else "the toolchain"
            say(f"building from scratch, since {cause} has changed")
        mirror.forget()
        remove(workspace.work)
        workspace.work.mkdir()
        built_with.write_text(toolchain_name)
        changes = mirror.changes()
    mirror.update(changes)
    _offer_dlls(workspace, (workspace.copy / name for name in mirror.names()))


def _deliver(files: dict[str, Path], folder: Path, found: Project) -> None:
    output.fill(folder, str(found.build_file), files)
    say(f"the Windows build has {counted(len(files), 'file')}, in this folder:")
    sys.stdout.buffer.write(bytes(folder) + b"\n")


def _run_in(
    workspace: Workspace, toolchain: Toolchain, tools: Path, given: argparse.Namespace
) -> None:
    found = workspace.project
    mirror = Mirror(found.root, workspace.copy, workspace.folder / RECORD, given.exclude)
    steps = Steps(workspace, environment.for_build(workspace, tools), given.timeout)
    jobs = given.jobs or len(os.sched_getaffinity(0))
    build = request.Build(_options_for(found, given), given.target, jobs)
    system = CMake(steps, build) if found.uses_cmake else Make(steps, build, mirror.names())
    name = fingerprint.of(toolchain, tools, given.dropin)
    _bring_up_to_date(workspace, mirror, system, name, given.clean)

    def files_to_ship() -> dict[str, Path]:
        made = products.find(workspace, mirror.untouched_files())
        return products.with_dlls(made, workspace, toolchain, given.prefix)

    if not given.runs_tests:
        system.build()
        mirror.note_the_build()
        files = files_to_ship()
        if not files:
            products.require_objects(workspace)
        _deliver(files, given.output or workspace.output, found)
        return

    system.build_for_tests()
    mirror.note_the_build()
    files = files_to_ship()
    _offer_dlls(workspace, files.values())
    # The first use of a library takes a while, which must not count against a test's limit.
    bridge.provide(toolchain.toolkit, {file.name.lower() for file in files.values()})
    tests = request.Tests(given.arguments, given.jobs or 1, given.test_timeout, workspace.report)
    failure: StepFailed | None = None
    try:
        system.test(tests)
    except StepFailed as failed:
        failure = failed
    # make's test target may have built more programs. Those of a failed test are wanted too.
    files = files_to_ship()
    if given.output:
        _deliver(files, given.output, found)
    if failure:
        raise failure


def run(choices: Choices, given: argparse.Namespace) -> int:
    found = project.find(given.path, given.root)
    options = _options_for(found, given)
    if given.output:
        output.check("-o", given.output)
    if given.junit:
        junit.check(given.junit)
    toolchain = Toolchain(choices)
    wishes = kit.Wishes(not found.uses_cmake, given.dropin, given.arch, tuple(given.prefix))
    tools = kit.provide(toolchain, wishes)
    # What is set up during a step would count against its limit, and CMake would hide the progress.
    _ = toolchain.libraries, wine.provide(), watch.provide()
    variables = [os.environ.get(name, "") for name in environment.REMEMBERED]
    identity = json.dumps([choices.as_words(), repr(wishes), options, variables])
    with claim(found, [identity]) as workspace:
        workspace.report.unlink(missing_ok=True)
        start = time.monotonic()
        try:
            _run_in(workspace, toolchain, tools, given)
        except StepFailed as failure:
            for advice in dependencies.advice_for(failure.output, given.dropin):
                say(advice)
            say(f"error: {failure}")
            if not workspace.report.exists():
                seconds = time.monotonic() - start
                junit.write_one_case(
                    workspace.report, "cuport", seconds, str(failure), failure.output
                )
            return _FAILED_STATUS
        finally:
            if given.junit and workspace.report.exists():
                junit.deliver(workspace, given.junit)
    return 0
