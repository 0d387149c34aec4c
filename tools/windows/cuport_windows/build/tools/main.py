"""Runs one of a kit's programs of Microsoft's and NVIDIA's."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ...cl import command_lines
from . import rc
from .windows import Windows


def run(given: Sequence[str]) -> int:
    kit, name, *words = given
    tool = name.removesuffix(".exe")
    if tool == "rc":
        return rc.run(Path(kit), words)
    windows = Windows(Path(kit))
    tools = {"cl": windows.cl, "nvcc": windows.nvcc, "link": windows.link, "lib": windows.lib}
    if tool in ("cl", "nvcc"):
        # The variables are taken away, so that nvcc.exe does not read them a second time.
        first, last = (os.environ.pop(each, "") for each in command_lines.VARIABLES[tool])
        words = [*command_lines.split(first), *words, *command_lines.split(last)]
    return tools[tool](words)
