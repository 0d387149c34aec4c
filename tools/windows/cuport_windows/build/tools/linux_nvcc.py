"""nvcc.exe, for a command line that was written for Linux's nvcc."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ...toolchain.toolchain import scratch_folder
from .. import options
from ..binaries import Kind, kind_of
from . import gcc, launchers, linking
from .windows import Windows

_LINKED = re.compile(r"[^-].*\.(o|obj|a|lib|dll|so[\d.]*)")
_TAKES_A_FILE = re.compile(r"-include|--pre-include|-M[FT]|--dependency-(output|target-name)|-[ID]")
_COMPILES = r"-(c|dc|dw)|--(compile|device-[cw])"
_LISTS_HEADERS = r"-MM?|--generate-(nonsystem-)?dependencies"
_LISTS_HEADERS_TOO = r"-MM?D|--generate-(nonsystem-)?dependencies-with-compile"
_MAKES_NO_OBJECT = rf"{_LISTS_HEADERS}|-E|--preprocess|--?(ptx|cubin|fatbin|cuda|optix-ir|ltoir)"
_LINKS_DEVICE_CODE = r"-dlink|--device-link"
_FOR_THE_LAST_STEP = rf"--?(shared|lib|run|link)|{_LINKS_DEVICE_CODE}"
# An object with relocatable device code calls a function whose name starts like this.
_DEFINED_BY_A_DEVICE_LINK = "__cudaRegisterLinkedBinary"
# nvcc.exe cannot leave the system's headers out of a rule.
_NOT_ON_WINDOWS = {
    "-MM": "-M",
    "-MMD": "-MD",
    "--generate-nonsystem-dependencies": "-M",
    "--generate-nonsystem-dependencies-with-compile": "-MD",
}


class _CommandLine:
    def __init__(self, given: Sequence[str]) -> None:
        words = options.with_options_files_read(given, Path())
        words = [re.sub(r"^-o(?=.*[./])(?!=|dir|ptf)", "-o=", word) for word in words]
        words, self.outputs = options.taken_out(words, "-o|--output-file")
        words, self.folders = options.taken_out(words, "-odir|--output-directory")
        words, for_linker = options.taken_out(words, "-Xlinker|--linker-options")
        words, run_arguments = options.taken_out(words, "--?run-args")
        words, _ = options.taken_out(words, "--?cudart|-ccbin|--compiler-bindir")
        words, for_host = options.split_host_options(words)
        self.run_arguments = [each for value in run_arguments for each in value.split(",")]
        self.for_host = [word for word in for_host if not word.startswith(("-Wl,", "-l", "-L"))]
        self.own: list[str] = ["-shared"] * ("-shared" in for_host)
        self.sources: list[str] = []
        self.for_linker = [word for word in for_host if word not in self.for_host]
        self.for_linker += [f"-Wl,{each.replace(' ', ',')}" for each in for_linker]
        self.for_host = [word for word in self.for_host if word not in ("-shared", "-rdynamic")]
        remaining = iter(words)
        for word in remaining:
            named = re.fullmatch(
                r"(-L|--library-path|--library|-l(?!ib$|ink$|ineinfo$|to$|toir$|dir))=?(.*)", word
            )
            if _TAKES_A_FILE.fullmatch(word):
                self.own += [word, next(remaining, "")]
            elif named:
                option = "-L" if named[1] in ("-L", "--library-path") else "-l"
                self.for_linker += [
                    option + each for each in (named[2] or next(remaining, "")).split(",")
                ]
            elif not word.startswith("-") and (gcc.SOURCE.fullmatch(word) or word.endswith(".cu")):
                self.sources.append(word)
                self.for_linker.append(word)
            else:
                (self.for_linker if _LINKED.fullmatch(word) else self.own).append(word)

    def has(self, pattern: str) -> bool:
        return any(re.fullmatch(f"(?:{pattern})(=.*)?", word) for word in self.own)

    def output_or(self, default: str) -> str:
        return self.outputs[-1] if self.outputs else os.path.join(*self.folders[-1:], default)

    def for_nvcc(self) -> list[str]:
        own = [word for word in self.own if not re.fullmatch(_FOR_THE_LAST_STEP, word)]
        return options.for_nvcc([_NOT_ON_WINDOWS.get(word, word) for word in own], self.for_host)


def _compile(windows: Windows, line: _CommandLine, source: str, output: str) -> int:
    words = [*line.for_nvcc(), source, "-o", output] + ["-c"] * (not line.has(_COMPILES))
    if line.has(_LISTS_HEADERS_TOO) and not line.has("-MF|--dependency-output"):
        words += ["-MF", str(Path(output).with_suffix(".d"))]
    return windows.nvcc(words)


def _lacks_a_device_link(windows: Windows, files: Sequence[str]) -> bool:
    symbols = linking.symbols_of(windows, files)
    wanted = {name for _, name in symbols if name.startswith(_DEFINED_BY_A_DEVICE_LINK)}
    return bool(wanted - {name for kind, name in symbols if kind != "U"})


def _link_device_code(
    windows: Windows, line: _CommandLine, files: Sequence[str], output: str, scratch: Path
) -> int:
    """nvcc.exe knows objects and libraries by Windows's suffixes."""
    aliases = []
    for index, file in enumerate(filter(os.path.isfile, files)):
        suffix = ".lib" if kind_of(file) is Kind.LIBRARY else ".obj"
        aliases.append(scratch / f"input-{index}{suffix}")
        aliases[-1].symlink_to(os.path.abspath(file))
    words, _ = options.taken_out(line.for_nvcc(), "-x|--x|-MF|--dependency-output")
    words = [word for word in words if not re.fullmatch(_LISTS_HEADERS_TOO, word)]
    return windows.nvcc([*words, "-dlink", *map(str, aliases), "-o", output])


