"""Builds the library with which clang and lld-link ignore the case of file names."""

from __future__ import annotations

import functools
from pathlib import Path

from . import cache, programs

_SOURCE = Path(__file__).resolve().parents[2] / "any_case/any_case.cpp"
_FLAGS = ("--driver-mode=g++", "-std=c++17", "-O2", "-fPIC", "-shared", "-fuse-ld=lld", "-ldl")


@functools.cache
def provide() -> str:
    def make(folder: Path) -> None:
        command = [programs.find().llvm("clang"), str(_SOURCE), *_FLAGS, "-o", "any_case.so"]
        programs.run(command, f"compiling {_SOURCE}", folder=folder)

    name = f"any-case-{cache.digest(_SOURCE.read_bytes(), *_FLAGS)}"
    return str(cache.provide(name, make) / "any_case.so")
