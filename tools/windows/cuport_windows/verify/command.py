"""`cuport verify`: its options, and the order of its steps."""

from __future__ import annotations

import argparse
import fnmatch
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..messages import FAILURE_STATUS, Failure, counted, say
from ..toolchain.toolchain import Choices, Toolchain
from .adjusting import Additions, adjusted
from .builds import database
from .builds.discovery import Discovery
from .compiling import Compiler, Result
from .plan import Plan, Unit
from .report import Gap, Place, shown
from .results import Results
from .verdict import Verdict

_FINDINGS_STATUS = 1
_STANDARDS = ("c++14", "c++17", "c++20", "c11", "c17")


def _matching(pattern: str, example: str) -> Any:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise argparse.ArgumentTypeError(f"`{text}` is not a value such as {example}")
        return text

    return check


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Compile a project for Windows: CUDA with nvcc.exe, and C and C++ with clang-cl. The flags "
        "come from compile_commands.json, CMakeLists.txt or setup.py; the last two are run."
    )
    parser.epilog = (
        "The exit status is 0 if nothing is found, 1 if something is, and 2 on a failure."
    )
    add = parser.add_argument
    # fmt: off
    add("paths", nargs="*", metavar="PATH", help="folders, sources or build files (default: .)")
    add("--dropin", action="store_true", help="add the drop-in and its flags")
    add("--format", choices=("text", "json", "sarif", "github"), default="text")
    add("--color", choices=("auto", "always", "never"), default="auto")
    add("--fail-on", choices=("warning", "error", "never"), default="warning",
        help="the least finding that gives the exit status 1 (default: %(default)s)")
    add("--exclude", action="append", default=[], metavar="PATTERN",
        help="skip the files or folders that match; * and ? are wildcards")
    add("-p", "--compile-commands", metavar="PATH", help="compile_commands.json or its folder")
    add("--no-build-files", action="store_true",
        help="read and run no build file; the flags are those given here")
    add("--cmake-option", action="append", default=[], metavar="=OPTION", help="give it to CMake")
    add("-I", action="append", default=[], dest="folders", metavar="FOLDER",
        help="look for headers here")
    add("-D", action="append", default=[], dest="defined", metavar="NAME[=VALUE]",
        help="define a macro")
    add("-U", action="append", default=[], dest="undefined", metavar="NAME", help="undefine one")
    add("-std", "--std", choices=_STANDARDS, default="", help="overrule the build's standard")
    add("--arch", type=_matching(r"(sm_\d+[af]?)?", "sm_90"), default="",
        help="the GPU to compile for (default: the newest that the build names)")
    add("--nvcc-flag", action="append", default=[], metavar="=FLAG", help="give it to nvcc.exe")
    add("--cl-flag", action="append", default=[], metavar="=FLAG", help="give it to cl.exe")
    add("-j", "--jobs", type=_matching(r"[1-9]\d*", "4"), metavar="N",
        help="compile N files at once (default: one for each core)")
    add("--no-cache", action="store_true", help="compile unchanged files again")
    # fmt: on


def _chosen_database(given: str | None) -> Path | None:
    if given is None:
        return None
    path = Path(given, database.NAME) if os.path.isdir(given) else Path(given)
    if not path.is_file():
        raise Failure(f"-p: {path} does not exist")
    return path.resolve()


def _is_excluded(path: Path, root: Path, patterns: Sequence[str]) -> bool:
    """A pattern matches a name, or a path from the project's folder or from the current one."""
    names: set[str] = set()
    for base in {root, Path.cwd()}:
        if path.is_relative_to(base):
            parts = path.relative_to(base).parts
            names.update(parts, ("/".join(parts[: end + 1]) for end in range(len(parts))))
    return any(fnmatch.filter(names, os.path.normpath(pattern)) for pattern in patterns)


