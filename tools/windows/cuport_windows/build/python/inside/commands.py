"""Adjusts the commands that a build starts through `subprocess`."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path
from typing import Any

from .job import JOB

_TAKES_A_NAME = ("-G", "-A", "-T")
_FOR_VISUAL_STUDIO = re.compile(r"-G ?Visual Studio.*|-[AT].+|-DCMAKE_GENERATOR_[PT].*")
_FOR_MSBUILD = re.compile(r"[-/](m|maxcpucount|nologo)(:.*)?|[-/](p|property|v|verbosity):.*", re.I)
_TARGETS = {"ALL_BUILD": "all", "INSTALL": "install"}


def _configuring_for_ninja(given: list[str]) -> list[str]:
    """Visual Studio's generators need MSBuild. This one has the same folders for its products."""
    rest = iter(given)
    words = [word + next(rest, "") if word in _TAKES_A_NAME else word for word in rest]
    kept = ["-GNinja" if word.startswith("-GNMake") else word for word in words]
    kept = [word for word in kept if not _FOR_VISUAL_STUDIO.fullmatch(word)]
    has_generator = any(word.startswith("-G") for word in kept)
    return kept if has_generator or kept == words else [*kept, "-GNinja Multi-Config"]


def _building_with_ninja(given: list[str]) -> list[str]:
    end = given.index("--") if "--" in given else len(given)
    named = zip(["", *given], given[:end])
    own = [word if before == "--build" else _TARGETS.get(word, word) for before, word in named]
    for_ninja = [word for word in given[end + 1 :] if not _FOR_MSBUILD.fullmatch(word)]
    return [*own, "--", *for_ninja, *["-k0"] * JOB["goes_on"]]


def _adjusted(command: Any) -> Any:
    if not isinstance(command, (list, tuple)) or not command:
        return command
    first, *words = map(os.fsdecode, command)
    program = Path(first).stem.lower()
    if program == "ninja" and JOB["goes_on"] and {"--version", "-t"}.isdisjoint(words):
        return [*command, "-k0"]
    if program == "cmake" and words[:1] == ["--build"]:
        return [first, *_building_with_ninja(words)]
    if program == "cmake" and {"-E", "-P", "--install"}.isdisjoint(words):
        return [first, *_configuring_for_ninja(words)]
    return command


def adjust() -> None:
    popen: Any = subprocess.Popen
    start = popen.__init__

    def start_adjusted(self: Any, args: Any, *more: Any, **named: Any) -> None:
        try:
            start(self, _adjusted(args), *more, **named)
        except FileNotFoundError as error:
            # On Windows, Python does not say which program it missed.
            words = args if isinstance(args, (list, tuple)) else os.fsdecode(args).split()
            error.filename = error.filename or os.fsdecode(words[0])
            raise

    popen.__init__ = start_adjusted
