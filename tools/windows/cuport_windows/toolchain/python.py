"""Python for Windows, from conda-forge."""

from __future__ import annotations

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..messages import Failure
from ..runtime import redistributables
from . import cache, downloads

# Where nobody names a version, the first of these that the project and its PyTorch allow is taken.
PREFERRED_VERSIONS = ("3.12", "3.13", "3.14", "3.11", "3.10", "3.9")
# python.org's installer puts these beside python.exe too, so a wheel need not carry them.
RUNTIME_DLLS = ("vcruntime140.dll", "vcruntime140_1.dll")

_OLDEST_MINOR = 9
# Wine's session has the first four already, and nothing here has a window.
_UNWANTED = re.compile(r"(ucrt|vc|vc14_runtime|vcomp14|tk)-\d")
# Under Wine 8, this module stops the `platform` module, which does without it if it is absent.
_FAILS_UNDER_WINE = "DLLs/_wmi.pyd"


@dataclass(frozen=True)
class Python:
    folder: Path
    version: str

    @property
    def include_folder(self) -> Path:
        return self.folder / "include"


def check_version(given: str) -> None:
    found = re.fullmatch(r"3\.(\d\d?)", given)
    if not found or int(found[1]) < _OLDEST_MINOR:
        raise Failure(
            f"--python={given} is not a version of Python from 3.{_OLDEST_MINOR} on; "
            f"give one such as {PREFERRED_VERSIONS[0]}"
        )


def default_library_folders() -> list[Path]:
    """pyconfig.h names its library. This is empty until a source has included Python's headers."""
    return list(cache.root().glob(f"windows-python-{PREFERRED_VERSIONS[0]}/libs"))


def provide(version: str) -> Python:
    def make(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as name:
            scratch = Path(name)
            solution = downloads.conda_solution(f"python {version}.*", scratch)
            wanted = {each: solution[each] for each in solution if not _UNWANTED.match(each)}
            downloads.conda_packages(wanted, scratch)
            (own,) = (scratch / each for each in wanted if each.startswith(f"python-{version}."))
            for each in (*own.glob("*.exe"), *own.glob("*.dll")):
                each.rename(folder / each.name)
            for part in ("DLLs", "Lib", "include", "libs"):
                (own / part).rename(folder / part)
            # conda finds these on the PATH. Here they lie beside the files that import them.
            for dll in scratch.glob("*/Library/bin/*.dll"):
                dll.replace(folder / ("" if dll.name == "zlib.dll" else "DLLs") / dll.name)
        for dll_name in RUNTIME_DLLS:
            shutil.copyfile(redistributables.provide() / dll_name, folder / dll_name)
        (folder / _FAILS_UNDER_WINE).unlink(missing_ok=True)

    check_version(version)
    return Python(cache.provide(f"windows-python-{version}", make), version)
