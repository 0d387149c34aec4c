"""The programs that the user installs: Wine, and LLVM's compiler, linker and symbol readers."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..cl.programs import environment as without_clangs_variables
from ..messages import Failure

# It is the oldest that `cuport check` takes too, and the oldest that the toolchain was tried with.
OLDEST_CLANG = 19
_LLVM_TOOLS = (
    "clang", "lld-link", "llvm-nm", "llvm-objdump", "llvm-undname", "llvm-cxxfilt",
    "llvm-symbolizer",
)  # fmt: skip


@dataclass(frozen=True)
class Programs:
    llvm_folder: Path

    def llvm(self, tool: str) -> str:
        return str(self.llvm_folder / tool)


def run(
    command: Sequence[str | Path],
    doing: str,
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    given: str = "",
    seconds: int | None = None,
    may_fail: bool = False,
) -> str:
    """The output of a program that must succeed. `doing` completes "... failed"."""
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment or without_clangs_variables(), input=given,
            capture_output=True, encoding="utf-8", errors="replace", timeout=seconds, check=False,
        )  # fmt: skip
    except OSError as error:
        raise Failure(f"{doing} failed: cannot run {command[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{doing} failed: it did not end within {seconds} s") from error
    if done.returncode != 0 and not may_fail:
        last_words = (done.stdout + done.stderr).strip().splitlines()[-12:]
        raise Failure("\n  ".join([f"{doing} failed:", *last_words]))
    return done.stdout


def _clangs() -> list[tuple[int, Path]]:
    """The version and real folder of each clang on the PATH, newest first."""
    found = set()
    for folder in filter(os.path.isdir, os.get_exec_path()):
        for clang in Path(folder).glob("clang*"):
            if re.fullmatch(r"clang(-\d+)?", clang.name):
                real = clang.resolve().parent
                # Its headers are in a folder that is named after the version.
                for headers in real.parent.glob("lib*/clang/[0-9]*/include/stddef.h"):
                    found.add((int(headers.parent.parent.name.split(".")[0]), real))
    return sorted(found, reverse=True)


def has_wine() -> bool:
    return all(map(shutil.which, ("wine", "wineserver")))


@functools.cache
def find() -> Programs:
    """Raises, with the command that installs them, if some are missing."""
    clangs = [each for each in _clangs() if each[0] >= OLDEST_CLANG]
    whole = [each for each in clangs if all((each[1] / tool).exists() for tool in _LLVM_TOOLS)]
    if has_wine() and whole:
        return Programs(whole[0][1])
    missing, packages = [], []
    if not has_wine():
        missing.append("Wine")
        packages += ["wine", "wine64"]
    if not whole:
        missing.append(f"clang {OLDEST_CLANG} or later, with lld and LLVM's tools")
        version = clangs[0][0] if clangs else OLDEST_CLANG
        packages += [f"{name}-{version}" for name in ("clang", "lld", "llvm")]
    raise Failure(
        f"the Windows toolchain needs {', and '.join(missing)}. On Debian or Ubuntu, run:\n"
        f"  sudo apt-get install --no-install-recommends {' '.join(packages)}"
    )
