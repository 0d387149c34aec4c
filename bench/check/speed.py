"""What `cuport check` costs on projects, and how its time grows with its input.

It exits with 1 if a target is missed. The targets are set for SparseConvNet, with PyTorch
installed. No project is changed: `--diff` makes the proofs of `--fix`, and writes nothing.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FIX_CPU_SECONDS = 40
SECOND_CHECK_SECONDS = 2
SIZES = (300, 3000)
GROWTH = 12  # Ten times the input, with room for noise.
# Whether these lines are faults depends on the targets that compile them.
SHARED_SOURCE = """
#include <math.h>
#ifdef _WIN32
__declspec(dllexport) int f();
#endif
double pi = M_PI;
"""


class Input(NamedTuple):
    """A file of `head` and many copies of `item`, in which `@` is the copy's number and `^` is
    the number before it."""

    name: str
    head: str
    item: str
    shared_source: str = ""


INPUTS = {
    "long": Input("a.cpp", "", "long f@(long x) { return x * @ + 1L; }\n"),
    "attributes": Input(
        "a.cpp", "", "struct __attribute__((aligned(16))) S@ { int x; };\nS@ s@;\n"
    ),
    "text mode": Input(
        "a.c",
        "#include <stdio.h>\n",
        'void f@(char* p) { FILE* f = fopen("@", "r"); fread(p, 1, 8, f); fclose(f); }\n',
    ),
    "CMake targets": Input(
        "CMakeLists.txt",
        "target_compile_definitions(other PRIVATE _USE_MATH_DEFINES)\n",
        "add_library(t@ SHARED shared.cpp)\nset(F@ -g ${F^})\n"
        "target_link_libraries(t@ t^)\ntarget_compile_options(t@ PRIVATE ${F@})\n",
        SHARED_SOURCE,
    ),
}


class Seconds(NamedTuple):
    cpu: float
    wall: float


def cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def check(cuport: str, project: Path, *options: str) -> Seconds:
    cpu, wall = cpu_of_children(), time.perf_counter()
    done = subprocess.run([cuport, "check", *options, str(project)], capture_output=True)
    if done.returncode not in (0, 1):
        raise OSError(done.stderr.decode(errors="replace"))
    return Seconds(cpu_of_children() - cpu, time.perf_counter() - wall)


def project_meets_targets(cuport: str, project: Path) -> bool:
    fix = check(cuport, project, "--diff", "--no-cache")
    check(cuport, project)
    second = check(cuport, project)
    print(
        f"{project}: --fix takes {fix.cpu:.1f} s of CPU and {fix.wall:.1f} s in all; "
        f"a second check takes {second.wall:.2f} s"
    )
    return fix.cpu <= FIX_CPU_SECONDS and second.wall <= SECOND_CHECK_SECONDS


def cpu_at_size(cuport: str, source: Input, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        items = (source.item.replace("@", str(n)).replace("^", str(n - 1)) for n in range(size))
        if source.shared_source:
            Path(folder, "shared.cpp").write_text(source.shared_source, encoding="utf-8")
        Path(folder, source.name).write_text(source.head + "".join(items), encoding="utf-8")
        return check(cuport, Path(folder), "--diff", "--no-cache").cpu


def growth_is_linear(cuport: str, kind: str) -> bool:
    small, large = (cpu_at_size(cuport, INPUTS[kind], size) for size in SIZES)
    print(f"{kind}: {small:.2f} s of CPU for {SIZES[0]}, and {large:.2f} s for {SIZES[1]}")
    return large <= GROWTH * small


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path, metavar="PROJECT")
    parser.add_argument("--cuport", default="cuport", help="the command to time")
    options = parser.parse_args()
    try:
        met = [project_meets_targets(options.cuport, project) for project in options.projects]
        met += [growth_is_linear(options.cuport, kind) for kind in INPUTS]
    except OSError as error:
        print(f"speed.py: {error}", file=sys.stderr)
        return 2
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
