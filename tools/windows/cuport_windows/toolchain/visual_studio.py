"""As much of Visual Studio as nvcc.exe wants to see, with programs that hand their work to cl/."""

from __future__ import annotations

import shutil
from pathlib import Path

from . import cache, programs

# nvcc.exe takes the version and the target from the folders around cl.exe, and wants to see
# vcvarsall.bat, which --use-local-env keeps it from running.
CL_FOLDER = "VC/Tools/MSVC/14/bin/HostX64/x64"
_VCVARSALL = "VC/Auxiliary/Build/vcvarsall.bat"

_SHIM = Path(__file__).with_name("cl_shim.c")
_SHIM_IMPORTS = """LIBRARY kernel32.dll
EXPORTS CloseHandle CreateFileW ExitProcess GetCommandLineW GetCurrentProcessId
    GetEnvironmentStringsW GetEnvironmentVariableW GetModuleHandleW GetProcAddress GetStdHandle
    ReadFile WriteFile
"""


def _make(folder: Path) -> None:
    found = programs.find()
    for each in (folder / CL_FOLDER, (folder / _VCVARSALL).parent):
        each.mkdir(parents=True)
    (folder / _VCVARSALL).touch()
    (folder / "kernel32.def").write_text(_SHIM_IMPORTS)
    steps = (
        [found.llvm("clang"), "--target=x86_64-pc-windows-msvc", "-ffreestanding", "-c", str(_SHIM),
         "-o", "cl.obj"],
        [found.llvm("lld-link"), "/lib", "/machine:x64", "/def:kernel32.def", "/out:kernel32.lib"],
        [found.llvm("lld-link"), "/nodefaultlib", "/entry:start", "/subsystem:console",
         f"/out:{CL_FOLDER}/cl.exe", "cl.obj", "kernel32.lib"],
    )  # fmt: skip
    for step in steps:
        programs.run(step, "building the stand-in for cl.exe", folder=folder)
    shutil.copyfile(folder / CL_FOLDER / "cl.exe", folder / CL_FOLDER / "lib.exe")


def provide() -> Path:
    return cache.provide(f"visual-studio-{cache.digest(_SHIM.read_bytes(), _SHIM_IMPORTS)}", _make)


def shim() -> Path:
    """Under any name, it hands its command line to Linux."""
    return provide() / CL_FOLDER / "cl.exe"
