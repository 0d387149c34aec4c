"""What a kit's programs know of the user's options."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

_FILE = "settings.json"


class Settings(NamedTuple):
    choices: list[str]
    """The toolchain's options, as `cuport windows` takes them."""
    takes_gccs_options: bool
    with_dropin: bool
    architecture: str
    prefixes: list[str]
    borrowed: str
    llvm_folder: str

    def write(self, kit: Path) -> None:
        (kit / _FILE).write_text(json.dumps(self))


def read(kit: Path) -> Settings:
    return Settings(*json.loads((kit / _FILE).read_bytes()))
