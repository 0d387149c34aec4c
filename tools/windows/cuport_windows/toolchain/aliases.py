"""Gives nvcc.exe a plain name for each path that it would misread.

It reads its arguments in an 8-bit code page, splits lists at commas, and runs its tools through
cmd.exe, to which % and & mean something.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

_PLAIN = re.compile(r"[\w /.+=@:-]*", re.ASCII)
_JOINED_TO_A_PATH = re.compile(
    r"(-I=?|(?:-isystem|-include|-odir|-optf|-o|-MF|--[a-z-]+(?:-path|-include|-dir|-directory|-file"
    r"|-output))=)(.+)",
    re.DOTALL,
)
_NAMES_AN_OUTPUT = ("-o", "--output-file", "-MF", "--dependency-output")


def is_plain(path: str | Path) -> bool:
    return _PLAIN.fullmatch(str(path)) is not None


class Aliases:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.paths: dict[str, str] = {}
        """The real path of each alias."""
        self._outputs: dict[Path, Path] = {}

    def _new(self, real: str | Path) -> Path:
        suffix = Path(real).suffix if is_plain(Path(real).suffix) else ""
        alias = self._scratch / f"{self._scratch.name}-{len(self.paths):05}{suffix}"
        self.paths[str(alias)] = str(real)
        return alias

    def of(self, path: str | Path, folder: Path = Path()) -> str:
        if is_plain(path) or not os.path.exists(folder / path):
            return str(path)
        alias = self._new(path)
        alias.symlink_to(folder / path)
        return str(alias)

    def _of_output(self, path: str, folder: Path) -> str:
        if is_plain(path):
            return path
        alias = self._new(path)
        self._outputs[alias] = folder / path
        return str(alias)

    def in_words(self, words: Sequence[str], folder: Path) -> Iterator[str]:
        for before, word in zip(["", *words], words):
            joined = _JOINED_TO_A_PATH.fullmatch(word)
            option, path = joined.groups() if joined else ("", word)
            is_output = (option.rstrip("=") or before) in _NAMES_AN_OUTPUT
            yield option + (self._of_output if is_output else self.of)(path, folder)

    def move_outputs(self, folder: Path) -> None:
        """Those that nvcc.exe was told to write, and those that it named after a source."""
        for alias, real in self.paths.items():
            for written in folder.glob(f"{Path(alias).stem}.*"):
                name = written.name.replace(Path(alias).stem, Path(real).stem)
                self._outputs[written] = folder / name
        for written, real_path in self._outputs.items():
            if written.exists():
                shutil.move(written, real_path)

    def undone_in(self, text: bytes, for_make: bool = False) -> bytes:
        for alias, path in self.paths.items():
            real = re.sub(r"([ #])", r"\\\1", path).replace("$", "$$") if for_make else path
            text = text.replace(os.fsencode(alias), os.fsencode(real))
            text = text.replace(os.fsencode(Path(alias).name), os.fsencode(Path(real).name))
        return text
