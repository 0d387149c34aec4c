"""Links for a build, and records all that the report may need of it."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from ...cl.programs import Outcome
from ...link import cxx_imports, linker, pe
from ...link.options import Options
from ...runtime.import_libraries import EMPTY_ARCHIVE
from ...toolchain import programs
from ...toolchain.toolchain import Toolchain
from ..journal import Entry, Job
from .compiling import PLACEHOLDERS

_UNDEFINED = re.compile(rb"undefined symbol: (?:__declspec\(dllimport\) )?(\S+)")
_OF_PYTORCH = re.compile(r"(c10|torch)(_\w+)?\.lib")
_NAMESPACES = "(at|c10|torch|caffe2|pybind11)"
_PYTORCHS_NAME = re.compile(f"@{_NAMESPACES}@@")
_IN_PYTORCH = re.compile(f"^(const )?{_NAMESPACES}::", re.MULTILINE)
_OF_PYTORCHS_CUDA = re.compile(r"@(cuda|CUDACachingAllocator)@(at|c10)@@|@CUDA\w*@.*(at|c10)@@")

_NEEDS_MICROSOFTS = "it imports C++ that MSVC built, which needs Microsoft's headers (--headers)"
_NEEDS_PYTORCHS_CUDA = "it needs the import libraries of PyTorch's CUDA wheel (--torch-cuda)"
_LACKS_A_SOURCE = "a source of the build was left out"


def entry_for(output: str, inputs: list[str], succeeded: bool, diagnostics: bytes) -> Entry:
    return {
        "kind": "link", "key": os.path.abspath(output), "output": os.path.abspath(output),
        "inputs": [os.path.abspath(each) if os.path.isfile(each) else each for each in inputs],
        "succeeded": succeeded, "is_built": succeeded, "diagnostics": os.fsdecode(diagnostics),
        "is_dll": False, "exports": 0, "imports": [], "undefined": [], "unjudged": "",
    }  # fmt: skip


def _is_pytorchs(symbol: str) -> bool:
    """A function of the project's has PyTorch's names too, but only among its parameters."""
    if not _PYTORCHS_NAME.search(symbol):
        return False
    if symbol.startswith("__imp_"):
        return True
    bare = ("access-specifier", "calling-convention", "member-type", "return-type", "variable-type")
    command = [programs.find().llvm("llvm-undname"), *(f"--no-{each}" for each in bare), symbol]
    return _IN_PYTORCH.search(programs.run(command, "reading a name", may_fail=True)) is not None


def _excuse(symbol: str, toolchain: Toolchain, options: Options) -> str:
    """Why a symbol may be missing through no fault of the project's; empty if it may not."""
    if not any(_OF_PYTORCH.fullmatch(os.path.basename(each)) for each in options.inputs):
        return ""
    if not _is_pytorchs(symbol):
        return ""
    # The names of the standard library's types differ between cuport's library and Microsoft's.
    if toolchain.libraries.is_cuports_cxx and "@std@@" in symbol:
        return _NEEDS_MICROSOFTS
    folders = [Path(each) for each in options.values("libpath")]
    for_cuda = [linker.find(each, folders) for each in options.inputs if "c10_cuda" in each]
    is_empty = any(each and each.stat().st_size <= len(EMPTY_ARCHIVE) for each in for_cuda)
    return _NEEDS_PYTORCHS_CUDA if is_empty and _OF_PYTORCHS_CUDA.search(symbol) else ""


def _judged(toolchain: Toolchain, words: list[str], outcome: Outcome) -> Entry:
    """Links once more, by force, to learn the missing symbols' names and whose fault they are."""
    is_refused = cxx_imports.is_refusal(outcome.diagnostics)
    if not (is_refused or _UNDEFINED.search(outcome.diagnostics)):
        return {}
    forcing = [*words, "-force:unresolved", "-demangle:no"]
    forced = linker.link(toolchain, forcing, may_mix_runtimes=True)
    names = (os.fsdecode(each) for each in _UNDEFINED.findall(forced.diagnostics))
    options = Options(words)
    excuses = {name: _excuse(name, toolchain, options) for name in names}
    undefined = [name.removeprefix("__imp_") for name, excuse in excuses.items() if not excuse]
    reasons = dict.fromkeys(filter(None, [_NEEDS_MICROSOFTS * is_refused, *excuses.values()]))
    is_excused = forced.succeeded and bool(reasons) and not undefined
    return {"undefined": undefined, "unjudged": ", and ".join(reasons), "is_built": is_excused}


def link(job: Job, toolchain: Toolchain, given: list[str]) -> int:
    words = [*given, "-errorlimit:0"]
    options = Options(words)
    outcome = linker.link(toolchain, words)
    entry = entry_for(str(options.output), options.inputs, outcome.succeeded, outcome.diagnostics)
    folders = [Path(each) for each in options.values("libpath")]
    found = (linker.find(each, folders) for each in options.inputs)
    entry["read"] = [os.path.abspath(each) for each in found if each]
    if outcome.succeeded:
        entry["is_dll"] = pe.is_dll(options.output)
        entry["exports"] = len(pe.exports(options.output))
        entry["imports"] = list(pe.imports(options.output))
    is_whole = outcome.succeeded and (entry["exports"] or not entry["is_dll"])
    if not is_whole and Path(job.work, PLACEHOLDERS).exists():
        entry.update(unjudged=_LACKS_A_SOURCE, is_built=True, is_dll=False)
        options.output.touch()
        if options.has("dll"):
            linker.import_library_of(options).write_bytes(EMPTY_ARCHIVE)
    elif not outcome.succeeded:
        entry.update(_judged(toolchain, words, outcome))
        # Only `verify` may go on with a file that cannot run.
        entry["is_built"] &= not toolchain.choices.is_for_running
        if not entry["is_built"]:
            options.output.unlink(missing_ok=True)
    if entry["is_built"] and entry["unjudged"]:
        entry.update(succeeded=True, diagnostics="")
    else:
        outcome.write(sys.stdout.buffer, sys.stderr.buffer)
    job.add(entry)
    return 0 if entry["is_built"] else 1