def _link(windows: Windows, line: _CommandLine, objects: dict[str, str], scratch: Path) -> int:
    inputs = linking.inputs_of(windows, [objects.get(word, word) for word in line.for_linker])
    gcc.warn_of_lost(inputs.lost)
    if line.has(_LINKS_DEVICE_CODE):
        return _link_device_code(windows, line, inputs.files, line.output_or("a_dlink.o"), scratch)
    if line.has("--?lib"):
        archive = line.output_or("a.a")
        Path(archive).unlink(missing_ok=True)
        members = [
            each for each in inputs.files if not each.endswith(".lib") or os.path.isfile(each)
        ]
        return subprocess.call([windows.llvm("llvm-ar"), "qcsL", archive, *members])
    if _lacks_a_device_link(windows, inputs.files):
        linked = str(scratch / "device_link.obj")
        if _link_device_code(windows, line, inputs.files, linked, scratch) != 0:
            return 1
        inputs.files.append(linked)
    inputs.files += ["cudadevrt.lib", "cudart.lib"]
    inputs.options += ["/DEBUG"] * line.has("-g|--debug")
    output = line.output_or("a.out")
    status = linking.link(windows, inputs, output, line.has("--?shared"), scratch)
    if status == 0 and line.has("--?run"):
        program = output if output.endswith(".exe") else f"{output}.exe"
        return subprocess.call([os.environ[launchers.RUNNER], program, *line.run_arguments])
    return status


def run(windows: Windows, words: Sequence[str]) -> int:
    line = _CommandLine(words)
    gcc.warn_of_lost(options.lost("compiler", line.for_host))
    if line.has(_MAKES_NO_OBJECT) or not line.for_linker:
        named = ["-o", line.outputs[-1]] if line.outputs else []
        named += [f"-odir={folder}" for folder in line.folders]
        if (
            line.has(_LISTS_HEADERS)
            and len(line.sources) == 1
            and not line.has("-MT|--dependency-target-name")
        ):
            named += ["-MT", f"{Path(line.sources[0]).stem}.o"]
        return windows.nvcc([*line.for_nvcc(), *line.sources, *named])
    only_compiles = line.has(_COMPILES)
    with scratch_folder() as name:
        objects = {}
        for index, source in enumerate(line.sources):
            stem = Path(source).stem
            kept = line.output_or(f"{stem}.o")
            objects[source] = kept if only_compiles else f"{name}/{index}-{stem}.obj"
            if _compile(windows, line, source, objects[source]) != 0:
                return 1
        return 0 if only_compiles else _link(windows, line, objects, Path(name))
