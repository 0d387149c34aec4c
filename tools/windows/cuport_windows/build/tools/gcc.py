"""gcc and g++, as cl.exe and link.exe."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from ...cl.command_lines import with_response_files_read
from ...messages import Failure, say
from ...toolchain.toolchain import scratch_folder
from .. import options
from . import linking
from .windows import Windows

SOURCE = re.compile(r".*\.(c|cc|cp|cpp|cxx|c\+\+|C|CPP)")

_WITH_A_VALUE = re.compile(
    r"(-[oxlLDUI]|-M[FTQ]|-include|-isystem|-iquote|-idirafter|-Xlinker|--param)(.*)", re.DOTALL
)
_FOR_THE_DRIVER = re.compile(r"-[cEPSv]|-MM?D?|-M[PG]|-shared|--shared")
_FOR_THE_LINKER = re.compile(r"-Wl,.*|-s|-static.*|-rdynamic|-(no-)?pie")
_INCLUDED = re.compile(rb"^Note: including file: *(.*?)\r?\n", re.MULTILINE)
# Makefiles compare these with the least that they need. The language is that of this GCC or later.
_ANSWERS = {
    "--version": "cuport's stand-in for GCC, which builds for Windows 12.0.0",
    "-dumpversion": "12",
    "-dumpfullversion": "12.0.0",
    "-dumpmachine": "x86_64-pc-windows-msvc",
}


def warn_of_lost(words: Sequence[str]) -> None:
    if words:
        say(f"warning: MSVC has no equivalent for {' '.join(dict.fromkeys(words))}; it is left out")


class _CommandLine:
    def __init__(self, words: Sequence[str], is_for_cxx: bool) -> None:
        self.sources: dict[str, bool] = {}
        """Whether each is C."""
        self.for_compiler: list[str] = []
        self.for_linker: list[str] = []
        """The sources are among these, since the order counts."""
        self.switches: set[str] = set()
        self.values: dict[str, list[str]] = {"-o": [], "-MF": [], "-MT": [], "-MQ": []}
        language = "none"
        remaining = iter(with_response_files_read(words, "."))
        for word in remaining:
            if named := _WITH_A_VALUE.fullmatch(word):
                option, value = named[1], named[2] or next(remaining, "")
                if option == "-x":
                    language = value
                else:
                    self._add_value(option, value)
            elif _FOR_THE_DRIVER.fullmatch(word):
                self.switches.add(word.replace("--", "-"))
            elif _FOR_THE_LINKER.fullmatch(word):
                self.for_linker.append(word)
            elif word.startswith("-") and word != "-":
                self.for_compiler.append(word)
            else:
                self._add_file(word, language, is_for_cxx)

    def _add_value(self, option: str, value: str) -> None:
        if option in self.values:
            self.values[option].append(value)
        elif option in ("-l", "-L", "-Xlinker"):
            self.for_linker.append(option.replace("-Xlinker", "-Wl,") + value)
        elif option != "--param":
            self.for_compiler.append(option + value)

    def _add_file(self, name: str, language: str, is_for_cxx: bool) -> None:
        if language not in ("none", "c", "c++") or re.search(r"\.([sS]|asm|h|hpp|[fF]\d*)$", name):
            raise Failure(f"{name}: MSVC compiles only C and C++ sources")
        if language != "none":
            self.sources[name] = language == "c"
        elif SOURCE.fullmatch(name) or name == "-":
            self.sources[name] = not is_for_cxx and name.endswith((".c", "-"))
        self.for_linker.append(name)

    def last(self, option: str) -> str:
        return "".join(self.values[option][-1:])

    def has(self, *switches: str) -> bool:
        return not self.switches.isdisjoint(switches)


def _for_make(path: str) -> str:
    return re.sub(r"([ #])", r"\\\1", path).replace("$", "$$")


def _rule(line: _CommandLine, source: str, target: str, headers: Sequence[str]) -> bytes:
    """The toolchain's headers are in it too. A change of them rebuilds everything anyway."""
    targets = [*line.values["-MT"], *map(_for_make, line.values["-MQ"])] or [_for_make(target)]
    needed = [_for_make(each) for each in dict.fromkeys(headers)]
    text = " \\\n ".join([f"{' '.join(targets)}: {_for_make(source)}", *needed]) + "\n"
    return os.fsencode(text + "".join(f"{each}:\n" for each in needed if line.has("-MP")))


