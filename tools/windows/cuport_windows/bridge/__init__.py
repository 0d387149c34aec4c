"""Lets a Windows program under Wine call Linux's CUDA libraries.

For each of NVIDIA's DLLs there is a generated one of the same name. The C++ in tools/windows/bridge
carries its calls across; halves.hpp there has a diagram.

declarations.py     has clang read NVIDIA's headers, once for each system
c_types.py          the types that clang found, and how they differ between the systems
plans.py            decides how each function is forwarded, or why it is not
sources.py          writes a generated DLL's C++
building.py         compiles and links
libraries.py        says which libraries are bridged
linux_libraries.py  finds or fetches Linux's
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..messages import Failure
from ..toolchain import cache, cuda
from . import building, libraries, linux_libraries


@dataclass(frozen=True)
class Bridge:
    dlls: list[Path]
    """Wine must find these in system32, and be told to take them as builtin."""
    variables: dict[str, str]


def provide(toolkit: cuda.Toolkit, imported_dlls: Iterable[str]) -> Bridge:
    """Bridges the runtime, the driver, the libraries among `imported_dlls`, and those that need no
    further download, which a program may load as it runs."""
    if os.pathsep in str(cache.root()):
        raise Failure(
            f"Wine cannot load DLLs from {cache.root()}, since it has a colon in its name. "
            "Set CUPORT_WINDOWS_CACHE to another folder."
        )
    imported = {name: dll for name in imported_dlls if (dll := libraries.dll_called(name))}
    wanted, downloaded = {dll.part for dll in imported.values()}, set(toolkit.libraries())
    folders = [building.core()] + [
        building.generated(toolkit, part)
        for part in libraries.PARTS
        if part in wanted
        or downloaded.issuperset(libraries.parts_for_headers(part))
        or building.is_generated(toolkit, part)
    ]
    dlls = [dll for folder in folders for dll in building.dlls_in(folder)]
    if unbridged := imported.keys() - {dll.name for dll in dlls}:
        raise Failure(
            f"the program imports {min(unbridged)}, which is not of CUDA {toolkit.release}. "
            "Name its release with --cuda, or build it again; releases before 13.0 cannot be run."
        )
    variables = linux_libraries.variables(toolkit, imported.values())
    return Bridge(dlls, {"WINEDLLPATH": os.pathsep.join(map(str, folders)), **variables})
