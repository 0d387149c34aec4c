"""Import libraries for CUDA's DLLs.

NVIDIA's own cudart.lib, cudart_static.lib and cuda.lib hold code that talks to the Windows driver
through private tables, which cannot be forwarded. So a program always imports the DLLs.
"""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from ..toolchain import cache, programs
from ..toolchain.cuda import Toolkit
from . import import_libraries

OF_THE_COMPILER = ("cuda", "cudart", "cudart_static", "cudadevrt")

# cublasLt64_13.dll has cublasLt.lib, and nvJitLink_130_0.dll has nvJitLink.lib.
_VERSION = re.compile(r"(64)?(_\d+)+\.dll")


def dlls_in(part: Path) -> list[Path]:
    return sorted(part.glob("bin/**/*.dll"))


def _write_for_dlls(part: Path, folder: Path) -> None:
    for dll in dlls_in(part):
        exports = import_libraries.exports_of([dll])
        import_libraries.write(folder / f"{_VERSION.sub('', dll.name).lower()}.lib", exports)


def driver_functions(toolkit: Toolkit) -> list[str]:
    """No wheel has nvcuda.dll, but NVIDIA's cuda.lib defines a function for each of its exports."""
    command = [programs.find().llvm("llvm-nm"), "-gjU", str(toolkit.loaders / "cuda.lib")]
    symbols = programs.run(command, "reading NVIDIA's cuda.lib").split()
    return [name for name in symbols if re.match(r"cu[A-Z]", name)]


def of_compiler(toolkit: Toolkit) -> Path:
    def make(folder: Path) -> None:
        _write_for_dlls(toolkit.folder, folder)
        shutil.copyfile(folder / "cudart.lib", folder / "cudart_static.lib")
        shutil.copyfile(toolkit.loaders / "cudadevrt.lib", folder / "cudadevrt.lib")
        import_libraries.write(folder / "cuda.lib", {"nvcuda.dll": driver_functions(toolkit)})

    return cache.provide(f"{toolkit.folder.name}-imports", make)


def of_library(toolkit: Toolkit, name: str) -> Path:
    part = toolkit.add_library(name)
    return cache.provide(f"{part.name}-imports", lambda folder: _write_for_dlls(part, folder))
