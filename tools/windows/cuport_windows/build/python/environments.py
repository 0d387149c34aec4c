"""Virtual environments of Windows's Python. Their packages are links to the unpacked wheels."""

from __future__ import annotations

import configparser
import io
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...toolchain import cache, python, python_packages, pytorch, wine
from ...toolchain.python_packages import SITE

_INSIDE = Path(__file__).with_name("inside")
_USUAL_TOOLS = """
    cmake nanobind ninja numpy packaging pybind11 pytest scikit-build-core setuptools wheel"""
_MAIN = "Scripts/cuport-inside.py"


@dataclass(frozen=True)
class Environment:
    folder: Path
    python: python.Python
    wheels: list[Path]

    @property
    def interpreter(self) -> Path:
        return self.folder / "Scripts/python.exe"

    @property
    def command(self) -> list[str]:
        """It runs inside/, which does what the job's file says."""
        return [wine.windows_path(self.interpreter), wine.windows_path(self.folder / _MAIN)]

    @property
    def program_folders(self) -> list[Path]:
        """cmake.exe comes before its launcher, which would start Python at each call."""
        return [self.folder / SITE / "cmake/data/bin", self.folder / "Scripts"]

    @property
    def torch(self) -> pytorch.PyTorch | None:
        has_torch = python_packages.version_of("torch", self.wheels)
        return pytorch.among(self.wheels) if has_torch else None


def _link_into(folder: Path, sources: Sequence[Path]) -> None:
    """A folder that several wheels add to, such as a namespace package, is made of links too."""
    by_name: dict[str, list[Path]] = {}
    for each in (child for source in sources for child in source.iterdir()):
        by_name.setdefault(each.name, []).append(each)
    for name, found in by_name.items():
        if (folder / name).is_dir() or (len(found) > 1 and all(map(Path.is_dir, found))):
            (folder / name).mkdir(exist_ok=True)
            _link_into(folder / name, found)
        elif not (folder / name).exists():
            (folder / name).symlink_to(found[0])


def _commands_in(site: Path) -> Iterator[tuple[str, str]]:
    for file in site.glob("*.dist-info/entry_points.txt"):
        points = configparser.ConfigParser(delimiters=["="], interpolation=None, strict=False)
        points.read_string(file.read_text(encoding="utf-8", errors="replace"))
        yield from points["console_scripts"].items() if "console_scripts" in points else ()


def write_launchers(top: Path, interpreter: Path) -> None:
    """As pip does for the packages in `top`: a program, a #! line and a zipped script in one."""
    (top / "Scripts").mkdir(exist_ok=True)
    start = python_packages.launcher() + f'#!"{wine.windows_path(interpreter)}"\n'.encode()
    for name, target in _commands_in(top / SITE):
        module, _, function = (each.strip() for each in target.partition("[")[0].partition(":"))
        script = io.BytesIO()
        with zipfile.ZipFile(script, "w") as archive:
            first = function.partition(".")[0]
            code = f"import sys\nfrom {module} import {first}\nsys.exit({function}())\n"
            archive.writestr("__main__.py", code)
        program = top / "Scripts" / f"{Path(name).name}.exe"
        if not program.exists():
            program.write_bytes(start + script.getvalue())


def prepare() -> None:
    """Downloads what most projects need, so that they can be built with no network."""
    provide(python.PREFERRED_VERSIONS[0], _USUAL_TOOLS.split(), "")


def provide(version: str, requirements: Sequence[str], torch: str) -> Environment:
    base = python.provide(version)
    wheels = python_packages.resolve(version, requirements, torch)
    own = [Path(__file__), *sorted(_INSIDE.glob("*.py"))]
    name = cache.digest(str(base.folder), *map(str, wheels), *(each.read_bytes() for each in own))
    environment = Environment(cache.root() / f"environment-{name}", base, wheels)

    def make(folder: Path) -> None:
        for part in ("Scripts", f"{SITE}/cuport_inside"):
            (folder / part).mkdir(parents=True)
        (folder / "pyvenv.cfg").write_text(f"home = {wine.windows_path(base.folder)}\n", "utf-8")
        for each in (*base.folder.glob("*.exe"), *base.folder.glob("*.dll")):
            (folder / "Scripts" / each.name).symlink_to(each)
        for each in own[1:]:
            shutil.copyfile(each, folder / SITE / "cuport_inside" / each.name)
        (folder / SITE / "cuport-inside.pth").write_text("import cuport_inside.start\n")
        (folder / _MAIN).write_text("from cuport_inside.main import main\n\nmain()\n")
        _link_into(folder, wheels)
        write_launchers(folder, environment.interpreter)

    cache.provide(environment.folder.name, make)
    return environment