def _as_named_by_gcc(header: str) -> str:
    """make knows a generated header by its path from the current folder."""
    is_below = Path(header).is_relative_to(Path.cwd())
    return os.path.relpath(header) if is_below else os.path.normpath(header)


def _write(path: str, text: bytes) -> None:
    if path in ("", "-"):
        sys.stdout.buffer.write(text)
    else:
        Path(path).write_bytes(text)


def _compile(windows: Windows, line: _CommandLine, source: str, scratch: Path, output: str) -> int:
    """Compiles one source to `output`, or does as -E or -M says."""
    is_c, stem = line.sources[source], Path(source).stem
    words = [*options.gccs_defaults(is_c), *options.for_cl(line.for_compiler)]
    # GCC passes over a standard that is for the other language.
    words = [word for word in words if not word.startswith("/std:") or ("++" in word) != is_c]
    only_lists, only_preprocesses = line.has("-M", "-MM"), line.has("-M", "-MM", "-E")
    lists = only_lists or line.has("-MD", "-MMD")
    words += (
        ["-EP" if line.has("-P") else "-E"]
        if only_preprocesses
        else ["-c", f"-Fo{scratch}/output.obj"]
    )
    words += ["-showIncludes"] * lists + ["-TC" if is_c else "-TP"]
    if source == "-":
        source = str(scratch / "stdin")
        Path(source).write_bytes(sys.stdin.buffer.read())
    done = windows.output_of_cl([*words, source])
    written, errors = (_INCLUDED.sub(b"", each) for each in (done.stdout, done.stderr))
    sys.stderr.buffer.write(errors)
    if done.returncode != 0:
        return 1
    if lists:
        found = _INCLUDED.findall(done.stdout + done.stderr)
        headers = [_as_named_by_gcc(os.fsdecode(each)) for each in found]
        target = f"{stem}.o" if only_preprocesses else line.last("-o") or f"{stem}.o"
        beside = line.last("-o") if only_lists else str(Path(target).with_suffix(".d"))
        _write(line.last("-MF") or beside, _rule(line, source, target, headers))
    if not only_preprocesses:
        shutil.copyfile(scratch / "output.obj", output)
    elif not only_lists:
        _write(line.last("-o"), written)
    return 0


def run(windows: Windows, words: Sequence[str], is_for_cxx: bool) -> int:
    for question in set(words).intersection(_ANSWERS) or ["--version"] * (list(words) == ["-v"]):
        print(_ANSWERS[question])
        return 0
    line = _CommandLine(words, is_for_cxx)
    links = not line.has("-c", "-E", "-M", "-MM")
    if line.has("-S"):
        raise Failure("-S: MSVC writes no assembly that GNU's tools could read")
    if not (line.for_linker if links else line.sources):
        raise Failure("no input files")
    if not links and line.last("-o") and len(line.sources) > 1:
        raise Failure("-o cannot name the outputs of several sources")
    warn_of_lost(options.lost("compiler", line.for_compiler) if line.sources else [])
    with scratch_folder() as name:
        scratch = Path(name)
        objects = {}
        for index, source in enumerate(line.sources):
            named = line.last("-o") or f"{Path(source).stem}.o"
            objects[source] = f"{scratch}/{index}-{Path(source).stem}.obj" if links else named
            if _compile(windows, line, source, scratch, objects[source]) != 0:
                return 1
        if not links:
            return 0
        inputs = linking.inputs_of(windows, [objects.get(word, word) for word in line.for_linker])
        warn_of_lost(inputs.lost)
        inputs.options += ["/DEBUG"] * ("-g" in line.for_compiler)
        output = line.last("-o") or "a.out"
        return linking.link(windows, inputs, output, line.has("-shared"), scratch)
