"""Windows finds Windows.h and windows.h alike. An overlay has clang and lld-link do the same."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path

from . import cache


def provide(folders: Sequence[Path], pattern: str) -> Path:
    """The overlay of the files in these folders that match."""
    roots = [
        {
            "name": str(folder),
            "type": "directory",
            "contents": [
                {"name": path.name, "type": "file", "external-contents": str(path)}
                for path in sorted(folder.glob(pattern))
            ],
        }
        for folder in folders
    ]
    text = json.dumps({"version": 0, "case-sensitive": False, "roots": roots}, ensure_ascii=False)

    def make(folder: Path) -> None:
        (folder / "overlay.yaml").write_bytes(os.fsencode(text))

    return cache.provide(f"overlay-{cache.digest(text)}", make) / "overlay.yaml"
