"""Runs clang and lld-link, with Windows's rules for file names and without Linux's variables."""

from __future__ import annotations

import os
import re
import subprocess
from typing import BinaryIO, NamedTuple

# clang takes folders or options from these. The last four are cl.exe's, which clang-cl reads too.
_READ_BY_CLANG = (
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "OBJC_INCLUDE_PATH", "OBJCPLUS_INCLUDE_PATH",
    "CCC_OVERRIDE_OPTIONS", "CL", "_CL_", "INCLUDE", "EXTERNAL_INCLUDE",
)  # fmt: skip


class Outcome(NamedTuple):
    succeeded: bool
    output: bytes
    diagnostics: bytes

    def write(self, out: BinaryIO, errors: BinaryIO) -> bool:
        """Returns `succeeded`."""
        out.write(self.output)
        errors.write(self.diagnostics)
        return self.succeeded


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _READ_BY_CLANG}


def unescaped(literal: bytes) -> bytes:
    """clang writes each byte of a path that is not ASCII as an octal escape."""
    return re.sub(rb"\\([0-7]{3})", lambda escape: bytes([int(escape[1], 8)]), literal)


def _escaped(path: bytes) -> bytes:
    return re.sub(rb"[^ -~]", lambda byte: b"\\%03o" % byte[0][0], path)


def run_program(command: list[str], folder: str, given: bytes = b"", any_case: str = "") -> Outcome:
    """`any_case` is the library that toolchain/any_case.py provides."""
    variables = environment()
    # LD_PRELOAD cannot hold a path with a space.
    descriptors = [os.open(any_case, os.O_RDONLY)] if any_case else []
    if descriptors:
        variables["LD_PRELOAD"] = f"/proc/self/fd/{descriptors[0]}"
    try:
        done = subprocess.run(
            command, cwd=folder, input=given, capture_output=True, env=variables,
            pass_fds=descriptors, check=False,
        )  # fmt: skip
    finally:
        for each in descriptors:
            os.close(each)
    crash = f"{command[0]} was stopped by signal {-done.returncode}\n" * (done.returncode < 0)
    return _with_real_names(Outcome(not done.returncode, done.stdout, done.stderr + crash.encode()))


def _with_real_names(outcome: Outcome) -> Outcome:
    """Names each file in line markers and diagnostics as the disk does, and not as it was asked."""
    record = rb"\0([^\0]*)\0([^\0]*)\0"
    output, diagnostics = outcome.output, re.sub(record, b"", outcome.diagnostics)
    real = dict(re.findall(record, outcome.diagnostics))
    if real:
        asked = b"|".join(re.escape(_escaped(each)) for each in real)
        marker = rb'(\n#(?:line)? \d+ ")(%b)(?=")' % asked
        output = re.sub(marker, lambda m: m[1] + _escaped(real[unescaped(m[2])]), output)
        place = rb"(?m)(^|^In file included from )(%b)(?=:\d)" % b"|".join(map(re.escape, real))
        diagnostics = re.sub(place, lambda m: m[1] + real[m[2]], diagnostics)
    return Outcome(outcome.succeeded, output, diagnostics)
