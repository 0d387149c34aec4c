"""Turns what clang says of a file into what cl.exe would say."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from . import diagnostics, openmp, reading, second_look, strictness, temporaries
from .diagnostics import Diagnostic
from .options import Options
from .preprocessed import Edit, Preprocessed
from .programs import Outcome
from .reading import Unit
from .warning_policy import Policy


def _read(outcome: Outcome) -> list[Diagnostic]:
    return diagnostics.read(strictness.with_real_builtins(outcome.diagnostics))


def _outcome(succeeded: bool, said: Sequence[Diagnostic]) -> Outcome:
    is_sound = succeeded and not any(each.is_error for each in said)
    return Outcome(is_sound, b"", diagnostics.written(said))


def of_preprocessing(
    outcome: Outcome,
    text: bytes,
    stand_ins: Sequence[str],
    options: Options,
    folder: str,
    errors: Mapping[str, int],
) -> Outcome:
    """`errors` has cl.exe's number for each of clang's warnings that was made an error."""
    # nvcc.exe is given the other form of line markers.
    source = Preprocessed(text.replace(b"\n#line ", b"\n# "), stand_ins)
    policy = Policy(source, options, folder)
    said = []
    for each in _read(outcome):
        numbers = [number for flag, number in errors.items() if each.says(rf"-W{flag}\]$")]
        if each.kind != "warning":
            said.append(each.numbered(numbers[0]) if numbers else each)
        # A stand-in may spell a macro differently from Microsoft's header.
        elif _is_between_users_macros(each, stand_ins) and (judged := policy.judged(each)):
            said.append(judged)
    return _outcome(outcome.succeeded, said)


def _is_between_users_macros(warning: Diagnostic, stand_ins: Sequence[str]) -> bool:
    text = diagnostics.written([warning]).decode(errors="replace")
    places = re.findall(r"(?m)^(.*?):\d+:\d+: (?:warning|note): ", text)
    return not places[0].startswith("<") and not any(p.startswith(tuple(stand_ins)) for p in places)


class Review:
    def __init__(self, source: Preprocessed, options: Options, folder: str, unit: Unit) -> None:
        self._source, self._options, self._unit = source, options, unit
        self._policy = Policy(source, options, folder)
        self._refusals = [] if unit.is_nvccs else strictness.refusals(options, unit.is_c)
        self._names: list[str] = []
        if not unit.is_nvccs:
            self._names += [each.flag for each in self._refusals]
            self._names += [*self._policy.flags(), "zero-length-array"]

    def flags(self) -> list[str]:
        """They turn on the warnings of clang's that `run` reads."""
        shows_clangs = self._options.wants_clangs_warnings and not self._unit.is_nvccs
        flags = [] if shows_clangs else ["-Wno-everything"]
        for name in dict.fromkeys(self._names):
            flags += [f"-W{name}", f"-Wno-error={name}"]
        return [*flags, *second_look.HINT_FLAGS]

    def _judged(self, said: Diagnostic) -> Diagnostic | None:
        if said.kind != "warning":
            numbers = [n for n, pattern in second_look.OF_FLEXIBLE_ARRAYS if said.says(pattern)]
            return said.numbered(numbers[0]) if numbers else said
        if refusal := next((each for each in self._refusals if each.fits(said)), None):
            return said.numbered(refusal.number)
        return None if self._unit.is_nvccs else self._policy.judged(said)

    def run(
        self, build: Callable[[bytes], Outcome], check: Callable[[bytes, list[str]], Outcome]
    ) -> Outcome:
        """`build` compiles a text, and `check` only checks one, with more flags."""
        source, options = self._source, self._options
        found = list(reading.findings(source, options, self._unit))
        edits = [each for each in found if isinstance(each, Edit)]
        edits += openmp.edits(source, options)
        outcome = build(source.edited(edits))
        said = _read(outcome)
        binds_temporaries = not options.conforms("referenceBinding", not options.is_permissive)
        if (
            not outcome.succeeded
            and binds_temporaries
            and (more := temporaries.edits(source, said))
        ):
            again = build(source.edited(edits + more))
            if temporaries.HELPER not in again.diagnostics:
                outcome, said, edits = again, _read(again), edits + more

        def look_again(changes: list[Edit], flags: list[str]) -> list[Diagnostic]:
            return _read(check(source.edited(edits + changes), flags))

        refused = []
        if outcome.succeeded:
            refused = list(
                dict.fromkeys(second_look.refusals(source, said, self._unit.is_c, look_again))
            )
        places = {each.place for each in refused}
        said = [each for each in found if isinstance(each, Diagnostic)] + said
        judged = (self._judged(each) for each in said if each.is_error or each.place not in places)
        kept = [each for each in judged if each] + refused
        return _outcome(outcome.succeeded, kept)
