"""A CMake project, configured as on Windows in a folder of the cache."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ...build import kit
from ...messages import Failure, say
from ...toolchain import cache
from ...toolchain.toolchain import PROGRAM, Toolchain
from ..plan import Plan
from ..report import shown
from . import database

NAME = "CMakeLists.txt"


def _configure(root: Path, build: Path, tools: Path, options: Sequence[str]) -> str:
    """Nothing if that gave a compilation database, and else CMake's first error."""
    # The folder stays, for what the project fetched into it. What CMake found last time does not.
    for stale in ("CMakeCache.txt", database.NAME):
        (build / stale).unlink(missing_ok=True)
    generator = "Ninja" if shutil.which("ninja") else "Unix Makefiles"
    done = subprocess.run(
        ["cmake", "-S", str(root), "-B", str(build), "-G", generator, "-Wno-dev",
         "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=Release", *options],
        stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace",
        env={**os.environ, "CUPORT_KIT": str(tools)}, check=False,
    )  # fmt: skip
    # An error about what to link comes after the flags have been written, and does not matter here.
    if (build / database.NAME).is_file():
        return ""
    first = re.search(r"CMake Error.*(\n+ .*){0,4}", done.stderr)
    return " ".join(first[0].split()) if first else "it has nothing to compile"


def read(build_file: Path, toolchain: Toolchain, given_options: Sequence[str]) -> Plan:
    if not shutil.which("cmake"):
        raise Failure(f"reading {shown(build_file)} needs CMake: sudo apt-get install cmake")
    say(f"running CMake on {shown(build_file)} as on Windows, for its flags")
    plan = Plan(build_file.parent)
    tools = kit.provide(toolchain, kit.Wishes())
    as_on_windows = [
        f"-DCMAKE_TOOLCHAIN_FILE={PROGRAM / 'cmake/verify.cmake'}",
        *given_options,
    ]
    name = f"cmake-{cache.digest(str(build_file), str(tools), *as_on_windows)}"
    builds = cache.root() / "results" / name
    with cache.locked(name):
        error = _configure(plan.root, builds / "windows", tools, as_on_windows)
        if error and (also := _configure(plan.root, builds / "linux", tools, given_options)):
            raise Failure(
                f"CMake cannot configure {shown(build_file)}.\n  For Windows: {error}\n"
                f"  For Linux: {also}\nGive its options with --cmake-option, or name a "
                f"{database.NAME} with -p, or give --no-build-files."
            )
        builds.touch()
        written = builds / ("linux" if error else "windows") / database.NAME
        database.add_units(plan, written, build_file, is_for_windows=not error)
    if error:
        plan.notes.append(
            f"{shown(build_file)} could not be configured as on Windows, so the flags are those "
            f"for Linux, in cl.exe's spelling. {error}"
        )
    return plan
