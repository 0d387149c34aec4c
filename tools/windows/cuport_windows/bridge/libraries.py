"""NVIDIA's libraries that the bridge forwards."""

from __future__ import annotations

import re
from dataclasses import dataclass

DRIVER = "cuda"
DRIVER_DLL = "nvcuda.dll"
RUNTIME = "cudart"
_OF_THE_COMPILER = (RUNTIME, DRIVER)


@dataclass(frozen=True)
class Dll:
    name: str
    """cublasLt, for cublasLt64_13.dll and libcublasLt.so.13."""
    part: str
    """The wheel that has it, as toolchain/cuda.py calls it. bridge/apis has a header for each."""
    needs: tuple[str, ...] = ()
    """What Linux must load first, in order."""


DLLS = {
    dll.name: dll
    for dll in (
        Dll(RUNTIME, RUNTIME),
        Dll(DRIVER, DRIVER),
        Dll("cublasLt", "cublas"),
        Dll("cublas", "cublas", ("cublasLt",)),
        Dll("cufft", "cufft", ("nvJitLink",)),
        Dll("cufftw", "cufft", ("nvJitLink", "cufft")),
        Dll("curand", "curand"),
        Dll("cusparse", "cusparse", ("nvJitLink",)),
        Dll("cusolver", "cusolver", ("nvJitLink", "cublasLt", "cublas", "cusparse")),
        Dll("cusolverMg", "cusolver", ("nvJitLink", "cublasLt", "cublas")),
    )
}
PARTS = tuple(dict.fromkeys(dll.part for dll in DLLS.values()))


def part_with(name: str) -> str:
    return DLLS[name].part if name in DLLS else name.lower()


def parts_for_headers(part: str) -> list[str]:
    """The wheels, beyond the compiler's, that this part's headers include from."""
    names = [name for dll in DLLS.values() if dll.part == part for name in (dll.name, *dll.needs)]
    return sorted({DLLS[name].part for name in names if name in DLLS} - set(_OF_THE_COMPILER))


def dll_called(file_name: str) -> Dll | None:
    if file_name.lower() == DRIVER_DLL:
        return DLLS[DRIVER]
    pattern = r"{}64_\d+\.dll"
    matches = (d for d in DLLS.values() if re.fullmatch(pattern.format(d.name), file_name, re.I))
    return next(matches, None)
