"""Runs one of a kit's programs of Microsoft's and NVIDIA's."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from . import rc
from .windows import Windows


def run(given: Sequence[str]) -> int:
    kit, name, *words = given
    tool = name.removesuffix(".exe")
    if tool == "rc":
        return rc.run(Path(kit), words)
    windows = Windows(Path(kit))
    tools = {"cl": windows.cl, "nvcc": windows.nvcc, "link": windows.link, "lib": windows.lib}
    return tools[tool](words)
