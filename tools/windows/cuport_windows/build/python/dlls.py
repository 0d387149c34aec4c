"""Checks what a wheel's binaries import against what a clean Windows will have for them."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ...link import pe
from ...messages import counted
from ...runtime import cuda_libraries, import_libraries
from ...toolchain import cuda, python_packages, wine
from .. import products
from ..system import Run
from .machine import Machine
from .wheel import Wheel

_MOST_NAMES_SHOWN = 5
_OF_PYTORCH = re.compile(r"(c10|torch)(_\w+)?\.dll")
_OF_ONE_PYTHON = re.compile(r"python3\d+\.dll")
# Wine has its own of these. On Windows they come only with Visual Studio or its redistributable.
_NOT_OF_WINDOWS = re.compile(r"(vcomp|msvc[pr]|vcruntime|concrt|vccorlib|atl|mfc)\d\d+.*")
# LLVM's OpenMP runtime aborts if it finds this variable, which PyTorch's copy of it sets. Under
# another name the two run side by side, as PyTorch's and Microsoft's do.
_OPENMPS_MARK = (b"__KMP_REGISTERED_LIB_", b"__KMP_REGISTERED_WHL_")


def _by_name(dlls: Iterable[Path]) -> dict[str, Path]:
    return {each.name.lower(): each for each in dlls}


def _names_of(dll: Path, wanted: Collection[str]) -> set[str]:
    """An import by ordinal has no name to check."""
    return {*pe.exports(dll), *(each for each in wanted if each.startswith("#"))}


def _listed_in(import_library: Path, wanted: Iterable[str]) -> set[str]:
    text = import_library.read_bytes()
    return {each for each in wanted if b"__imp_%b\0" % each.encode() in text}


class Checker:
    def __init__(self, run: Run, machine: Machine, wheel: Wheel) -> None:
        self._run, self._machine, self._wheel = run, machine, wheel
        self._python = machine.environment.python
        self.added: dict[Path, Path] = {}
        """The source of each DLL that has to go into the wheel."""

    @functools.cached_property
    def _of_dependencies(self) -> dict[str, Path]:
        """They are downloaded only if an import is found nowhere else."""
        version = self._python.version
        declared = python_packages.applicable(self._wheel.requirements, version)
        wanted = [each.text for each in declared if each.name != "cuport"]
        wheels = python_packages.resolve(version, wanted, self._machine.torch_version)
        return _by_name(dll for each in wheels for dll in each.rglob("*.[dD][lL][lL]"))

    def _declares_nvidias(self, dll: str) -> bool:
        library = cuda.library_named(dll)
        return library is not None and any(
            each.startswith(cuda.LIBRARIES[library].wheel) for each in self._wheel.requirements
        )

    def _of_windows(self, dll: str, wanted: list[str]) -> set[str] | None:
        """Wine lacks some of Windows's functions, and MinGW's import libraries lack others."""
        wines = wine.system_folder() / dll
        listed = import_libraries.of_windows() / f"{Path(dll).stem}.lib"
        if _NOT_OF_WINDOWS.fullmatch(dll) or not (wines.exists() or listed.exists()):
            return None
        if self._run.toolchain.headers.microsofts_libraries:
            return set(wanted)  # The linker has checked them against the SDK's own lists.
        known = _names_of(wines, wanted) if wines.exists() else set()
        is_enough = known.issuperset(wanted) or not listed.exists()
        return known if is_enough else known | _listed_in(listed, wanted)

    def _always_there(self, dll: str, wanted: list[str]) -> set[str]:
        """The C runtime's and the driver's lists are those that the linker uses."""
        if dll == "nvcuda.dll":
            folder = cuda_libraries.of_compiler(self._run.toolchain.toolkit)
            return _listed_in(folder / "cuda.lib", wanted)
        return set(wanted)

    def _with_pytorch(
        self, dll: str, wanted: list[str], others: Collection[str]
    ) -> set[str] | None:
        """For a binary that imports PyTorch's DLLs, which have loaded their own by then."""
        needs = self._machine.needs
        if not (needs and any(map(_OF_PYTORCH.fullmatch, others))):
            return None
        own = _by_name(needs.torch.folder.glob("lib/*.dll"))
        if dll in own:
            return _names_of(own[dll], wanted)
        if _OF_PYTORCH.fullmatch(dll):
            return set(needs.names_in_cuda_dlls().get(dll, ())) or None
        is_in_cuda_wheel = "torch_cuda.dll" in others and dll in needs.dlls_of_cuda_wheel
        is_loaded = is_in_cuda_wheel or dll == "msvcp140.dll"
        redistributable = self._run.toolchain.redistributable(dll) if is_loaded else None
        return _names_of(redistributable, wanted) if redistributable else None

    def _file_for(self, dll: str, user: Path) -> Path | None:
        """It notes a DLL that has to be added."""
        wheel = self._wheel
        beside = _by_name(each for each in wheel.images if each.parent == user.parent)
        # A program of the wheel runs in a process of its own, without Python's C runtime.
        is_program = not pe.is_dll(self.added.get(user, user))
        pythons = self._python.folder.glob("python*.dll" if is_program else "[pv]*.dll")
        found = {**_by_name(pythons), **beside}.get(dll)
        if found or user.with_name(dll) in self.added:
            return found or self.added[user.with_name(dll)]
        elsewhere = _by_name(wheel.images).get(dll)
        if elsewhere and wheel.mentions("add_dll_directory", Path(dll).stem):
            return elsewhere
        if self._declares_nvidias(dll) and dll in self._of_dependencies:
            return self._of_dependencies[dll]
        folders = [Path(each, "bin") for each in self._run.request.prefixes]
        offered = products.shipped_for(dll, folders, self._run.toolchain)
        self.added.update({user.with_name(each.name.lower()): each for each in offered})
        return offered[0] if offered else None

    def _exports(self, dll: str, user: Path, imported: dict[str, list[str]]) -> set[str] | None:
        """None if no such DLL will be there."""
        wanted = imported[dll]
        if products.is_always_there(dll):
            return self._always_there(dll, wanted)
        if (names := self._with_pytorch(dll, wanted, imported)) is not None:
            return names
        file = self._file_for(dll, user)
        if not file and (names := self._of_windows(dll, wanted)) is not None:
            return names
        file = file or self._of_dependencies.get(dll)
        return _names_of(file, wanted) if file else None

    def _why_absent(self, dll: str) -> str:
        if elsewhere := _by_name(self._wheel.images).get(dll):
            return (
                f"Windows will not look for it at {self._wheel.name_of(elsewhere)}. Install it "
                "beside the module, or call os.add_dll_directory before the import"
            )
        return (
            "it is not in the wheel, a declared dependency, Python or Windows. Install it beside "
            "the module, declare the package that has it, or name its folder with --prefix"
        )

    def _faults_of(self, user: Path) -> Iterator[tuple[str, list[str]]]:
        imported, shown = pe.imports(self.added.get(user, user)), self._wheel.name_of(user)
        for dll, wanted in imported.items():
            names = self._exports(dll, user, imported)
            lacking = [each for each in wanted if each not in (names or ())]
            if names is None:
                fault = f"{shown} imports {dll}, and {self._why_absent(dll)}"
            elif lacking:
                fault = f"{shown} imports {counted(len(lacking), 'name')} that {dll} lacks"
            elif self._wheel.is_abi3 and _OF_ONE_PYTHON.fullmatch(dll):
                fault = (
                    f"{shown} imports {dll}, which the other versions of Python that an "
                    "abi3 wheel is for lack. Define Py_LIMITED_API for its sources"
                )
            else:
                continue
            yield fault, lacking[:_MOST_NAMES_SHOWN]

    def faults(self) -> Iterator[tuple[str, list[str]]]:
        """A message, and the names that are missing. A DLL that is added is checked in its turn."""
        checked: set[Path] = set()
        waiting = self._wheel.images
        while waiting:
            checked.update(waiting)
            for user in waiting:
                yield from self._faults_of(user)
            waiting = [each for each in self.added if each not in checked]

    def add_to_the_wheel(self) -> None:
        for place, source in self.added.items():
            content = source.read_bytes()
            place.write_bytes(content.replace(*_OPENMPS_MARK) if "omp" in place.name else content)
