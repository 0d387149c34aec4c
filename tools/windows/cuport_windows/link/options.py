"""Reads link.exe's and lib.exe's command line, as far as cuport must know it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..cl.command_lines import linux_path, with_response_files_read

_OPTION = re.compile(r"[-/]([\w?-]+)(?::(.*))?", re.DOTALL)
_TAKES_A_PATH = ("out", "libpath", "implib", "def", "pdb", "map", "manifestfile", "wholearchive")


class Options:
    def __init__(self, words: Iterable[str]) -> None:
        self.inputs: list[str] = []
        self.options: list[tuple[str, str | None]] = []
        """Each name is in lower case."""
        for word in with_response_files_read(words, "."):
            option = _OPTION.fullmatch(word)
            if not option or os.path.isfile(word):
                self.inputs.append(linux_path(word))
                continue
            name, value = option[1].lower(), option[2]
            is_path = value is not None and name in _TAKES_A_PATH
            self.options.append((name, linux_path(value) if is_path else value))

    def has(self, name: str) -> bool:
        return any(each == name for each, _ in self.options)

    def values(self, name: str) -> list[str]:
        return [value for each, value in self.options if each == name and value]

    def last(self, name: str) -> str:
        return "".join(self.values(name)[-1:])

    def as_words(self, without: str = "") -> list[str]:
        kept = (each for each in self.options if each[0] != without)
        return [f"-{name}" if value is None else f"-{name}:{value}" for name, value in kept]

    @property
    def output(self) -> Path:
        """link.exe names it after the first input, unless it is told otherwise."""
        suffix = ".dll" if self.has("dll") else ".exe"
        return Path(self.last("out") or Path(self.inputs[0]).stem + suffix)
