"""Compiles one unit, and keeps what the later steps need of it."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..cl import driver
from ..cl.options import Options
from ..toolchain import cache, dropin, headers, pytorch
from ..toolchain.toolchain import Toolchain, folders_that_add, missing_header, scratch_folder
from . import kernels, symbols
from .plan import Unit

_LINE_MARKER = re.compile(rb'\n#(?:line)? (\d+) "([^<\n][^\n]*)"')
_MAY_HIDE_OTHERS = re.compile(r"\): error(?!.*(calling a __host__ function|in device code))")
# Their headers in /usr/include are Linux's own. Any other package there is a library.
_PARTS_OF_LINUX = re.compile(r"libc6|linux-libc|libcrypt|libstdc\+\+|libgcc|libnsl|rpcsvc|nvidia")


@dataclass
class Result:
    succeeded: bool = False
    diagnostics: str = ""
    hidden: list[str] = field(default_factory=list)
    """The diagnostics of later tries, in which the first errors were cured."""
    reached_host_step: bool = False
    """NVIDIA's compilers took the file, so what follows is clang's judgement of their output."""
    files: list[list[str]] = field(default_factory=list)
    """For each pass of the preprocessor, "LINE PATH" for each file that it entered or resumed."""
    borrowed: list[str] = field(default_factory=list)
    """The libraries whose headers came from this machine."""
    symbols: dict[str, str] = field(default_factory=dict)
    """What symbols.read gives."""
    idle_kernels: list[str] = field(default_factory=list)
    """Those that store nothing on Windows."""
    lost_kernels: list[tuple[str, str, int]] | None = None
    """The name, file and line of those that do store on Linux. None if that is not known."""

    def add_what_was_hidden(self, later: Result) -> None:
        self.hidden.append(later.diagnostics)
        self.files += later.files

    def paths(self) -> list[str]:
        steps = (step for each_pass in self.files for step in each_pass)
        return list(dict.fromkeys(step.partition(" ")[2] for step in steps))


def _files_of(preprocessed: bytes, folder: Path) -> list[str]:
    steps, last = [], b""
    for line, name in _LINE_MARKER.findall(b"\n" + preprocessed):
        if name != last:
            path = os.path.normpath(folder / os.fsdecode(driver.unescaped(name)))
            steps.append(f"{int(line)} {path}")
        last = name
    return steps


def installed_as(header: str) -> list[Path]:
    paths = (Path(prefix, "include", header) for prefix in ("/usr/local", "/usr"))
    return [path for path in paths if path.is_file()]


def _borrowed_folder(header: str) -> Path | None:
    """A folder with a link to one library of this machine, and to nothing else of Linux."""
    top = header.partition("/")[0]
    found = next(iter(installed_as(header)), None)
    if found is None or top in ("", ".."):
        return None
    if found.is_relative_to("/usr/include"):
        owner = subprocess.run(["dpkg-query", "--search", found], capture_output=True, check=False)
        if owner.returncode != 0 or _PARTS_OF_LINUX.match(os.fsdecode(owner.stdout)):
            return None
    library = Path(str(found)[: -len(header)], top)
    return cache.provide(
        f"borrowed-{cache.digest(str(library))}", lambda folder: (folder / top).symlink_to(library)
    )


@dataclass(frozen=True)
class Compiler:
    toolchain: Toolchain
    linux_nvcc: str

    def compile(self, unit: Unit) -> Result:
        result = self._compile(unit, [])
        if result.succeeded or unit.has_dropin:
            return result
        # One error hides others: a missing header ends the compile, and nvcc looks for calls to
        # host functions only once there is no other error. So the file borrows from the drop-in.
        lent = dropin.find()
        latest = result
        header = missing_header(os.fsencode(result.diagnostics))
        if folders_that_add(header, lent.include_folders, []):
            latest = self._compile(unit, lent.include_folders)
            result.add_what_was_hidden(latest)
        if unit.is_cuda and _MAY_HIDE_OTHERS.search(latest.diagnostics):
            words = [*unit.words, "--pre-include", str(headers.OWN / "without_gnu.h")]
            lenient = replace(unit, words=tuple(lent.around_nvcc_without_math(words)))
            result.add_what_was_hidden(self._compile(lenient, lent.include_folders))
        return result

    def _compile(self, unit: Unit, more_folders: Sequence[Path]) -> Result:
        """Tries again each time that it lacks a header of a library which can be had."""
        folders = [*more_folders, *self._folders_of(unit)]
        borrowed = []
        while True:
            with scratch_folder() as scratch:
                attempt = self._with_nvcc if unit.is_cuda else self._with_cl
                result = attempt(unit, [*folders, *unit.last_folders], Path(scratch))
            header = "" if result.succeeded else missing_header(os.fsencode(result.diagnostics))
            more = folders_that_add(header, self.toolchain.folders_for(header), folders)
            if header and not more and (library := _borrowed_folder(header)):
                more = folders_that_add(header, [library], folders)
                borrowed.append(header.partition("/")[0])
            if not more:
                break
            folders += more
        result.borrowed = borrowed
        if result.idle_kernels and self.linux_nvcc:
            result.lost_kernels = kernels.lost(result.idle_kernels, unit, folders, self.linux_nvcc)
        return result

    def _folders_of(self, unit: Unit) -> list[Path]:
        folders = list(dropin.find().include_folders) if unit.has_dropin else []
        if "torch" in unit.headers_of:
            folders += self.toolchain.pytorch.include_folders()
        if "python" in unit.headers_of:
            folders += pytorch.python_folders()
        if "cuda" in unit.headers_of:
            folders += self.toolchain.toolkit.include_folders()
        return folders

    def _with_cl(self, unit: Unit, folders: list[Path], scratch: Path) -> Result:
        setup, here, source = self.toolchain.cl_setup(folders), str(unit.folder), str(unit.source)
        options = Options(unit.words, here)
        outcome = text = driver.preprocess(setup, options, source, here, for_nvcc=False)
        if text.succeeded:
            destination = str(scratch / "unit.obj")
            outcome = driver.compile_text(setup, options, source, text.output, here, destination)
        result = Result(outcome.succeeded, outcome.diagnostics.decode(errors="replace"))
        result.files = [_files_of(text.output, unit.folder)]
        return self._with_symbols(result, scratch)

    def _with_nvcc(self, unit: Unit, folders: list[Path], scratch: Path) -> Result:
        makes_object = "-ptx" not in unit.words
        mode = ["-c"] if makes_object and {"-dc", "--device-c"}.isdisjoint(unit.words) else []
        output = scratch / ("unit.obj" if makes_object else "unit.ptx")
        outputs = ["--keep", "--keep-dir", str(scratch), "-o", str(output)]
        words = [*unit.words, *mode, *outputs, str(unit.source)]
        done = self.toolchain.run_nvcc(words, unit.folder, folders)
        result = Result(done.status == 0, (done.errors + done.out).decode(errors="replace"))
        result.reached_host_step = any(scratch.glob("*.fatbin.c"))
        result.files = [_files_of(each.read_bytes(), unit.folder) for each in scratch.glob("*.ii")]
        for ptx in scratch.glob("*.ptx"):
            result.idle_kernels = kernels.idle(ptx.read_text(errors="replace"))
        return self._with_symbols(result, scratch) if makes_object else result

    def _with_symbols(self, result: Result, scratch: Path) -> Result:
        if result.succeeded:
            result.symbols = symbols.read(scratch / "unit.obj")
        return result
