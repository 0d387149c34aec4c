"""Links as GCC would: it finds -l's libraries, and leaves a file of the name that make asked for.

prog is a script that runs prog.exe. libx.so is the import library of libx.dll.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...messages import Failure
from ...toolchain import programs
from .. import options
from ..binaries import Kind, kind_of
from . import launchers
from .windows import Windows

# The linker's options whose value is the next word, and that mean nothing on Windows.
_NEEDLESS_WITH_A_VALUE = (
    "-rpath",
    "--rpath",
    "-rpath-link",
    "-R",
    "-soname",
    "--soname",
    "-h",
    "-z",
)
_NEEDLESS = re.compile(
    r"--?(soname|rpath(-link)?)=.*|--(start|end)-group|-[()E]|-Bdynamic|--export-dynamic"
    r"|--(en|dis)able-new-dtags"
)
_SHARED_LIBRARY = re.compile(r"(.+?)\.(so(\.[\d.]+)?|dll|dylib)")
# Objects have these of the compiler's making: constants, run-time type information, and the like.
_NOT_TO_EXPORT = re.compile(
    r"\?\?_[CGER]|__(real|xmm|ymm|imp)[@_]|_(CT|CTA|TI)[\dC?]|\.|__cuda|__nv_"
)


@dataclass
class Inputs:
    files: list[str] = field(default_factory=list)
    """Paths, and the bare names of Windows's and NVIDIA's libraries."""
    whole: list[str] = field(default_factory=list)
    """The archives among them that are linked whole."""
    options: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


def _without_commas(words: Sequence[str]) -> list[str]:
    pieces = [
        each
        for word in words
        for each in (word.split(",")[1:] if word.startswith("-Wl,") else [word])
    ]
    remaining = iter(pieces)
    kept = []
    for piece in remaining:
        if piece in _NEEDLESS_WITH_A_VALUE:
            next(remaining, None)
        elif piece and not _NEEDLESS.fullmatch(piece):
            kept.append(piece)
    return kept


def _library(name: str, folders: Sequence[str], is_static: bool) -> list[str]:
    shared = [] if is_static else [f"lib{name}.so"]
    names = (
        [name[1:]]
        if name.startswith(":")
        else [*shared, f"lib{name}.a", f"{name}.lib", f"lib{name}.lib"]
    )
    for path in (Path(folder, each) for folder in folders for each in names):
        if path.is_file() and path.stat().st_size and kind_of(path) is Kind.LIBRARY:
            return [str(path)]
    # Windows has NVIDIA's larger libraries only as DLLs, and these have no use for culibos.
    name = re.sub(r"^(cu(?!dart)\w+|npp\w+)_static$", r"\1", name).replace("nvidia-ml", "nvml")
    is_built_in = name == "culibos" or not options.translated("library", [name])
    return [] if is_built_in else [f"{name}.lib"]


def _file(windows: Windows, word: str) -> list[str]:
    """A library of Linux's that is named by its path is looked for as -l would be."""
    named = re.fullmatch(r"lib(.+?)\.(a|so[\d.]*)", os.path.basename(word))
    kind = kind_of(word) if os.path.isfile(word) else None
    if named and (kind is Kind.LINUX or (kind is None and os.path.isabs(word))):
        return _library(named[1], _prefix_folders(windows), is_static=False)
    return [str(Path(word).with_suffix(".lib"))] if kind is Kind.DLL else [word]


def _prefix_folders(windows: Windows) -> list[str]:
    return [f"{prefix}/lib" for prefix in windows.settings.prefixes]


def inputs_of(windows: Windows, words: Sequence[str]) -> Inputs:
    pieces = _without_commas(words)
    folders = [piece[2:] for piece in pieces if piece.startswith("-L")] + _prefix_folders(windows)
    inputs = Inputs()
    is_whole = False
    for piece in pieces:
        if piece.lstrip("-") in ("whole-archive", "no-whole-archive"):
            is_whole = "no-" not in piece
        elif piece.startswith("-l") or not piece.startswith("-"):
            is_static = "-static" in pieces or "-Bstatic" in pieces
            is_named = piece.startswith("-l")
            found = _library(piece[2:], folders, is_static) if is_named else _file(windows, piece)
            inputs.files += found
            inputs.whole += [each for each in found if is_whole and each.endswith((".a", ".lib"))]
        elif not piece.startswith(("-L", "-static", "-Bstatic", "-pie", "-no-pie")):
            spelt = piece if piece in ("-s", "-rdynamic") else f"-Wl,{piece}"
            inputs.options += options.translated("linker", [spelt])
            inputs.lost += options.lost("linker", [spelt])
    return inputs


def symbols_of(windows: Windows, files: Sequence[str]) -> list[tuple[str, str]]:
    """The external symbols of those that exist, each after nm's letter for its kind."""
    paths = [os.path.abspath(each) for each in files if os.path.isfile(each)]
    command = [windows.llvm("llvm-nm"), "--extern-only", *paths]
    listed = programs.run(command, "reading the objects' symbols", may_fail=True)
    return re.findall(r"^\w* +(\w) (\S+)$", listed, re.MULTILINE)


def _exports(windows: Windows, inputs: Inputs) -> list[str]:
    """All that the library defines, as on Linux, unless its code says what to export."""
    objects = [
        each for each in inputs.files if os.path.isfile(each) and kind_of(each) is Kind.OBJECT
    ]
    objects += inputs.whole
    if not objects or any(
        re.search(rb"[-/]EXPORT:", Path(each).read_bytes(), re.I) for each in objects
    ):
        return []
    symbols = {name: kind for kind, name in symbols_of(windows, objects) if kind in "TDBR"}
    return [
        f'"{name}"{"" if kind == "T" else " DATA"}'
        for name, kind in symbols.items()
        if not _NOT_TO_EXPORT.match(name)
    ]


def link(windows: Windows, inputs: Inputs, output: str, is_shared: bool, scratch: Path) -> int:
    asked = scratch / "discarded" if output == os.devnull else Path(output)
    if asked.is_dir():
        raise Failure(f"cannot write {asked}: it is a folder")
    words = [*inputs.files, *inputs.options, *(f"/wholearchive:{each}" for each in inputs.whole)]
    if not is_shared:
        program = asked if asked.suffix == ".exe" else asked.with_name(f"{asked.name}.exe")
        status = windows.link([*words, f"/out:{program}"])
        if status == 0 and program != asked:
            launchers.write_script(asked, program)
        return status

    named = _SHARED_LIBRARY.fullmatch(asked.name)
    dll = asked.with_name(f"{named[1] if named else asked.name}.dll")
    if exports := _exports(windows, inputs):
        (scratch / "exports.def").write_text("\n".join(["EXPORTS", *exports, ""]), encoding="utf-8")
        words.append(f"/def:{scratch}/exports.def")
    import_library = dll.with_suffix(".lib")
    status = windows.link([*words, "/dll", f"/out:{dll}", f"/implib:{import_library}"])
    if status == 0 and dll != asked:
        asked.unlink(missing_ok=True)
        shutil.copyfile(import_library, asked)
    return status
