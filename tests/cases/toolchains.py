"""The ways to build a reproducer, and to run it where that is possible."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINDOWS_TESTS = ROOT / "tests/windows"
NVCC = os.environ.get("NVCC", "nvcc")

# The fixed sources use cuport's portable spellings.
HEADERS = (f"-I{ROOT / 'compat/include'}", f"-I{ROOT / 'math/include'}")
SHADOWS = f"-I{ROOT / 'math/dropin'}"
FORCED = "cuport/dropin.hpp"
MSVC_FLAGS = re.findall(r"^/\S+", (ROOT / "math/msvc-flags.txt").read_text(), re.MULTILINE)
NVCC_FLAGS = re.findall(r"^-\S+", (ROOT / "math/nvcc-flags.txt").read_text(), re.MULTILINE)
NVCC_DROPIN = (SHADOWS, "-include", FORCED, *NVCC_FLAGS)
THROUGH_NVCC = "-Xcompiler=" + ",".join(MSVC_FLAGS)
HOST_SIDE = WINDOWS_TESTS / "clang-cl/host_side.h"

Version = tuple[int, int]


class FailedError(Exception):
    """A command failed. The message is its output and its exit status."""


@dataclass(frozen=True)
class Build:
    """One source, with the drop-in or without, in an empty folder."""

    source: Path
    dropin: bool
    folder: Path
    standard: int
    nvcc_flags: Sequence[str]
    parts: int
    ptx: str
    host_only: bool

    def run(self, *command: str | Path) -> str:
        """The output of a command that must succeed."""
        result = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, "LC_ALL": "C"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if result.returncode != 0:
            raise FailedError(f"{result.stdout}exit status {result.returncode}")
        return result.stdout

    def sources(self) -> list[Path]:
        """One file for each part."""
        if self.parts == 1:
            return [self.source]
        parts = [self.folder / f"part{number}.cu" for number in range(1, self.parts + 1)]
        for number, part in enumerate(parts, 1):
            part.write_text(f"#define PART {number}\n{self.source.read_text()}")
        return parts

    def if_dropin(self, *flags: str) -> Sequence[str]:
        return flags if self.dropin else ()


def version_of(command: Sequence[str], pattern: str) -> Version:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    found = re.search(pattern, result.stdout + result.stderr)
    if not found:
        raise OSError(f"{command[0]} did not say its version")
    return int(found[1]), int(found[2])


def cuda_version() -> Version:
    return version_of([NVCC, "--version"], r"release (\d+)\.(\d+)")


class Toolchain:
    """`name` is its key in the manifest, and `versions` what a condition there may ask about."""

    def __init__(self, name: str, **versions: Version) -> None:
        self.name = name
        self.versions = versions

    def attempt(self, build: Build) -> None:
        """Raises FailedError unless the case builds, and returns 0 where it can be run."""
        raise NotImplementedError


class Nvcc(Toolchain):
    """nvcc on Linux, as far as PTX."""

    def __init__(self) -> None:
        super().__init__("nvcc", cuda=cuda_version())

    def attempt(self, build: Build) -> None:
        flags = (*HEADERS, *build.nvcc_flags, *build.if_dropin(*NVCC_DROPIN))
        build.run(NVCC, "-ptx", f"-std=c++{build.standard}", *flags, build.source)


class WindowsNvcc(Toolchain):
    """NVIDIA's nvcc.exe under Wine, as far as PTX."""

    def __init__(self, msvc: Version, cuda: Version) -> None:
        super().__init__("windows-nvcc", msvc=msvc, cuda=cuda)

    def attempt(self, build: Build) -> None:
        versions = (f"--{part}={major}.{minor}" for part, (major, minor) in self.versions.items())
        nvcc = (str(WINDOWS_TESTS / "nvcc-msvc"), *versions, *build.if_dropin("--dropin"))
        flags = (f"-std=c++{build.standard}", "-Xcompiler=/MD", *HEADERS, *build.nvcc_flags)
        build.run(*nvcc, "-ptx", *flags, build.source, "-o", "case.ptx")
        if not re.search(build.ptx, (build.folder / "case.ptx").read_text()):
            raise FailedError(f"the PTX lacks {build.ptx}")


class ClangCl(Toolchain):
    """The host side, for the MSVC ABI, under Wine."""

    def __init__(self) -> None:
        super().__init__("clang-cl")

    def attempt(self, build: Build) -> None:
        flags = (f"-std:c++{build.standard}", *build.if_dropin("--dropin"))
        build.run(WINDOWS_TESTS / "run-windows", *flags, *build.sources())


class Gcc(Toolchain):
    """The host side, on Linux."""

    def __init__(self) -> None:
        super().__init__("g++")

    def attempt(self, build: Build) -> None:
        host_sides = []
        for source in build.sources():
            text = build.run("sed", "-E", "-f", WINDOWS_TESTS / "clang-cl/no_launches.sed", source)
            host_sides.append(build.folder / f"{source.stem}.cpp")
            host_sides[-1].write_text(text.replace("run_windows_has_no_gpu", "__builtin_trap"))
        flags = (f"-std=c++{build.standard}", *HEADERS, "-include", str(HOST_SIDE))
        dropin = build.if_dropin(SHADOWS, "-include", FORCED)
        build.run("g++", *flags, *dropin, *host_sides, "-o", "case.exe")
        build.run(build.folder / "case.exe")


class Msvc(Toolchain):
    """The real cl.exe and nvcc, from an x64 Native Tools prompt. It needs no GPU."""

    def __init__(self) -> None:
        super().__init__("msvc", msvc=version_of(["cl"], r"\b(19)\.(\d+)\."), cuda=cuda_version())

    def attempt(self, build: Build) -> None:
        if build.host_only:
            flags = (f"/std:c++{build.standard}", *HEADERS, f"/FI{HOST_SIDE}")
            dropin = build.if_dropin(SHADOWS, f"/FI{FORCED}", *MSVC_FLAGS)
            build.run("cl", "/nologo", "/TP", *flags, *dropin, *build.sources(), "/Fecase.exe")
        else:
            nvcc = (NVCC, f"-std=c++{build.standard}", *HEADERS, *build.nvcc_flags)
            dropin = build.if_dropin(*NVCC_DROPIN, THROUGH_NVCC)
            build.run(*nvcc, *dropin, *build.sources(), "-o", "case.exe")
        build.run(build.folder / "case.exe")
