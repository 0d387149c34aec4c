"""Builds the bridge into the cache, with clang and lld."""

from __future__ import annotations

import functools
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..link import pe
from ..messages import say
from ..runtime import cuda_libraries, own_code
from ..toolchain import cache, cuda, programs
from . import declarations, libraries, sources
from .declarations import LINUX, SOURCES, WINDOWS

_CORE = "cuport_bridge"
_DOING = "building the bridge to Linux's CUDA"

# Wine looks in these folders of each folder in WINEDLLPATH, for names in lower case.
_WINDOWS_FOLDER, _LINUX_FOLDER = "x86_64-windows", "x86_64-unix"
# Wine takes a DLL for one of its own if this follows the DOS header.
_BUILTIN_MARK, _DOS_HEADER_SIZE = b"Wine builtin DLL".ljust(32, b"\0"), 64

# Exceptions pass through the bridge, and freestanding code gets no unwind tables by default.
_COMPILE = ("-O2", "-fasynchronous-unwind-tables", "-fno-exceptions", "-fno-rtti", "-c")


@functools.cache
def _version() -> str:
    """It depends on cuport's files alone, so a cache serves on a machine that has no clang."""
    files = [*SOURCES.glob("**/*.*"), *Path(__file__).parent.glob("*.py")]
    return cache.digest(*(file.read_bytes() for file in sorted(files)))


def _compile(files: Iterable[Path], options: Sequence[str], scratch: Path) -> list[Path]:
    return own_code.compile_with(["-std=c++17", *options, *_COMPILE], files, scratch)


def _link_dll(dll: Path, inputs: Sequence[str | Path], scratch: Path) -> None:
    dll.parent.mkdir(exist_ok=True)
    options = ("/dll", "/nodefaultlib", "/entry:on_load_or_unload", "/implib:exports.lib")
    link = [programs.find().llvm("lld-link"), *options, f"/out:{dll}", *inputs]
    programs.run(link, _DOING, folder=scratch)
    with dll.open("r+b") as file:
        file.seek(_DOS_HEADER_SIZE)
        file.write(_BUILTIN_MARK)


def _make_windows_half(folder: Path, scratch: Path) -> None:
    options = (f"--target={WINDOWS}", "-ffreestanding")
    inputs = _compile(SOURCES.glob("windows/*.cpp"), options, scratch)
    for imports in sorted(SOURCES.glob("windows/imports/*.def")):
        inputs.append(scratch / f"{imports.stem}.lib")
        archiver = (programs.find().llvm("lld-link"), "/lib", "/machine:x64")
        programs.run([*archiver, f"/def:{imports}", f"/out:{inputs[-1]}"], _DOING)
    _link_dll(folder / _WINDOWS_FOLDER / f"{_CORE}.dll", [each.name for each in inputs], scratch)
    (scratch / "exports.lib").rename(folder / f"{_CORE}.lib")


def _make_linux_half(folder: Path, scratch: Path) -> None:
    # With this model, a signal handler may read a thread's variables, and doing so costs no call.
    options = ("-fPIC", "-fvisibility=hidden", "-ftls-model=initial-exec")
    objects = _compile(SOURCES.glob("linux/*.cpp"), options, scratch)
    library = folder / _LINUX_FOLDER / f"{_CORE}.so"
    library.parent.mkdir()
    link = (programs.find().llvm("clang"), "--driver-mode=g++", "-fuse-ld=lld", "-shared")
    programs.run([*link, *objects, "-pthread", "-ldl", "-Wl,-z,defs", "-o", library], _DOING)


def _make_core(folder: Path) -> None:
    say(_DOING)
    for make_half in (_make_windows_half, _make_linux_half):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            make_half(folder, Path(scratch))


def core() -> Path:
    """The folder with both halves, which serve every library and release."""
    return cache.provide(f"bridge-{_version()}", _make_core)


def generate(
    header: Path,
    include_folders: Sequence[Path],
    dlls: Mapping[str, tuple[str, Sequence[str]]],
    folder: Path,
) -> None:
    """`dlls` has, for each DLL's file name, the name of Linux's library and the DLL's exports."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        api = declarations.api_of(header, include_folders, scratch)
        with ThreadPoolExecutor() as pool:
            windows, linux = pool.map(lambda each: declarations.read(api, each), (WINDOWS, LINUX))
        for dll, (library, exports) in dlls.items():
            source = sources.write(library, exports, windows, linux)
            (scratch / "exports.def").write_text(source.definitions)
            start = str(SOURCES / "windows" / "generated.hpp")
            command = api.clang(WINDOWS, "-include", start, *_COMPILE, "-o", "exports.obj", "-")
            programs.run(command, _DOING, folder=scratch, given=source.code)
            inputs = ("/def:exports.def", "exports.obj", core() / f"{_CORE}.lib")
            _link_dll(folder / _WINDOWS_FOLDER / dll.lower(), inputs, scratch)


def _dlls_of(toolkit: cuda.Toolkit, part: str) -> dict[str, tuple[str, Sequence[str]]]:
    if part == libraries.DRIVER:
        return {libraries.DRIVER_DLL: (part, cuda_libraries.driver_functions(toolkit))}
    home = toolkit.folder if part == libraries.RUNTIME else toolkit.add_library(part)
    return {
        file.name: (dll.name, pe.exports(file))
        for file in cuda_libraries.dlls_in(home)
        if (dll := libraries.dll_called(file.name))
    }


def _name(toolkit: cuda.Toolkit, part: str) -> str:
    return f"bridge-{_version()}-{toolkit.folder.name}-{part}"


def is_generated(toolkit: cuda.Toolkit, part: str) -> bool:
    return (cache.root() / _name(toolkit, part)).is_dir()


def generated(toolkit: cuda.Toolkit, part: str) -> Path:
    """The folder with the DLLs that take the place of this part's."""

    def make(folder: Path) -> None:
        for each in libraries.parts_for_headers(part):
            toolkit.add_library(each)
        dlls = _dlls_of(toolkit, part)
        say(f"generating the bridge's {' and '.join(dlls)}")
        generate(SOURCES / "apis" / f"{part}.h", toolkit.include_folders(), dlls, folder)

    return cache.provide(_name(toolkit, part), make)


def dlls_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{_WINDOWS_FOLDER}/*.dll"))
