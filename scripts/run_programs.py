#!/usr/bin/env python3
"""run_programs.py FOLDER [LAUNCHER...]: runs each of the tests and examples that Linux built.

On Windows they need no launcher. On Linux it is `cuport windows run`.
"""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

# An example that needs a GPU ends with this status when there is none.
SKIPPED_STATUS = 77
LONGEST_SECONDS = 600


def outcome_of(command: list[str]) -> str:
    try:
        status = subprocess.run(command, timeout=LONGEST_SECONDS, check=False).returncode
    except subprocess.TimeoutExpired:
        return f"FAILED: it did not end within {LONGEST_SECONDS} s"
    return {0: "passed", SKIPPED_STATUS: "skipped"}.get(status, f"FAILED with status {status}")


def main(folder: str, *launcher: str) -> int:
    outcomes = {}
    for program in sorted(Path(folder).resolve().glob("*.exe")):
        print(f"=== {program.name}", flush=True)
        brief = ["--gtest_brief=1"] if program.stem.endswith("_test") else []
        outcomes[program.name] = outcome_of([*launcher, str(program), *brief])
    if not outcomes:
        sys.exit(f"{folder} has no program")
    for name, outcome in outcomes.items():
        print(f"{name}: {outcome}")
    return int(any(outcome.startswith("FAILED") for outcome in outcomes.values()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
