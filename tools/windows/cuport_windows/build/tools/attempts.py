"""One source and its compiler, in the form that cl.exe and nvcc.exe share."""

from __future__ import annotations

import abc
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ... import compilers
from ...cl import command
from ...cl.options import OptionError, Options
from ...toolchain import dropin, headers
from ...toolchain.toolchain import Attempt, Toolchain, scratch_folder
from .. import kernels, options
from . import architectures

_DEPFILE = "-MF|--dependency-output"
_WRITES_A_DEPFILE = re.compile(r"-MM?D|--generate-(nonsystem-)?dependencies-with-compile")
_WRITES_MORE = re.compile(r"--?(keep|save-temps|time).*")
_MAKES_AN_OBJECT = re.compile(r"-(c|dc|dw)|--(compile|device-[cw])")
_MAKES_DEVICE_CODE = re.compile(r"--?(ptx|cubin|fatbin|optix-ir|ltoir)")
_OLDEST_ARCHITECTURE = 75


def refused_by_cl(words: Sequence[str]) -> tuple[list[str], list[OptionError]]:
    """The words without those at which cl.exe would stop, and its error for each of them."""
    kept = list(words)
    errors: list[OptionError] = []
    while True:
        try:
            Options(kept, ".")
            return kept, errors
        except OptionError as error:
            rest = [word for word in kept if error.option not in (word, word[1:])]
            if rest == kept:
                raise
            kept = rest
            errors.append(error)


class Compile(abc.ABC):
    tool: str

    def __init__(self, toolchain: Toolchain, words: list[str], source: str) -> None:
        self.toolchain, self.words, self.source = toolchain, words, source
        self.object = ""
        """It is empty unless the command compiles this source, and no other, to an object."""
        self.outputs: list[str] = []
        """All that the command writes; empty where that is not known."""
        self.only_preprocesses = False

    @abc.abstractmethod
    def attempt(self, words: list[str], folders: Sequence[Path], is_trial: bool) -> Attempt:
        """A trial writes nothing. `folders` are searched after the command line's."""

    @abc.abstractmethod
    def accepted(self, words: list[str]) -> list[str]:
        """The words without the options that the compiler refuses."""

    def lenient(self, words: list[str]) -> list[str]:
        """Words that cure the errors after which the compiler looks for no others."""
        return words


class Cl(Compile):
    tool = "cl"

    def __init__(self, toolchain: Toolchain, words: list[str], source: str) -> None:
        super().__init__(toolchain, words, source)
        read = Options(self.accepted(words), ".")
        self.only_preprocesses = read.only_preprocesses
        self.object = "" if read.only_preprocesses else command.object_file(read, source)
        self.outputs = [self.object] if self.object else []

    def attempt(self, words: list[str], folders: Sequence[Path], is_trial: bool) -> Attempt:
        errors = refused_by_cl(words)[1]
        if errors:
            return Attempt(1, b"", b"".join(os.fsencode(f"cl: {each}\n") for each in errors))
        words = ["-Zs"] * is_trial + words
        return compilers.attempt_cl(self.toolchain, words, self.source, folders, with_passes=True)

    def accepted(self, words: list[str]) -> list[str]:
        return refused_by_cl(words)[0]


class Nvcc(Compile):
    tool = "nvcc"

    def __init__(
        self, toolchain: Toolchain, words: list[str], sources: Sequence[str], linker: str
    ) -> None:
        super().__init__(toolchain, words, sources[0])
        self._linker = linker
        self.only_preprocesses = compilers.nvcc_prints_its_result(words)
        self.reached_host_step = False
        self.lost_kernels: list[kernels.Loss] = []
        output, depfile = (options.last_value(words, each) for each in (options.OUTPUT, _DEPFILE))
        makes_object = any(map(_MAKES_AN_OBJECT.fullmatch, words))
        makes_device_code = any(map(_MAKES_DEVICE_CODE.fullmatch, words))
        if len(sources) > 1 or not output or self.only_preprocesses:
            return
        self.object = output if makes_object and not makes_device_code else ""
        is_known = depfile or not any(map(_WRITES_A_DEPFILE.fullmatch, words))
        writes_more = any(map(_WRITES_MORE.fullmatch, words))
        if (makes_object or makes_device_code) and is_known and not writes_more:
            self.outputs = [output, depfile] if depfile else [output]

    def _run(self, words: list[str], folders: Sequence[Path], kept: str, is_trial: bool) -> Attempt:
        if is_trial:
            words = [*_without_outputs(words), f"-odir={kept}"]
            words += ["-c"] * (not any(map(_MAKES_AN_OBJECT.fullmatch, words)))
        keeps = not (self.only_preprocesses or any(map(_WRITES_MORE.fullmatch, words)))
        words = words + ["--keep", "--keep-dir", kept] * keeps
        return compilers.attempt_nvcc(self.toolchain, words, folders, self._linker)

    def attempt(self, words: list[str], folders: Sequence[Path], is_trial: bool) -> Attempt:
        with scratch_folder() as kept:
            done = self._run(words, folders, kept, is_trial)
            if is_trial or self.only_preprocesses:
                return done
            self.reached_host_step = any(Path(kept).glob("*.fatbin.c"))
            if done.status == 0:
                # nvcc.exe has kept nothing of a compile for the device alone, or with --keep.
                if any(_MAKES_DEVICE_CODE.fullmatch(w) or _WRITES_MORE.fullmatch(w) for w in words):
                    self._run(words, folders, kept, is_trial=True)
                self.lost_kernels = kernels.lost(Path(kept), Path.cwd())
        return done

    def accepted(self, words: list[str]) -> list[str]:
        own, for_host = options.split_host_options(words)
        kept, errors = refused_by_cl(for_host)
        words = options.joined_for_nvcc(own, kept) if errors else words
        return architectures.from_on(words, _OLDEST_ARCHITECTURE)

    def lenient(self, words: list[str]) -> list[str]:
        """nvcc looks for calls to host functions only once there is no other error."""
        without_gnu = ["--pre-include", str(headers.OWN / "without_gnu.h")]
        return dropin.find().around_nvcc_without_math([*words, *without_gnu])


def _without_outputs(words: list[str]) -> list[str]:
    rest, _ = options.taken_out(
        words, f"{options.OUTPUT}|{_DEPFILE}|-MT|-odir|--output-directory|--?keep-dir"
    )
    modes = (_WRITES_A_DEPFILE, _WRITES_MORE, _MAKES_DEVICE_CODE)
    return [word for word in rest if not any(each.fullmatch(word) for each in modes)]
