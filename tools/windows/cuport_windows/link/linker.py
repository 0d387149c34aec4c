"""Does what link.exe and lib.exe would, with the libraries of the toolchain."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from .. import disk
from ..cl.programs import Outcome, run_program
from ..messages import Failure
from ..toolchain import any_case, programs, python
from ..toolchain.toolchain import Toolchain
from . import cxx_imports, pe, symbol_files
from .options import Options

# Of a function that a header declares as imported, and that the runtime defines itself.
_LOCALLY_DEFINED_WARNINGS = "-ignore:4217,4286"


def find(name: str, folders: Sequence[Path]) -> Path | None:
    """link.exe looks in the current folder first."""
    return disk.find(name, [Path(), *folders])


def _input(name: str, folders: Sequence[Path], toolchain: Toolchain) -> str:
    found = find(name, folders)
    if not found and Path(name).name == name and name.lower().endswith(".lib"):
        found = toolchain.import_library(name[: -len(".lib")])
    # lld-link would take a name such as -a.obj for an option.
    return os.path.join(".", found) if found else name


def _symbol_options(options: Options) -> list[str]:
    """Without /DEBUG, the program is as it would be, and its PDB goes into the cache."""
    if options.has("debug") and options.last("debug").lower() != "none":
        return []
    pdb = symbol_files.new_for(options.output)
    unreferenced = [] if options.has("opt") else ["-opt:ref"]
    return ["-debug", f"-pdb:{pdb}", f"-pdbaltpath:{pdb.name}", "-ignore:4099", *unreferenced]


def import_library_of(options: Options) -> Path:
    return Path(options.last("implib") or options.output.with_suffix(".lib"))


def _refusal(options: Options, inputs: Sequence[str], folders: list[Path], is_cuports: bool) -> str:
    imported = pe.imports(options.output)
    # A library that an object names by #pragma comment is not on the command line.
    by_name = (find(f"{Path(dll).stem}.lib", folders) for dll in imported)
    libraries = [Path(each) for each in inputs if not each.endswith((".obj", ".o"))]
    libraries = [each for each in (*libraries, *by_name) if each and each.is_file()]
    return cxx_imports.refusal(imported, libraries, is_cuports)


def link(toolchain: Toolchain, words: Sequence[str], may_mix_runtimes: bool = False) -> Outcome:
    """A file that mixes cuport's C++ library with Microsoft's must never run."""
    if words and words[0].lower() in ("/lib", "-lib"):
        return archive(words[1:])
    options = Options(words)
    if not options.inputs:
        raise Failure("error LNK1561: there is no object file or library to link")
    named = [Path(each) for each in options.values("libpath")]
    folders = [each for each in named if not toolchain.has_nvidias_loaders(each)]
    libraries = toolchain.libraries
    inputs = [_input(each, [*folders, *libraries.folders], toolchain) for each in options.inputs]
    last_folders = [*libraries.folders, *toolchain.cuda_library_folders()]
    last_folders += python.default_library_folders()
    command = [
        toolchain.programs.llvm("lld-link"), "-nologo", "-machine:x64", "-lldignoreenv",
        _LOCALLY_DEFINED_WARNINGS, *options.as_words(without="libpath"), f"-out:{options.output}",
        *_symbol_options(options),
        *(f"-libpath:{each}" for each in (*folders, *last_folders)), *inputs,
        *(f"-defaultlib:{each}" for each in libraries.defaults),
    ]  # fmt: skip
    outcome = run_program(command, ".", any_case=any_case.provide())
    if not outcome.succeeded or may_mix_runtimes:
        return outcome
    if refusal := _refusal(options, inputs, folders, libraries.is_cuports_cxx):
        options.output.unlink()
        return Outcome(False, b"", os.fsencode(f"link: error: {refusal}\n"))
    if libraries.is_cuports_cxx and pe.exports(options.output) and not options.has("noimplib"):
        cxx_imports.mark(import_library_of(options))
    return outcome


def archive(words: Sequence[str]) -> Outcome:
    options = Options(words)
    command = [programs.find().llvm("lld-link"), "-lib", *options.as_words()]
    return run_program([*command, *(os.path.join(".", each) for each in options.inputs)], ".")
