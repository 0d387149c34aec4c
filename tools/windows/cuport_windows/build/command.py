"""Does what a request asks: the order of the steps of `cuport verify`, `build` and `test`."""

from __future__ import annotations

import sys
import time
from pathlib import Path

from .. import bridge
from ..running import watch
from ..toolchain import wine
from ..toolchain.toolchain import Choices, Toolchain
from . import dependencies, environment, junit, kit, listing, output, products, result
from .building import Builder, offer_dlls
from .cmake import CMake
from .compile_list import CompileList
from .journal import Journal
from .make import Make
from .mirror import Mirror
from .python.system import Python
from .request import Request
from .steps import StepFailed, Steps
from .system import Remarks, Run, System
from .tools import kept
from .workspace import RECORD, claim

_SYSTEMS: dict[str, type[System]] = {
    "cmake": CMake,
    "make": Make,
    "python": Python,
    "list": CompileList,
}


def _deliver(run: Run, files: dict[str, Path], folder: Path, outcome: result.Outcome) -> None:
    output.fill(folder, run.request.build_file, files)
    outcome.output = str(folder)


def _test(run: Run, system: System, files: dict[str, Path], outcome: result.Outcome) -> None:
    offer_dlls(run, files.values())
    # The first use of a library takes a while, which must not count against a test's limit.
    bridge.provide(run.toolchain.toolkit, {file.name.lower() for file in files.values()})
    try:
        system.test()
    except StepFailed as failure:
        outcome.failure = failure
    # make's test target may have built more programs. Those of a failed test are wanted too.
    files = system.products()
    if run.request.output:
        _deliver(run, files, Path(run.request.output), outcome)


def _do_steps(run: Run, outcome: result.Outcome) -> None:
    request = run.request
    system = _SYSTEMS[request.system](run)
    builder = Builder(run, system)
    try:
        builder.build()
    finally:
        outcome.is_reused = builder.is_reused
    # A build may go on without a part that has failed, and then nothing must be delivered.
    if Journal(run.workspace.work).has_an_unbuilt_source():
        raise StepFailed("the build left out a source that does not compile")
    if request.only_verifies and builder.has_placeholders:
        return
    files = system.products()
    if request.command == "test":
        _test(run, system, files, outcome)
    elif request.command == "build":
        if not files:
            products.require_objects(run.workspace)
        _deliver(run, files, Path(request.output or run.workspace.output), outcome)


def _work_on(run: Run) -> None:
    request, workspace = run.request, run.workspace
    outcome, start = result.Outcome(), time.monotonic()
    workspace.report.unlink(missing_ok=True)
    kept.remove_old_ones(workspace.compiled)
    try:
        _do_steps(run, outcome)
    except StepFailed as failure:
        outcome.failure = failure
    if failed := outcome.failure:
        run.remarks.advice += dependencies.advice_for(failed.output, request.dropin)
        if not workspace.report.exists():
            seconds = time.monotonic() - start
            junit.write_one_case(workspace.report, "cuport", seconds, str(failed), failed.output)
    if request.junit and workspace.report.exists():
        junit.deliver(workspace, Path(request.junit))
    result.write(run, outcome)


def run(choices: Choices, request: Request) -> None:
    if request.output:
        output.check("-o", Path(request.output))
    if request.junit:
        junit.check(Path(request.junit))
    toolchain = Toolchain(choices)
    prefixes = tuple(map(Path, request.prefixes))
    wishes = kit.Wishes(
        request.system == "make", request.dropin, request.arch, prefixes, request.program
    )
    tools = kit.provide(toolchain, wishes)
    if request.is_copied:
        # What is set up during a step would count against its limit, and show no progress.
        _ = toolchain.libraries, wine.provide(), watch.provide()
    root = Path(request.root)
    identity = [
        choices, wishes, request.options, request.python, request.torch, request.torch_cuda,
        request.no_cuda,
    ]  # fmt: skip
    with claim(Path(request.build_file or root), root, [repr(identity)]) as workspace:
        entries = listing.entries_of(root, request.uncopied) if request.is_copied else {}
        mirror = Mirror(root, workspace.copy, workspace.folder / RECORD, entries)
        log = {"stdout": sys.stdout.buffer, "stderr": sys.stderr.buffer}.get(request.log)
        steps = Steps(workspace, environment.for_build(workspace, tools), request.timeout, log)
        _work_on(Run(request, toolchain, tools, workspace, mirror, steps, Remarks()))
