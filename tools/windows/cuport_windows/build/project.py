"""Finds a project's build file, and the folder that holds everything that its build reads."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..messages import Failure, say

CMAKE_LISTS = "CMakeLists.txt"
# GNU make tries them in this order.
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_PYTHON_FILES = ("setup.py", "pyproject.toml")
_MAKEFILE = re.compile(
    r"(GNUm|[Mm])akefile([._-].*)?|[Mm]ake\.(inc|config|defs|rules|sys)|.*\.(mk|mak|make)"
)
_HEADER = re.compile(r".*\.(cuh|h|hh|hpp|hxx|inl|inc)")
_CODE = re.compile(rf".*\.(c|cc|cpp|cxx|c\+\+|C|cu)|{_HEADER.pattern}")
_UPWARDS = re.compile(rb"(?<![.\w])\.\.(?![.\w])(?:/[\w.+-]+)*")
_INCLUDED_FROM_ABOVE = re.compile(rb'#\s*include\s*"(\.\./[^"\0]+)"')


def is_makefile(name: str) -> bool:
    return _MAKEFILE.fullmatch(name) is not None


def is_header(name: str) -> bool:
    return _HEADER.fullmatch(name) is not None


def is_code(name: str) -> bool:
    return _CODE.fullmatch(name) is not None


@dataclass(frozen=True)
class Project:
    build_file: Path
    root: Path
    """The folder that is copied: the build file's, or one above it."""

    @property
    def uses_cmake(self) -> bool:
        return self.build_file.name == CMAKE_LISTS


def _build_files_in(folder: Path) -> list[Path]:
    return [folder / name for name in (CMAKE_LISTS, *_MAKEFILES) if (folder / name).is_file()]


def _no_build_file(given: Path) -> Failure:
    if given.name in _PYTHON_FILES or any((given / name).is_file() for name in _PYTHON_FILES):
        return Failure(
            f"{given} is built by Python, and this command runs only CMake and Make. "
            "`cuport verify` compiles a Python extension for Windows."
        )
    if not given.is_dir():
        return Failure(f"{given} is not a build file. Name a folder, {CMAKE_LISTS} or a Makefile.")
    below = [str(each) for child in sorted(given.iterdir()) for each in _build_files_in(child)]
    advice = "`cuport windows nvcc` and `cuport windows cl` build single files."
    return Failure(
        f"{given} has no {CMAKE_LISTS} and no Makefile. "
        + (f"Name one of these: {', '.join(below[:5])}" if below else advice)
    )


def _build_file(given: Path) -> Path:
    if not given.exists():
        raise Failure(f"{given} does not exist")
    if given.is_file() and (given.name == CMAKE_LISTS or is_makefile(given.name)):
        return given
    found = _build_files_in(given)
    if not found:
        raise _no_build_file(given)
    if len(found) > 1:
        say(f"using {found[0]}; to use {found[1]}, give that as the path")
    return found[0]


def _may_be_copied(folder: Path) -> bool:
    """These hold far more than one project."""
    shared = (Path.home(), Path(tempfile.gettempdir()), Path("/tmp"))
    return not any(each.resolve().is_relative_to(folder) for each in shared)


def _paths_above(top: Path) -> Iterator[Path]:
    """What the build files and the #include lines in `top` name with `..`."""
    for folder, children, files in os.walk(top):
        is_a_build = "CMakeCache.txt" in files and CMAKE_LISTS not in files
        children[:] = [name for name in children if name[0] != "." and not is_a_build]
        for name in [] if is_a_build else files:
            is_script = name == CMAKE_LISTS or is_makefile(name)
            path = Path(folder, name)
            if (is_script or is_code(name)) and path.is_file() and os.access(path, os.R_OK):
                text = path.read_bytes()
                if is_script:
                    # A comment names nothing, and `cd ..` only comes back from a folder below.
                    text = re.sub(rb"#.*|\bcd\s+\.\.(?!/)", b"", text)
                for named in (_UPWARDS if is_script else _INCLUDED_FROM_ABOVE).findall(text):
                    yield Path(os.path.normpath(Path(folder, os.fsdecode(named))))


def _root_of(folder: Path) -> Path:
    """The top of the repository; outside one, as high as the project's own files point."""
    for each in filter(_may_be_copied, (folder, *folder.parents)):
        if (each / ".git").exists():
            return each
    named = (path for path in _paths_above(folder) if os.path.exists(path))
    tops = (Path(os.path.commonpath([folder, path])) for path in named)
    return min([folder, *filter(_may_be_copied, tops)], key=lambda top: len(top.parts))


def find(given: Path, given_root: Path | None) -> Project:
    build_file = _build_file(given)
    folder = build_file.parent.resolve()
    if given_root and not folder.is_relative_to(given_root.resolve()):
        raise Failure(f"--root: {given_root} does not hold {build_file}")
    root = given_root.resolve() if given_root else _root_of(folder)
    return Project(folder / build_file.name, root)
