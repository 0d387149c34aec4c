"""Runs one of a kit's programs of Microsoft's and NVIDIA's."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .windows import Windows


def run(given: Sequence[str]) -> int:
    kit, name, *words = given
    windows = Windows(Path(kit))
    tools = {
        "cl": windows.cl, "nvcc": windows.nvcc, "link": windows.link, "lib": windows.lib,
        "rc": windows.rc,
    }  # fmt: skip
    return tools[name.removesuffix(".exe")](words)
