"""The Linux half of cl.exe and lib.exe. toolchain/cl_shim.c says how the two halves talk."""

from __future__ import annotations

import json
import os

from ..messages import FAILURE_STATUS, Failure
from ..toolchain import shim_calls
from . import command, command_lines, driver, passes
from .options import Options
from .programs import run_program

PASS_SUFFIX = ".pass"


def _with_real_paths(word: str, aliases: dict[str, str]) -> str:
    """toolchain/aliases.py says why nvcc.exe does not know them."""
    for alias, real in aliases.items():
        if alias in word.replace("\\", "/"):
            return word.replace("\\", "/").replace(f"Z:{alias}", alias).replace(alias, real)
    return word


def main(folder: str, process: str) -> int:
    with open(os.path.join(folder, "setup.json"), encoding="utf-8") as file:
        setup, aliases, linker, keeps_passes = json.load(file)
    stem = os.path.join(folder, process)

    def keep(done: passes.Pass) -> None:
        with open(f"{stem}-{os.getpid()}{PASS_SUFFIX}", "w", encoding="utf-8") as file:
            json.dump(done, file)

    with shim_calls.received(folder, process) as (program, words, _, out, errors):

        def link(arguments: list[str]) -> bool:
            return run_program([*linker, *arguments], ".").write(out, errors)

        def compile_source(source: str) -> bool:
            # nvcc.exe first has a file of its own preprocessed, to learn cl.exe's version.
            is_kept = keeps_passes and not source.startswith(folder)
            cl = command.Cl(driver.Setup(*setup), True, keep if is_kept else None)
            return cl.compile(words, source).write(out, errors)

        try:
            words = command_lines.with_response_files_read(words, ".")
            words = [_with_real_paths(word, aliases) for word in words]
            if program == "lib":
                return 0 if link(["-lib", *words]) else 1
            return 0 if command.run(Options(words, "."), compile_source, link) else 1
        except Failure as failure:
            errors.write(os.fsencode(f"cl: {failure}\n"))
            return FAILURE_STATUS
