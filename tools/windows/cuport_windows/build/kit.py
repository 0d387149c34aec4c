"""A folder that looks, to a build, like an installed CUDA toolkit and Visual Studio's programs.

bin/ has a script for each program, which hands its command line to tools/, or for one of Linux's
compilers to the command, which translates it.
"""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from ..toolchain import cache, cuda
from ..toolchain.toolchain import PROGRAM, Toolchain
from . import borrowed
from .tools import names
from .tools.settings import Settings

_SECONDS_KEPT = 30 * 24 * 60 * 60

# Builds look for these files. Each is empty: the linker fetches the real one when it is used.
_LIBRARIES = """
    cuda cudart cudart_static cudadevrt cublas cublasLt cufft cufftw curand cusolver cusolverMg
    cusparse cupti nvrtc nvJitLink nvjpeg nvml nppc nppial nppicc nppidei nppif nppig nppim nppist
    nppisu nppitc npps"""
# And for these. Each asks for the next header of its name, which the compilers then fetch.
_HEADERS = """
    cublas_v2.h cublas.h cublasLt.h cufft.h curand.h curand_kernel.h cusolverDn.h cusparse.h cupti.h
    nvrtc.h nvJitLink.h nvjpeg.h nvml.h npp.h"""


@dataclass(frozen=True)
class Wishes:
    takes_gccs_options: bool = False
    with_dropin: bool = False
    architecture: str = ""
    prefixes: tuple[Path, ...] = ()
    program: str = ""
    """The program `cuport`."""


def _write_script(path: Path, text: str) -> None:
    path.write_text(f"#!/bin/sh\n{text}\n", encoding="utf-8", errors="surrogateescape")
    path.chmod(0o755)


def _stand_in(tool: str, kit: Path, program: str, settings: Settings) -> str:
    """The script for one of Linux's programs."""
    if tool == "strip":
        return "# A Windows program keeps its symbols in a file of their own."
    if tool == "ld":
        message = "Windows has nothing that takes ld's options; link with gcc, g++ or nvcc"
        return f'echo "cuport: error: {message}" >&2; exit 2'
    if tool in ("ar", "ranlib", "nm"):
        command = [f"{settings.llvm_folder}/llvm-{tool}"]
    else:
        command = [program, "as-gnu", str(kit), *settings.prefixes, "--", tool]
    return f'exec {shlex.join(command)} "$@"'


def _forwarding(header: str, toolkit: cuda.Toolkit) -> str:
    """Where clang has found this header beside one that includes it, as cl.exe does,
    #include_next may start past the real one. So that is named by its path once it is there."""
    library = toolkit.library_folder(cuda.library_with(header) or "")
    real = f'"../../{library.name}/include/{header}"'
    return (
        f"#pragma clang system_header\n#if __has_include({real})\n#include {real}\n"
        f"#else\n#include_next <{header}>\n#endif\n"
    )


def _cmake_list(*values: str | Path) -> str:
    return " ".join(f"[==[{value}]==]" for value in values)


def _remove_old_ones() -> None:
    with cache.locked("kits"):
        for each in cache.root().glob("kit-" + "?" * len(cache.digest())):
            if time.time() - each.stat().st_mtime > _SECONDS_KEPT:
                # Under this name, what an interruption leaves is not taken for a kit.
                shutil.rmtree(each.rename(each.with_suffix(f".partial-{os.getpid()}")))


def provide(toolchain: Toolchain, wishes: Wishes) -> Path:
    toolkit, only_verifies = toolchain.toolkit, not toolchain.choices.is_for_running
    settings = Settings(
        toolchain.choices, wishes.with_dropin,
        wishes.architecture, [str(each) for each in wishes.prefixes], str(borrowed.provide()),
        str(toolchain.programs.llvm_folder),
    )  # fmt: skip
    tools = [*names.MICROSOFTS, *names.NVIDIAS]
    gnus = {**names.GNUS, "nvcc": "nvcc"} if wishes.takes_gccs_options else {}
    scripts = Path(__file__).with_name("scripts")
    inputs = [Path(__file__), *sorted(scripts.iterdir())]
    described = repr([settings, wishes, names.GNUS, tools, sys.executable, PROGRAM, toolkit.folder])
    final = cache.root() / f"kit-{cache.digest(described, *(each.read_bytes() for each in inputs))}"

    def make(folder: Path) -> None:
        for name in ("bin", "include", "lib/x64"):
            (folder / name).mkdir(parents=True)
        settings.write(folder)
        for each in (toolkit.folder / "include").iterdir():
            (folder / "include" / each.name).symlink_to(each)
        for name in _HEADERS.split():
            (folder / "include" / name).write_text(_forwarding(name, toolkit))
        for name in _LIBRARIES.split():
            (folder / f"lib/x64/{name}.lib").touch()
        (folder / "lib/cmake").symlink_to(toolkit.folder / "lib/cmake")
        (folder / "nvvm").symlink_to(toolkit.folder / "nvvm")

        cuport = [sys.executable, str(PROGRAM)]
        for name in tools:
            command = shlex.join([*cuport, names.COMMAND, str(final), name])
            _write_script(folder / "bin" / name, f'exec {command} "$@"')
        for name, tool in gnus.items():
            _write_script(folder / "bin" / name, _stand_in(tool, final, wishes.program, settings))
        run = shlex.join([*cuport, "run", *toolchain.choices.as_words()])
        for each in scripts.iterdir():
            text = each.read_text(encoding="utf-8").replace('"$CUPORT_WINDOWS_RUN"', run)
            _write_script(folder / "bin" / each.stem, text)
        (folder / "kit.cmake").write_text(
            f"set(CUPORT_NEEDS_NO_GPU {int(bool(wishes.architecture) or only_verifies)})\n"
            f"set(CUPORT_LLVM {_cmake_list(settings.llvm_folder)})\n"
            f"set(CUPORT_PREFIXES {_cmake_list(*settings.prefixes, settings.borrowed)})\n",
            encoding="utf-8", errors="surrogateescape",
        )  # fmt: skip

    os.utime(cache.provide(final.name, make))
    _remove_old_ones()
    return final
