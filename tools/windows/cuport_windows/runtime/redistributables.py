"""Microsoft's redistributable DLLs and LLVM's OpenMP runtime, from conda-forge."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from ..toolchain import cache, downloads

_PACKAGES = {
    "ucrt-10.0.26100.0-h57928b3_0": (
        "3005729dce6f3d3f5ec91dfc49fc75a0095f9cd23bab49efb899657297ac91a5"
    ),
    "vc14_runtime-14.51.36247-habf1de7_41": (
        "4e4cb599cdc41bf2109d1464c127b5bcbddf548ce3e322e612afb691338b48f8"
    ),
    "llvm-openmp-22.1.5-h4fa8253_1": (
        "7179e0266125c3333a097b399d0383734ee6c55fbadf332b447237a596e9698f"
    ),
}
# The C runtime is a part of Windows 10 and later, which ignores a copy beside the program.
_PART_OF_WINDOWS = ("ucrtbase.dll", "api-ms-win-")


def provide() -> Path:
    """A folder of DLLs, each named in lower case."""

    def make(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as unpacked:
            downloads.conda_packages(_PACKAGES, Path(unpacked))
            for dll in Path(unpacked).glob("*/Library/bin/*.dll"):
                shutil.copyfile(dll, folder / dll.name.lower())

    return cache.provide(f"redistributables-{cache.digest(*_PACKAGES.values())}", make)


def to_ship(name: str) -> Path | None:
    path = provide() / name.lower()
    return path if path.is_file() and not path.name.startswith(_PART_OF_WINDOWS) else None


def for_wine() -> list[Path]:
    """Those that take the place of Wine's own. Wine sends the api-ms-win names to ucrtbase.dll."""
    return [each for each in provide().iterdir() if not each.name.startswith("api-ms-win-")]
