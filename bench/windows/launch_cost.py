"""What a kernel launch costs in a Windows program under `cuport windows run`, against Linux.

It builds launch.cu for both systems, and exits with 1 if Windows takes more than the target.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

TARGET_RATIO = 1.2
HERE = Path(__file__).resolve().parent
WINDOWS = [sys.executable, str(HERE.parents[1] / "tools" / "windows")]
MEASURES = ("launch", "launch and wait")


def build(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    words = ["-O2", "-std=c++17", str(HERE / "launch.cu"), "-o"]
    subprocess.run([os.environ.get("NVCC", "nvcc"), *words, "launch"], cwd=folder, check=True)
    subprocess.run([*WINDOWS, "nvcc", *words, "launch.exe"], cwd=folder, check=True)


def microseconds(command: list[str]) -> list[float]:
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return [float(word) for word in printed.split()]


def compare(folder: Path, runs: int) -> bool:
    commands = [str(folder / "launch")], [*WINDOWS, "run", str(folder / "launch.exe")]
    # In turns, so that a change in the machine's load hits both alike.
    rounds = [[microseconds(command) for command in commands] for _ in range(runs)]
    print(f"{'':16} {'Linux':>9} {'Windows':>9} {'ratio':>6}   (median of {runs})")
    ratios: list[float] = []
    for column, measure in enumerate(MEASURES):
        linux, windows = (
            statistics.median(times[column] for times in system) for system in zip(*rounds)
        )
        ratios.append(windows / linux)
        print(f"{measure:16} {linux:6.2f} us {windows:6.2f} us {ratios[-1]:6.2f}")
    return max(ratios) <= TARGET_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--build", type=Path, metavar="FOLDER", help="only build, into FOLDER")
    step.add_argument("--built", type=Path, metavar="FOLDER", help="run what --build made")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.build or options.built or Path(scratch)).resolve()
            if not options.built:
                build(folder)
            return 0 if options.build or compare(folder, options.runs) else 1
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"launch_cost.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