def _plans(toolchain: Toolchain, given: argparse.Namespace) -> list[Plan]:
    for folder in given.folders:
        if not os.path.isdir(folder):
            raise Failure(f"-I: {folder} is not a folder")
    for_preprocessor = [f"-I{Path(folder).resolve()}" for folder in given.folders]
    for_preprocessor += [f"-D{each}" for each in given.defined]
    for_preprocessor += [f"-U{each}" for each in given.undefined]
    additions = Additions(
        for_preprocessor, given.std, given.arch, given.nvcc_flag, given.cl_flag, given.dropin
    )
    chosen = _chosen_database(given.compile_commands)
    discovery = Discovery(toolchain, not given.no_build_files, chosen, given.cmake_option)
    plans = discovery.plans([Path(path).resolve() for path in given.paths or ["."]])
    for plan in plans:
        sources = [*plan.other_sources, *(unit.source for unit in plan.units)]
        excluded = {each for each in sources if _is_excluded(each, plan.root, given.exclude)}
        plan.gaps += [Gap("excluded", Place(str(each)), "It is excluded.") for each in excluded]
        plan.other_sources = [each for each in plan.other_sources if each not in excluded]
        kept = [unit for unit in plan.units if unit.source not in excluded]
        plan.units = list(dict.fromkeys(adjusted(unit, additions, plan) for unit in kept))
    if not any(plan.units for plan in plans):
        notes = [note for plan in plans for note in plan.notes]
        if any(plan.other_sources for plan in plans):
            notes.insert(0, "The build compiles none of these sources; --no-build-files would.")
        raise Failure(" ".join(["there is no C, C++ or CUDA file to compile.", *notes]))
    return plans


def _linux_nvcc() -> str:
    homes = (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"))
    folders = [
        *(f"{home}/bin" for home in homes if home),
        *os.get_exec_path(),
        "/usr/local/cuda/bin",
    ]
    return shutil.which("nvcc", path=os.pathsep.join(folders)) or ""


def _compile_all(
    units: Sequence[Unit], results: Results, jobs: int, may_reuse: bool
) -> tuple[dict[Unit, Result], int]:
    """Each unit's result, and how many of them came from the cache."""

    def timed(unit: Unit) -> tuple[Unit, Result, float | None]:
        start = time.monotonic()
        result, is_reused = results.of(unit, may_reuse)
        return unit, result, None if is_reused else time.monotonic() - start

    say(f"compiling {counted(len(units), 'file')} for Windows, {min(jobs, len(units))} at a time")
    done: dict[Unit, Result] = {}
    reused = 0
    pool = ThreadPoolExecutor(jobs)
    try:
        # The slowest start first, so that no core waits for them at the end.
        by_cost = sorted(units, key=lambda unit: (not unit.is_cuda, -unit.source.stat().st_size))
        for future in as_completed([pool.submit(timed, unit) for unit in by_cost]):
            unit, done[unit], seconds = future.result()
            reused += seconds is None
            state = "ok" if done[unit].succeeded else "failed"
            took = "cached" if seconds is None else f"{seconds:.0f} s"
            sys.stderr.write(f"[{len(done)}/{len(units)}] {shown(unit.source)}: {state} ({took})\n")
            sys.stderr.flush()
    finally:
        pool.shutdown(cancel_futures=True)
    return done, reused


def _print(document: dict[str, Any], given: argparse.Namespace) -> None:
    """The program `cuport` has the formats. Without it there is only JSON."""
    text = json.dumps(document, indent=2, ensure_ascii=False).encode(errors="replace")
    program = os.environ.get("CUPORT_PROGRAM")
    if not program:
        sys.stdout.buffer.write(text + b"\n")
        return
    with tempfile.NamedTemporaryFile(prefix="cuport-", buffering=0) as file:
        file.write(text)
        if subprocess.call([program, "verify", "--print", file.name, given.format, given.color]):
            raise Failure("the report could not be printed")


def run(choices: Choices, given: argparse.Namespace) -> int:
    for path in given.paths:
        if not os.path.exists(path):
            raise Failure(f"{path} does not exist")
    toolchain = Toolchain(replace(choices, is_for_running=False))
    plans = _plans(toolchain, given)
    compiler = Compiler(toolchain, _linux_nvcc())
    units = list(dict.fromkeys(unit for plan in plans for unit in plan.units))
    jobs = int(given.jobs or len(os.sched_getaffinity(0)))
    results, reused = _compile_all(units, Results(compiler), jobs, not given.no_cache)

    verdict = Verdict(toolchain, bool(compiler.linux_nvcc))
    for plan in plans:
        verdict.add(plan, results)
    document = verdict.as_json(reused)
    _print(document, given)
    if verdict.has_failed:
        return FAILURE_STATUS
    failing = {"warning": ("warning", "error"), "error": ("error",), "never": ()}[given.fail_on]
    return _FINDINGS_STATUS * any(each["severity"] in failing for each in document["findings"])
