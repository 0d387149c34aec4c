"""What CMake, make, Python's back ends and a list of compiles have in common."""

from __future__ import annotations

import abc
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..toolchain.toolchain import Toolchain
from . import products
from .mirror import Changes, Mirror
from .request import Request
from .steps import Steps
from .workspace import Workspace


@dataclass
class Remarks:
    """What a build has to say, apart from its compilers' and linkers' output.

    The judge keeps one of each that is repeated.
    """

    notes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    gaps: list[dict[str, Any]] = field(default_factory=list)
    """What could not be built, which leaves the run without a verdict."""
    problems: list[dict[str, Any]] = field(default_factory=list)
    """Each has a rule, a file, a line, a message and details."""
    torch: dict[str, str] = field(default_factory=dict)
    """The result's `torch` and `torch_exports`, if the build has chosen its own PyTorch."""

    def add_gap(self, kind: str, file: str | Path, message: str) -> None:
        self.gaps.append({"kind": kind, "file": str(file), "message": message})


@dataclass(frozen=True)
class Run:
    request: Request
    toolchain: Toolchain
    kit: Path
    workspace: Workspace
    mirror: Mirror
    steps: Steps
    remarks: Remarks


class System(abc.ABC):
    """Its methods raise StepFailed where the project is at fault, and Failure otherwise."""

    is_incremental = True
    """Whether it finds out by itself, and quickly, what is up to date.

    Any other starts from scratch after any change, also of the environment. While nothing has
    changed, `build` is not called again, and the last remarks and failure stand.
    """

    def __init__(self, run: Run) -> None:
        self.run = run

    def survives(self, changes: Changes) -> bool:
        """Whether the last build can go on after changes that do not concern every system."""
        return self.is_incremental or not changes

    @abc.abstractmethod
    def build(self) -> None:
        """For `verify`, it goes on after an error as far as it can."""

    def products(self) -> dict[str, Path]:
        """The source of each file of the output folder. `verify` asks too, for its checks."""
        run = self.run
        made = products.find(run.workspace, run.mirror.untouched_files())
        prefixes = [Path(each) for each in run.request.prefixes]
        return products.with_dlls(made, run.workspace, run.toolchain, prefixes)

    def test(self) -> None:
        """It writes JUnit XML to the workspace's `report`."""
        raise NotImplementedError
