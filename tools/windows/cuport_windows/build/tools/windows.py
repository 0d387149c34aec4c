"""The programs of `cuport windows`, with the user's wishes added and Linux's folders taken out."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ...cl.command import linker_words
from ...cl.command_lines import LINK, linux_path, with_response_files_read
from ...cl.options import Options as ClOptions
from ...link.options import Options as LinkOptions
from ...messages import Failure
from ...toolchain import dropin
from ...toolchain.toolchain import PROGRAM
from .. import options
from ..binaries import Kind, kind_of
from . import architectures, launchers, settings

WORK = "CUPORT_BUILD_WORK"
DLLS = "dlls"
"""The folder, in the one that WORK names, with a link to each DLL that the project has."""

_HOST_COMPILER = r"-ccbin|--compiler-bindir"
# CMake's test for a function declares it wrongly on purpose, so no header may come before it.
_LOOKS_FOR_A_SYMBOL = re.compile(r"[-/]DCHECK_(FUNCTION|VARIABLE)_EXISTS=.*")


def offer_dll(work: Path, dll: Path) -> None:
    link = work / DLLS / dll.name
    link.parent.mkdir(parents=True, exist_ok=True)
    partial = link.with_name(f"{os.getpid()}.partial")
    partial.symlink_to(dll.absolute())
    partial.replace(link)


def _make_usable(linked: Path) -> None:
    """Lets the build start a program that it has linked, and its programs find a DLL."""
    kind = kind_of(linked) if WORK in os.environ and linked.is_file() else None
    if kind is Kind.DLL:
        offer_dll(Path(os.environ[WORK]), linked)
    elif kind is Kind.PROGRAM:
        launchers.mark(linked)
        # CTest and the shell, unlike Windows, do not add .exe to a program's name.
        plain = linked.with_suffix("")
        if linked.suffix == ".exe" and (not os.path.lexists(plain) or launchers.is_script(plain)):
            launchers.write_script(plain, linked)


def _output_of(words: Sequence[str]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([sys.executable, PROGRAM, *words], capture_output=True, check=False)


class Windows:
    def __init__(self, kit: Path, command: Callable[[list[str]], int]) -> None:
        self._run = command
        self.kit = kit
        self.settings = settings.read(kit)
        self.placeholders = (kit / "lib/x64").resolve()

    def llvm(self, name: str) -> str:
        return os.path.join(self.settings.llvm_folder, name)

    def _command(self, name: str, words: Sequence[str]) -> list[str]:
        own = list(self.settings.choices)
        declines = (
            each.endswith(dropin.HEADER) or _LOOKS_FOR_A_SYMBOL.match(each) for each in words
        )
        if name in ("cl", "nvcc") and self.settings.with_dropin and not any(declines):
            own.append("--dropin")
        return [name, *own, *words]

    def _folders_for(self, given: str) -> list[str]:
        """Of Linux's include folders, only the header-only libraries have a counterpart."""
        folder = Path(os.path.abspath(linux_path(given)))
        for system in ("/usr/include", "/usr/local/include"):
            if folder.is_relative_to(system):
                roots = (*self.settings.prefixes, self.settings.borrowed)
                inside = folder.relative_to(system)
                return [str(Path(root, "include", inside)) for root in roots]
        owner = "" if folder.is_relative_to(self.kit) else options.owner_of(folder)
        if owner == "cuda":
            return [f"{self.kit}/include", f"{self.kit}/include/cccl"]
        # The compilers fetch Python's and PyTorch's headers for Windows when a source asks.
        return [] if owner else [given]

    def _with_windows_folders(self, words: Iterable[str]) -> list[str]:
        kept = []
        remaining = iter(words)
        for word in remaining:
            named = None if os.path.isfile(word) else options.FOLDER_OPTION.fullmatch(word)
            if named:
                option = "-isystem=" if named[1] in ("-isystem", "--system-include") else "-I"
                folders = self._folders_for(named[2] or next(remaining, ""))
                kept += [option + folder for folder in folders]
            else:
                kept.append(word)
        return kept

    def _last_folders(self) -> list[str]:
        return [f"{root}/include" for root in (*self.settings.prefixes, self.settings.borrowed)]

    def is_placeholder(self, word: str) -> bool:
        return word.endswith(".lib") and Path(word).resolve().parent == self.placeholders

    def _for_linker(self, words: Iterable[str]) -> list[str]:
        """The linker fetches one of NVIDIA's libraries when it is named without a folder."""
        kept = []
        for word in words:
            folder = re.fullmatch(r"[-/]libpath:(.*)", word, re.IGNORECASE)
            if not (folder and Path(linux_path(folder[1])).resolve() == self.placeholders):
                kept.append(Path(word).name if self.is_placeholder(word) else word)
            if os.path.isfile(word) and kind_of(word) is Kind.LINUX:
                raise Failure(f"could not open '{word}' as a file for Windows: it is Linux's")
        return kept + [f"/libpath:{prefix}/lib" for prefix in self.settings.prefixes]

    def _cl_command(self, given: Sequence[str]) -> list[str]:
        words = with_response_files_read(given, ".")
        end = next((at for at, word in enumerate(words) if word in LINK), len(words))
        own = self._with_windows_folders(words[:end])
        own = [word.replace("-isystem=", "-I", 1) for word in own]
        own += [f"-I{folder}" for folder in self._last_folders()]
        return self._command("cl", own + (self._for_linker(words[end:]) if words[end:] else []))

    def cl(self, words: Sequence[str]) -> int:
        status = self._run(self._cl_command(words))
        read = ClOptions(words, ".")
        if status == 0 and read.links:
            _make_usable(LinkOptions(linker_words(read)).output)
        if status == 0 and read.last("Yc.*") and read.last("Fp.+"):
            # No header is precompiled here, and Ninja would go on asking for the file.
            Path(linux_path(read.last("Fp.+").removeprefix("Fp"))).touch()
        return status

    def output_of_cl(self, words: Sequence[str]) -> subprocess.CompletedProcess[bytes]:
        return _output_of(self._cl_command(words))

    def nvcc(self, given: Sequence[str]) -> int:
        words, _ = options.taken_out(options.with_options_files_read(given, Path()), _HOST_COMPILER)
        words = architectures.chosen(self._with_windows_folders(words), self.settings.architecture)
        words = [f"-l{Path(word).stem}" if self.is_placeholder(word) else word for word in words]
        words = [word for word in words if word != f"-L{self.kit}/lib/x64"]
        words += [f"-isystem={folder}" for folder in self._last_folders()]
        if {"-v", "--verbose"}.isdisjoint(words):
            status = self._run(self._command("nvcc", words))
            for output in options.taken_out(words, "-o|--output-file")[1] if status == 0 else []:
                _make_usable(Path(output if os.path.splitext(output)[1] else f"{output}.exe"))
            return status
        done = _output_of(self._command("nvcc", words))
        sys.stdout.buffer.write(done.stdout)
        sys.stderr.buffer.write(self._naming_the_kit(done.stderr))
        return done.returncode

    def _naming_the_kit(self, verbose: bytes) -> bytes:
        """CMake learns from nvcc's verbose output where the toolkit is."""
        values = {
            "TOP": str(self.kit),
            "NVVMIR_LIBRARY_DIR": f"{self.kit}/nvvm/libdevice",
            "INCLUDES": f'"-I{self.kit}/include" "-I{self.kit}/include/cccl"',
        }
        lines = []
        for line in verbose.splitlines(keepends=True):
            name = os.fsdecode(line).removeprefix("#$ ").partition("=")[0]
            lines.append(os.fsencode(f"#$ {name}={values[name]}\n") if name in values else line)
        return b"".join(lines)

    def lib(self, words: Sequence[str]) -> int:
        return self._run(self._command("lib", words))

    def link(self, given: Sequence[str]) -> int:
        words = self._for_linker(with_response_files_read(given, "."))
        status = self._run(self._command("link", words))
        if status == 0:
            _make_usable(LinkOptions(words).output)
        return status

    def rc(self, words: Sequence[str]) -> int:
        """llvm-rc would preprocess with Linux's headers, so cl does that."""
        *rest, source = words
        rest, outputs = options.taken_out(rest, "[-/]fo")
        output = outputs[-1] if outputs else str(Path(source).with_suffix(".res"))
        macros = ["-DRC_INVOKED", *(word for word in rest if word.lower() != "/nologo")]
        done = self.output_of_cl([*macros, "-E", "-TC", source])
        sys.stderr.buffer.write(done.stderr)
        if done.returncode != 0:
            return done.returncode
        text = Path(f"{output}.rc")
        text.write_bytes(done.stdout)
        folders = [os.path.dirname(source) or ".", *(w[2:] for w in rest if w[1:2] == "I")]
        searched = [word for folder in folders if folder for word in ("-I", folder)]
        return subprocess.call(
            [self.llvm("llvm-rc"), "-no-preprocess", *searched, "-fo", output, "--", text]
        )
