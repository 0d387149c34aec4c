"""Chooses the libraries that a program is linked with, by the headers that it was compiled on.

Headers        Microsoft's libraries   C++ library          Start-up code
stand-ins      ignored                 libc++, built here   runtime/
Microsoft's    absent                  msvcp140.dll         runtime/
Microsoft's    given                   Microsoft's          Microsoft's
"""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..cl import driver
from ..messages import say
from ..toolchain import cache, headers
from . import cxx_library, import_libraries, own_code

_START_UP = own_code.SOURCES / "runtime"
_FOR_MICROSOFTS_HEADERS = _START_UP / "msvcp"
# Objects and builds name these of Visual Studio's libraries. Ours have all that they would give.
_REPLACED = """
    libcmt libcmtd msvcrt msvcrtd libcpmt libcpmtd msvcprt msvcprtd oldnames ucrt ucrtd libucrt
    libucrtd vcruntime vcruntimed libvcruntime libvcruntimed legacy_stdio_definitions vcomp
    vcompd"""


@dataclass(frozen=True)
class Libraries:
    folders: list[Path]
    defaults: list[Path]
    """Every program is linked with these."""
    is_cuports_cxx: bool


def start_up() -> Path:
    """A folder with what Visual Studio's static libraries add to Microsoft's DLLs."""

    def make(folder: Path) -> None:
        say("compiling the start-up code of programs and DLLs")
        for name, sources in (("start", _START_UP), ("msvcp_extras", _FOR_MICROSOFTS_HEADERS)):
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                objects = own_code.compile_all(sources.glob("*.cpp"), Path(scratch))
                own_code.archive(folder / f"cuport_{name}.lib", objects)
        for name in _REPLACED.split():
            (folder / f"{name}.lib").write_bytes(import_libraries.EMPTY_ARCHIVE)

    inputs = own_code.digest(_START_UP, _FOR_MICROSOFTS_HEADERS, headers.OWN / "c")
    return cache.provide(f"start-up-{cache.digest(inputs, _REPLACED)}", make)


def provide(system: headers.Headers, setup: driver.Setup) -> Libraries:
    imports = import_libraries.of_redistributables()
    # clang's code for OpenMP calls LLVM's runtime, so this comes before Microsoft's vcomp.lib.
    openmp = imports / "libomp.lib"
    if system.microsofts_libraries:
        return Libraries(system.microsofts_libraries, [openmp], is_cuports_cxx=False)
    own, windows = start_up(), import_libraries.of_windows()
    if system.has_microsofts_cxx:
        cxx = [own / "cuport_msvcp_extras.lib", imports / "cuport_msvcp.lib"]
    else:
        cxx = [cxx_library.provide(setup), imports / "cuport_exception_ptr.lib"]
    defaults = [own / "cuport_start.lib", *cxx, imports / "cuport_c.lib", openmp]
    defaults += [windows / "kernel32.lib", windows / "uuid.lib"]
    return Libraries([own, imports, windows], defaults, not system.has_microsofts_cxx)
