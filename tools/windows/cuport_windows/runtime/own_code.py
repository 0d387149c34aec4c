"""Compiles cuport's own C++. Unlike a user's code, it sees clang."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..toolchain import cache, headers, programs

SOURCES = Path(__file__).resolve().parents[2]


def digest(*folders: Path) -> str:
    """It changes with each file in the folders."""
    files = (each for folder in folders for each in sorted(folder.iterdir()) if each.is_file())
    return cache.digest(Path(__file__).read_bytes(), *(each.read_bytes() for each in files))


def flags() -> list[str]:
    """The code has the C headers, and no C++ library, since it serves either."""
    return [
        "--target=x86_64-pc-windows-msvc", "-fms-compatibility-version=19.44", "-std=c++17",
        "-nostdinc", "-D_DLL", "-DWIN32_LEAN_AND_MEAN", "-DNOMINMAX", "-fno-builtin",
        *(f"-isystem{each}" for each in headers.of_c()),
    ]  # fmt: skip


def compile_all(sources: Iterable[Path], folder: Path) -> list[Path]:
    """The objects, which go into `folder`."""
    return compile_with([*flags(), "-O2", "-ffunction-sections", "-c"], sources, folder)


def compile_with(options: Sequence[str], sources: Iterable[Path], folder: Path) -> list[Path]:
    """The same for code that needs other options, as the bridge's two halves do."""
    command = [programs.find().llvm("clang"), *options]

    def compile_one(source: Path) -> Path:
        result = folder / f"{source.stem}.obj"
        programs.run([*command, source, "-o", result], f"compiling {source}")
        return result

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(compile_one, sorted(sources)))


def archive(library: Path, objects: Iterable[Path]) -> None:
    command = [programs.find().llvm("lld-link"), "-lib", f"-out:{library}", *map(str, objects)]
    programs.run(command, f"making {library.name}")
