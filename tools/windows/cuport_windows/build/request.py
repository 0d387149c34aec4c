"""What the program `cuport` asks for: one project, to be verified, built or tested.

tools/src/projects writes it as JSON, with absolute paths. docs/architecture.md has a diagram.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict


class Compile(TypedDict):
    tool: str
    """It is "cl" or "nvcc"."""
    folder: str
    source: str
    words: list[str]
    """The options, without the source and the output."""


@dataclass(frozen=True)
class Request:
    command: str
    """It is "verify", "build" or "test"."""
    program: str
    """The kit's stand-ins for Linux's compilers are this program."""
    result: str
    vendored: str
    """For a Python project, a folder with what `cuport vendor` writes. It lasts for this run."""

    system: str
    """It is "cmake", "make", "python", or "list" where `compiles` says what to compile."""
    build_file: str
    root: str
    """The folder that is copied. The sources of a list are compiled where they are."""
    uncopied: list[str]
    compiles: list[Compile]
    chosen: list[str]
    """If there are any, the project's sources outside these paths need not be compiled."""
    excluded: list[str]
    """`verify` goes on without a source in these paths that does not compile."""

    msvc: str
    cuda: str
    headers: list[str]
    prefixes: list[str]
    dropin: bool
    arch: str
    torch: list[str]
    python: list[str]
    torch_cuda: str
    no_cuda: bool

    options: list[str]
    """These go to CMake, to make or to Python's build back end."""
    targets: list[str]
    for_preprocessor: list[str]
    for_cl: list[str]
    for_nvcc: list[str]
    standard: str
    clean: bool
    jobs: int
    timeout: int

    test_jobs: int
    test_timeout: int
    test_arguments: list[str]
    junit: str
    output: str
    log: str
    """The stream that gets the build's output: "stdout", "stderr" or "none"."""

    @property
    def only_verifies(self) -> bool:
        return self.command == "verify"

    @property
    def is_copied(self) -> bool:
        return self.system != "list"


def read(path: str) -> Request:
    return Request(**json.loads(Path(path).read_bytes()))
