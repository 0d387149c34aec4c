"""Runs one of a kit's programs."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path

from ...messages import Failure
from . import gcc, linux_nvcc, names
from .windows import Windows


def run(given: Sequence[str]) -> int:
    kit, name, *words = given
    windows = Windows(Path(kit))
    name = names.GNUS.get(name, name)
    if name in ("gcc", "g++"):
        return gcc.run(windows, words, is_for_cxx=name == "g++")
    if name == "nvcc" and windows.settings.takes_gccs_options:
        return linux_nvcc.run(windows, words)
    if name in ("ar", "ranlib", "nm"):
        return subprocess.call([windows.llvm(f"llvm-{name}"), *words])
    if name == "strip":
        # A Windows program keeps its symbols in a file of their own.
        return 0
    if name == "ld":
        raise Failure("Windows has nothing that takes ld's options; link with gcc, g++ or nvcc")
    tools = {
        "cl": windows.cl, "nvcc": windows.nvcc, "link": windows.link, "lib": windows.lib,
        "rc": windows.rc,
    }  # fmt: skip
    return tools[name.removesuffix(".exe")](words)
