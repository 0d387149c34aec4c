"""Builds the launcher and the watcher, whose sources are in watch/."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ..runtime import import_libraries, own_code
from ..toolchain import cache, programs

LAUNCHER, WATCHER = "launcher.exe", "watcher.dll"

_SOURCES = own_code.SOURCES / "watch"


def _make(folder: Path) -> None:
    windows, c = import_libraries.of_windows(), import_libraries.of_redistributables()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for name, kind in ((LAUNCHER, "-subsystem:console"), (WATCHER, "-dll")):
            objects = own_code.compile_all([_SOURCES / f"{Path(name).stem}.cpp"], Path(scratch))
            programs.run(
                [programs.find().llvm("lld-link"), kind, "-nodefaultlib", "-entry:start",
                 f"-out:{folder / name}", *objects, c / "cuport_c.lib", windows / "kernel32.lib",
                 windows / "ntdll.lib"],
                f"linking {name}",
            )  # fmt: skip


def provide() -> Path:
    return cache.provide(f"watch-{own_code.digest(_SOURCES)}", _make)
