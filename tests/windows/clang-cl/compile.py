"""Compiles one file for run-windows: compile.py [--dropin] [--clang] OBJECT SOURCE [OPTION...]

It is `cuport windows cl` with the kernel launches taken out. With --clang the source sees clang-cl.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

from cuport_windows.cl import driver, macros
from cuport_windows.cl.options import Options
from cuport_windows.cl.programs import Outcome, run_program
from cuport_windows.messages import Failure
from cuport_windows.toolchain import cuda, dropin
from cuport_windows.toolchain.toolchain import Choices, Toolchain, missing_header

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]

CLANG_CL = (
    "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "-fms-compatibility-version=19.44",
    "-nologo", "-X", "-Wno-unused-command-line-argument",
)  # fmt: skip
# In preprocessed text, clang cannot tell which parentheses and comparisons came from macros.
FOR_PREPROCESSED_TEXT = ("-Wno-parentheses-equality", "-Wno-gnu-line-marker")


def preprocess(setup: driver.Setup, words: list[str], source: str, as_clang: bool) -> Outcome:
    if not as_clang:
        return driver.preprocess(setup, Options(words, "."), source, ".", for_nvcc=False)
    # Not -imsvc, which would put clang's own <iso646.h> and <stdint.h> first.
    headers = [f"-external:I{folder}" for folder in setup.system_folders]
    command = [setup.clang, *CLANG_CL, f"-FI{HERE / 'as_clang.h'}", *words, *headers]
    command += ["-external:W0", "-E", "--", source]
    return run_program(command, ".")


def without_launches(text: bytes) -> bytes:
    command = ["sed", "-E", "-f", str(HERE / "no_launches.sed")]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout


def compile_file(source: str, destination: str, words: list[str], as_clang: bool) -> bool:
    toolchain = Toolchain(Choices(macros.DEFAULT_VERSION, cuda.DEFAULT_RELEASE, (), ""))
    setup = toolchain.cl_setup([])
    outcome = preprocess(setup, words, source, as_clang)
    if folders := toolchain.folders_for(missing_header(outcome.diagnostics)):
        setup = toolchain.cl_setup(folders)
        outcome = preprocess(setup, words, source, as_clang)
    text = without_launches(outcome.output)
    if outcome.succeeded and as_clang:
        kept = [word for word in words if not word.startswith(("-D", "-FI"))]
        command = [setup.clang, *CLANG_CL, *kept, *FOR_PREPROCESSED_TEXT, "-c", f"-Fo{destination}"]
        outcome = run_program([*command, "-"], ".", text)
    elif outcome.succeeded:
        outcome = driver.compile_text(setup, Options(words, "."), source, text, ".", destination)
    sys.stderr.buffer.write(outcome.diagnostics)
    return outcome.succeeded


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dropin", action="store_true")
    parser.add_argument("--clang", action="store_true")
    parser.add_argument("destination")
    parser.add_argument("source")
    parser.add_argument("options", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    words = ["-TC"] if given.source.endswith(".c") else ["-TP", "-std:c++17", "-EHsc"]
    if given.source.endswith(".cu"):
        words.append(f"-FI{HERE / 'host_side.h'}")
    words += [*given.options, f"-I{ROOT / 'compat/include'}", f"-I{ROOT / 'math/include'}"]
    words = ["-permissive", *(dropin.find().around_cl(words) if given.dropin else words)]
    try:
        return 0 if compile_file(given.source, given.destination, words, given.clang) else 1
    except Failure as failure:
        sys.exit(f"run-windows: {failure}")


if __name__ == "__main__":
    sys.exit(main())
