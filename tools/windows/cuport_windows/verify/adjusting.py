"""Turns a build's flags into those that `verify` compiles with: the user's options are added."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..build import options
from ..cl.options import OptionError, Options
from ..toolchain import dropin
from .plan import Plan, Unit
from .report import BUILD_OPTION, Finding, Place, places_of, shown

# CUDA 13 starts here.
_OLDEST_ARCHITECTURE = 75
_FOR_THE_DEVICE_ALONE = re.compile(r"--?(ptx|cubin|fatbin|optix-ir)")
# nvcc refuses these beside -gencode, and nothing is linked.
_LINK_TIME_OPTIMISATION = ("-dlto", "--dlink-time-opt", "-lto", "--lto")
# Without these, code that builds on Linux would mean something else.
_WORTH_A_NOTE = re.compile(r"-std=.*|-fopenmp|-include|-isystem.*")


@dataclass(frozen=True)
class Additions:
    for_preprocessor: Sequence[str]
    standard: str
    architecture: str
    for_nvcc: Sequence[str]
    for_cl: Sequence[str]
    with_dropin: bool


def _one_architecture(named: Sequence[str]) -> str:
    """The newest, since it reaches the most code, and each more would take as long again."""
    found = re.findall(r"(?:sm|compute)_(\d+)([af]?)", " ".join(named))
    number, suffix = max([(_OLDEST_ARCHITECTURE, ""), *((int(n), s) for n, s in found)])
    return f"-gencode=arch=compute_{number}{suffix},code=sm_{number}{suffix}"


def _accepted_by_cl(words: list[str], unit: Unit, plan: Plan) -> list[str]:
    """Reports each option at which cl.exe would stop, and goes on without it."""
    while True:
        try:
            ignored = Options(words, str(unit.folder)).ignored
            break
        except OptionError as error:
            files = [unit.build_file] if unit.build_file else []
            anywhere = Place(str(unit.build_file or unit.source))
            place = next(places_of(re.escape(error.option), files), anywhere)
            message = f"cl.exe stops with {error}"
            plan.findings.append(Finding(BUILD_OPTION, place, message))
            words = [word for word in words if error.option not in (word, word[1:])]
    for word in filter(_WORTH_A_NOTE.fullmatch, ignored):
        giver = shown(unit.build_file) if unit.build_file else "The command line"
        plan.notes.append(f"{giver} gives cl.exe {word}, which it ignores (D9002).")
    return [word for word in words if word not in ignored]


def adjusted(unit: Unit, additions: Additions, plan: Plan) -> Unit:
    # A build that links cuport::dropin has its flags already.
    is_in_flags = any(word.endswith(dropin.HEADER) for word in unit.words)
    adds_dropin = (unit.has_dropin or additions.with_dropin) and not is_in_flags
    has_dropin = adds_dropin or is_in_flags
    words = [*unit.words, *additions.for_preprocessor]
    if not unit.is_cuda:
        is_for_c = re.fullmatch(r"c\d+", additions.standard) is not None
        applies = additions.standard and is_for_c == (unit.source.suffix == ".c")
        words += [f"/std:{additions.standard}"] if applies else []
        words += additions.for_cl
        words = dropin.find().around_cl(words) if adds_dropin else words
        return replace(unit, words=tuple(_accepted_by_cl(words, unit, plan)), has_dropin=has_dropin)

    words += additions.for_nvcc
    words = dropin.find().around_nvcc(words) if adds_dropin else words
    own, for_host = options.split_host_options(words)
    own = [word for word in own if word not in _LINK_TIME_OPTIMISATION]
    own = ["-ptx" if _FOR_THE_DEVICE_ALONE.fullmatch(word) else word for word in own]
    own, architectures = options.taken_out(own, options.ARCHITECTURE)
    own.append(
        _one_architecture([additions.architecture] if additions.architecture else architectures)
    )
    own, standards = options.taken_out(own, "--?std")
    standards += [additions.standard] if "++" in additions.standard else []
    own += [f"-std={standard}" for standard in standards[-1:]]
    words = options.joined_for_nvcc(own, _accepted_by_cl(for_host, unit, plan))
    return replace(unit, words=tuple(words), has_dropin=has_dropin)
