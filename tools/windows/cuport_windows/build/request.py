"""What the user asks of CMake or make."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Build:
    options: Sequence[str]
    targets: Sequence[str]
    jobs: int


@dataclass(frozen=True)
class Tests:
    arguments: Sequence[str]
    jobs: int
    seconds: int
    junit: Path
    """Where to write the report. It is a file of the workspace."""
