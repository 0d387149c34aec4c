"""PyTorch for Windows: PyPI's wheel, which is for the CPU, and what a CUDA build adds to it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..link import pe
from ..messages import Failure
from ..runtime import import_libraries
from . import cache, headers, programs, python, python_packages

# For an environment that has no PyTorch.
DEFAULT_VERSION = "2.10.0"

HEADERS = r"(torch|ATen|c10|caffe2|THC)/.*"
PYTHON_HEADERS = r"Python\.h|frameobject\.h|structmember\.h|pyconfig\.h|patchlevel\.h"
LIBRARIES = r"c10|torch(_cpu|_python)?"
CUDA_LIBRARIES = ("c10_cuda", "torch_cuda")
OPENMP = "libiomp5md"

_LIBRARIES = ("c10.lib", "torch_cpu.lib", "torch_python.lib")
_STABLE_HEADERS = (
    "stable/c/shim.h", "inductor/aoti_torch/c/shim.h",
    "inductor/aoti_torch/generated/c_shim_cuda.h",
)  # fmt: skip
_FUNCTION_FOR_CUDA = re.compile(r"AOTI_TORCH_EXPORT[\s\w*]+?\b(\w*cuda\w*)\(")
# The newest Python that each of these releases, and those before it, have a wheel for.
_NEWEST_PYTHONS = (((1, 13), 10), ((2, 1), 11), ((2, 5), 12), ((2, 8), 13))


@dataclass(frozen=True)
class PyTorch:
    folder: Path
    """The package `torch`."""
    version: str
    derived: Path
    """It has the lists and import libraries that are made from the wheel."""

    def include_folders(self) -> list[Path]:
        include = self.folder / "include"
        return [include, include / "torch/csrc/api/include", headers.OWN / "torch"]

    @property
    def exports(self) -> Path:
        """The C++ names that its DLLs export, one a line."""
        return self.derived / "exports.txt"


def check_version(given: str) -> None:
    if given and not re.fullmatch(r"\d+\.\d+(\.\d+)?", given):
        raise Failure(f"--torch={given} is not a version of PyTorch; give one such as 2.10.0")


def chosen_version(given: str) -> str:
    """The option's value, or else the version in this environment."""
    import importlib.metadata  # It is slow to import, and few runs need it.

    try:
        version = given or importlib.metadata.version("torch")
    except importlib.metadata.PackageNotFoundError:
        return DEFAULT_VERSION
    return ".".join([*re.findall(r"\d+", re.split(r"[a-z+]", version)[0]), "0"][:3])


def pythons_for(version: str) -> list[str]:
    """The preferred versions of Python that are not too new for this PyTorch."""
    release = tuple(map(int, version.split(".")[:2]))
    newest = next((minor for last, minor in _NEWEST_PYTHONS if release <= last), 99)
    return [each for each in python.PREFERRED_VERSIONS if int(each[2:]) <= newest]


def names_in(libraries: list[Path]) -> list[str]:
    """What these import libraries import."""
    command = [programs.find().llvm("llvm-nm"), "--format=just-symbols", *map(str, libraries)]
    symbols = programs.run(command, "reading PyTorch's libraries").split()
    return [each.removeprefix("__imp_") for each in symbols if each.startswith("__imp_")]


def _stable_functions_for_cuda(package: Path) -> set[str]:
    """The stable ABI's C functions that the CPU build declares and lacks are torch_cuda.dll's."""
    files = (package / "include/torch/csrc" / name for name in _STABLE_HEADERS)
    text = "".join(each.read_text(encoding="utf-8") for each in files if each.is_file())
    return set(_FUNCTION_FOR_CUDA.findall(text)) - set(pe.exports(package / "lib/torch_cpu.dll"))


def among(wheels: Sequence[Path]) -> PyTorch:
    (wheel,) = (each for each in wheels if python_packages.version_of("torch", [each]))
    package = wheel / python_packages.SITE / "torch"

    def make(folder: Path) -> None:
        names = names_in([package / "lib" / name for name in _LIBRARIES])
        (folder / "exports.txt").write_text("\n".join(each for each in names if each[0] == "?"))
        openmp = import_libraries.exports_of(package.glob(f"lib/{OPENMP}.dll"))
        import_libraries.write(folder / f"{OPENMP}.lib", openmp)
        (folder / "c10_cuda.lib").write_bytes(import_libraries.EMPTY_ARCHIVE)
        stable = {"torch_cuda.dll": _stable_functions_for_cuda(package)}
        import_libraries.write(folder / "torch_cuda.lib", stable)

    name = f"{wheel.name}-derived-{cache.digest(Path(__file__).read_bytes())}"
    version = python_packages.version_of("torch", wheels)
    return PyTorch(package, version, cache.provide(name, make))


def provide(version: str) -> PyTorch:
    return among(python_packages.resolve(pythons_for(version)[0], ["torch"], version))


def python_folders() -> list[Path]:
    """Python's include folders, for a source that no Python project's build compiles."""
    return [python.provide(python.PREFERRED_VERSIONS[0]).include_folder]
