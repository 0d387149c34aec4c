"""Finds the build that each path belongs to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...build import options
from ...messages import Failure
from ...toolchain.toolchain import Toolchain
from ..plan import CUDA_SUFFIXES, SOURCE_SUFFIXES, Plan, Unit
from ..report import shown
from . import cmake_project, database, setup_script

_BUILD_FILES = (database.NAME, cmake_project.NAME, setup_script.NAME)
# A folder with one of these holds a build's output or an environment, and not the project's code.
_NOT_THE_PROJECTS = ("CMakeCache.txt", "pyvenv.cfg", "conda-meta")
_INCLUDED = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
_MAIN = rb"\bint\s+main\s*\("


def _has(path: Path, pattern: bytes) -> bool:
    return path.is_file() and re.search(pattern, path.read_bytes(), re.IGNORECASE) is not None


def _build_file_in(folder: Path) -> Path | None:
    for each in (folder / database.NAME, folder / "build" / database.NAME):
        if each.is_file():
            return each
    script, lists = folder / setup_script.NAME, folder / cmake_project.NAME
    # Beside a PyTorch extension, CMakeLists.txt is for C++ users and needs PyTorch installed.
    if _has(script, rb"cpp_extension"):
        return script
    if _has(lists, rb"\bproject\s*\("):
        return lists
    return script if _has(script, rb"ext_modules") else None


def _walk(top: Path) -> Iterator[tuple[Path, list[str], list[Path]]]:
    """Each folder, its children (which the caller may clear), and its sources."""
    for folder, children, files in os.walk(top):
        if Path(folder) != top and not set(_NOT_THE_PROJECTS).isdisjoint([*children, *files]):
            children.clear()
            continue
        children[:] = sorted(name for name in children if not name.startswith("."))
        sources = [Path(folder, name) for name in sorted(files) if name.endswith(SOURCE_SUFFIXES)]
        yield Path(folder), children, [each for each in sources if each.is_file()]


def _sources_in(path: Path) -> list[Path]:
    return [path] if path.is_file() else [each for *_, sources in _walk(path) for each in sources]


def _loose_plan(root: Path, sources: Sequence[Path], named: Sequence[Path]) -> Plan:
    """A source that another includes is compiled only there, unless it is named or has `main`."""
    included = {
        os.path.normpath(folder / os.fsdecode(name))
        for source in sources
        for name in _INCLUDED.findall(source.read_bytes())
        for folder in (source.parent, root)
    }
    folders = [f"-I{each}" for each in (root, root / "include") if each.is_dir()]
    plan = Plan(root)
    for source in sources:
        if str(source) in included and source not in named and not _has(source, _MAIN):
            plan.other_sources.append(source)
        elif source.suffix in CUDA_SUFFIXES:
            words = options.joined_for_nvcc(["-std=c++17", *folders], options.USUAL_ON_WINDOWS)
            plan.units.append(Unit(source, root, True, tuple(words)))
        else:
            words = ["/std:c++17", *folders, *options.USUAL_ON_WINDOWS]
            plan.units.append(Unit(source, root, False, tuple(words)))
    return plan


@dataclass(frozen=True)
class Discovery:
    toolchain: Toolchain
    reads_build_files: bool
    chosen_database: Path | None
    cmake_options: Sequence[str]

    def plans(self, paths: Sequence[Path]) -> list[Plan]:
        wanted: dict[Path, list[Path]] = {}
        loose: list[Path] = []
        for path in paths:
            self._sort(path, wanted, loose)
        plans = []
        for build_file, parts in wanted.items():
            plan = self._narrowed(self._read(build_file), parts)
            # A source that the user named is compiled, whether or not the build has it.
            loose += [each for each in plan.other_sources if each in paths]
            plan.other_sources = [each for each in plan.other_sources if each not in paths]
            if not plan.units and build_file.name == setup_script.NAME:
                plan.notes.append(f"On Windows, {shown(build_file)} compiles none of these files.")
            plans.append(plan)
        if loose:
            folders = [path if path.is_dir() else path.parent for path in paths]
            root = Path(os.path.commonpath(folders))
            plans.append(_loose_plan(root, list(dict.fromkeys(loose)), paths))
        return plans

    def _sort(self, path: Path, wanted: dict[Path, list[Path]], loose: list[Path]) -> None:
        """Files `path` under the build file that covers it, or its sources under `loose`."""
        if path.name in _BUILD_FILES:
            everything = Path("/") if path.name == database.NAME else path.parent
            wanted.setdefault(path, []).append(everything)
        elif path.is_file() and path.suffix not in SOURCE_SUFFIXES:
            raise Failure(
                f"{shown(path)} is not a source or a build file. Name a folder, a file that ends "
                f"in {', '.join(SOURCE_SUFFIXES)}, or one of {', '.join(_BUILD_FILES)}."
            )
        elif build_file := self._covering(path):
            wanted.setdefault(build_file, []).append(path)
        elif path.is_file():
            loose.append(path)
        else:
            for folder, children, sources in _walk(path):
                if self.reads_build_files and (build_file := _build_file_in(folder)):
                    wanted.setdefault(build_file, []).append(folder)
                    children.clear()
                else:
                    loose += sources

    def _covering(self, path: Path) -> Path | None:
        """Looks from the path upwards, and no higher than the current folder."""
        if self.chosen_database or not self.reads_build_files:
            return self.chosen_database
        above = [each for each in path.parents if each.is_relative_to(Path.cwd())]
        folders = [path, *above] if path.is_dir() else above
        return next(filter(None, map(_build_file_in, folders)), None)

    def _read(self, build_file: Path) -> Plan:
        if build_file.name == cmake_project.NAME:
            return cmake_project.read(build_file, self.toolchain, self.cmake_options)
        if build_file.name == setup_script.NAME:
            return setup_script.read(build_file, self.toolchain)
        return database.read(build_file, build_file.parent)

    @staticmethod
    def _narrowed(plan: Plan, parts: Sequence[Path]) -> Plan:
        def is_wanted(path: Path) -> bool:
            return any(path.resolve().is_relative_to(part) for part in parts)

        plan.units = [unit for unit in plan.units if is_wanted(unit.source)]
        plan.gaps = [gap for gap in plan.gaps if is_wanted(Path(gap.place.path))]
        built = {unit.source.resolve() for unit in plan.units}
        asked_for = (each for part in parts if part != Path("/") for each in _sources_in(part))
        plan.other_sources = [each for each in asked_for if each.resolve() not in built]
        return plan
