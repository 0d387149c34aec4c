"""What a kit's programs know of the user's options."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from ...toolchain.toolchain import Choices

_FILE = "settings.json"


class Settings(NamedTuple):
    choices: Choices
    with_dropin: bool
    architecture: str
    prefixes: list[str]
    borrowed: str
    llvm_folder: str

    def write(self, kit: Path) -> None:
        (kit / _FILE).write_text(json.dumps(self._asdict(), default=vars))


def read(kit: Path) -> Settings:
    stored = json.loads((kit / _FILE).read_bytes())
    return Settings(**{**stored, "choices": Choices(**stored["choices"])})
