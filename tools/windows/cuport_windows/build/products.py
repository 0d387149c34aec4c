"""Finds what a build has made, and the DLLs that have to go with it."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from .. import disk
from ..link import pe
from ..toolchain import wine
from ..toolchain.toolchain import Toolchain
from .binaries import Kind, kind_of
from .dependencies import HOW_TO_SUPPLY
from .file_kinds import CMAKE_LISTS
from .steps import StepFailed
from .tools import windows
from .workspace import Workspace

# Programs that use the driver API load these.
_DEVICE_CODE = (".ptx", ".cubin", ".fatbin", ".optixir")
# The start of an import library names the file that it imports from.
_IMPORT_HEADER_BYTES = 1 << 16
_IMAGES = (Kind.PROGRAM, Kind.DLL)
# The first are parts of Windows, and the others come with NVIDIA's driver.
_ALWAYS_THERE = re.compile(r"(api|ext)-ms-.*|(nvcuda|nvml|nvcuvid|nvapi64|nvencodeapi64)\.dll")


def _made_by_the_build(workspace: Workspace, untouched: Collection[str]) -> Iterator[Path]:
    for folder, children, files in os.walk(workspace.work):
        children[:] = sorted(set(children) - {"CMakeFiles", ".git"})
        for path in (f"{folder}/{name}" for name in sorted(files)):
            if path not in untouched and not os.path.islink(path) and os.path.isfile(path):
                yield Path(path)


def _imports_from_a_program(library: Path) -> bool:
    with library.open("rb") as file:
        start = file.read(_IMPORT_HEADER_BYTES)
    return b"__IMPORT_DESCRIPTOR_" in start and b".exe\0" in start


def _windows_name(path: Path, kind: Kind) -> str:
    """Empty for a file that users have no use for."""
    if kind is Kind.LIBRARY and path.suffix == ".a":
        stem = path.stem.removeprefix("lib")
        return f"{path.stem if path.with_name(f'{stem}.lib').exists() else stem}.lib"
    if kind is Kind.LIBRARY and _imports_from_a_program(path):
        return ""
    # Any other library is an import library that stands in for a .so.
    is_wanted = kind in _IMAGES or path.suffix in (".lib", *_DEVICE_CODE)
    return path.name if is_wanted else ""


def find(workspace: Workspace, untouched: Collection[str]) -> dict[str, Path]:
    """By their paths in the output folder. Only files of the same name keep their folders."""
    kinds = {path: kind_of(path) for path in _made_by_the_build(workspace, untouched)}
    names = {path: name for path, kind in kinds.items() if (name := _windows_name(path, kind))}
    linuxs = [path for path, kind in kinds.items() if kind is Kind.LINUX]
    # A CMake project may build a generator for this machine on purpose.
    if linuxs and not (workspace.origin.name == CMAKE_LISTS and names):
        shown = workspace.in_project(linuxs[0])
        raise StepFailed(
            f"the build made {shown} for Linux, with a compiler that cuport did not replace. "
            "Have it take the compilers that the PATH and CMake offer."
        )
    counts = Counter(name.lower() for name in names.values())
    products = {}
    for path, name in names.items():
        top = next(filter(path.is_relative_to, (workspace.copy, workspace.build, workspace.work)))
        place = Path(name) if counts[name.lower()] == 1 else path.with_name(name).relative_to(top)
        products[str(place)] = path
        if kinds[path] in _IMAGES and path.with_suffix(".pdb") in kinds:
            products[str(place.with_suffix(".pdb"))] = path.with_suffix(".pdb")
    return products


def require_objects(workspace: Workspace) -> None:
    """A default target that only prints its help has not built the project."""
    objects = (path for end in ("o", "obj") for path in workspace.work.rglob(f"*.{end}"))
    if all("CompilerId" in str(path) for path in objects):
        raise StepFailed("the build compiled nothing for Windows; --target names what to build")


def is_always_there(dll: str) -> bool:
    return _ALWAYS_THERE.fullmatch(dll) is not None


def shipped_for(dll: str, folders: Sequence[Path], toolchain: Toolchain) -> list[Path]:
    """The file of this name, and those that it loads as it runs; empty if there is none."""
    file = disk.find(dll, folders) or toolchain.redistributable(dll)
    if not file:
        return []
    return [file, *(file.parent.glob("nvrtc-builtins*.dll") if "nvrtc" in dll else ())]


def with_dlls(
    products: dict[str, Path], workspace: Workspace, toolchain: Toolchain, prefixes: Sequence[Path]
) -> dict[str, Path]:
    """Puts beside each program and DLL the DLLs that it needs, and those that they need."""
    folders = [workspace.work / windows.DLLS, *(prefix / "bin" for prefix in prefixes)]
    files = dict(products)
    present = {place.lower() for place in files}
    waiting = [place for place, path in files.items() if kind_of(path) in _IMAGES]
    while waiting:
        user = Path(waiting.pop())
        for name in map(str.lower, pe.imports(files[str(user)])):
            if str(user.with_name(name)).lower() in present or is_always_there(name):
                continue
            shipped = shipped_for(name, [files[str(user)].parent, *folders], toolchain)
            places = {str(user.with_name(dll.name)): dll.resolve() for dll in shipped}
            files.update(places)
            waiting += places
            if not shipped and not (wine.system_folder() / name).exists():
                raise StepFailed(
                    f"{user} needs the DLL {name}, which was not found. {HOW_TO_SUPPLY}"
                )
            present.add(str(user.with_name(name)).lower())
    return files
