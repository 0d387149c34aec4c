"""Decides which of cl.exe's warnings are errors, from its options and `#pragma warning`.

A warning that is no error is left out, unless it says that the program differs from Linux's.
"""

from __future__ import annotations

import bisect
import functools
import os
import re
from typing import NamedTuple

from . import warning_table as table
from .diagnostics import Diagnostic
from .options import Options
from .preprocessed import Place, Preprocessed

_HIGHEST_LEVEL = 4
_PRAGMA = rb"warning\s*\(([^()]*)\)"
_PLAIN_DECLARATION = (
    rb"(?:for\s*\(\s*)?(?:const\s+)?"
    rb"(?:(?:(?:unsigned|long|short|int|char|float|double|bool|(?:std::)?size_t|u?int\d+_t)\s*)+"
    rb"|[\w:\s]+\*)"
)
# libc++ deprecates other things than Microsoft's library does.
_IN_THE_STAND_IN_LIBRARY = rb"/(cxx-headers-\w+|headers/cxx)/.*: note: .*deprecated here"


class _State(NamedTuple):
    level: int
    settings: dict[int, str]
    """For a warning's number: "disable", "error", or its own level."""

    def changed(self, numbers: list[int], setting: str) -> _State:
        kept = {number: each for number, each in self.settings.items() if number not in numbers}
        new = dict.fromkeys(numbers, setting) if setting not in ("default", "once") else {}
        return self._replace(settings={**kept, **new})


def _from_options(options: Options) -> _State:
    level = {"w": "0", "Wall": "4", "": "1"}.get(given := options.last("w|W[0-4]|Wall"), given[1:])
    state = _State(int(level), {})
    if options.last("sdl-?") == "sdl":
        state = state.changed(list(table.ERRORS_UNDER_SDL), "error")
    for each in options.every(r"w[1-4de]\d+"):
        setting = {"d": "disable", "e": "error"}.get(each[1], each[1])
        state = state.changed([int(each[2:])], setting)
    return state


class Policy:
    def __init__(self, source: Preprocessed, options: Options, folder: str) -> None:
        self._source, self._options, self._folder = source, options, folder
        self._first = _from_options(options)
        self._are_errors = options.last("WX-?") == "WX" and not options.wants_clangs_warnings

    def flags(self) -> list[str]:
        """The names of clang's warnings that may matter. The others would only cost time."""
        wanted = {*table.ERRORS_BY_DEFAULT, *table.ALWAYS_SHOWN}
        wanted.update(n for n, setting in self._first.settings.items() if setting == "error")
        wants_all = self._are_errors or re.search(
            rb"warning\s*\([^()]*error\s*:", self._source.text
        )
        rows = (row for row in table.ROWS if wants_all or wanted.issuperset(row.numbers))
        return list(dict.fromkeys(row.flag for row in rows if row.flag))

    @functools.cached_property
    def _pragmas(self) -> list[tuple[int, str]]:
        """The offset and the arguments of each."""
        text = self._source.text
        return [
            (found.end(), found[1].decode(errors="replace"))
            for found in re.finditer(_PRAGMA, text)
            if re.search(rb"pragma[\s(]*$", text[max(0, found.start() - 20) : found.start()])
        ]

    @functools.cached_property
    def _history(self) -> tuple[list[int], list[_State], list[tuple[int, int, list[int]]]]:
        """Where the state changes, each state, and where `suppress` holds for which numbers."""
        offsets, states, suppressed = [-1], [self._first], []
        pushed = []
        for offset, arguments in self._pragmas:
            state = states[-1]
            for part in arguments.split(";"):
                setting, _, rest = (each.strip() for each in part.partition(":"))
                numbers = [int(n) for n in re.findall(r"\d+", rest.partition(",")[0])]
                numbers = [n + 4000 if n < 1000 else n for n in numbers]
                if setting.startswith("push"):
                    pushed.append(state)
                    state = (
                        state._replace(level=int(setting[-1])) if setting[-1].isdigit() else state
                    )
                elif setting == "pop":
                    state = pushed.pop() if pushed else state
                elif setting == "suppress":
                    line = self._source.match(rb".*(?:\s|#.*)*.*", offset)
                    suppressed.append((offset, line.end() if line else offset, numbers))
                else:
                    state = state.changed(numbers, setting)
            offsets.append(offset)
            states.append(state)
        return offsets, states, suppressed

    def _external_level(self, place: Place) -> int:
        given = self._options.last("external:W[0-4]")
        path = os.path.abspath(os.path.join(self._folder, os.fsdecode(place.file)))
        folders = (os.path.abspath(os.path.join(self._folder, e)) for e in self._options.external)
        # The preprocessed text does not say which headers these two options mean.
        may_be_any = self._options.last("external:(anglebrackets|env:.*)")
        is_external = path.startswith(tuple(each + "/" for each in folders))
        is_external |= bool(may_be_any) and not self._is_in_the_source(place)
        return int(given[-1]) if given and is_external else _HIGHEST_LEVEL

    def _is_in_the_source(self, place: Place) -> bool:
        return place.file == self._source.parts[-1].file

    def _kind(self, number: int, level: int, place: Place, offset: int | None) -> str:
        """ "error", "warning", or nothing for a warning that is left out."""
        offsets, states, suppressed = self._history
        # For code generation, what counts is the state at the function's start, which is unknown.
        is_unsure = offset is None or number in table.OF_CODE_GENERATION
        if is_unsure and any(str(number) in arguments for _, arguments in self._pragmas):
            return ""
        at = offset or 0
        state = states[bisect.bisect_right(offsets, at) - 1]
        setting = state.settings.get(number, str(level))
        if setting == "disable" or any(a <= at <= b and number in n for a, b, n in suppressed):
            return ""
        if number in table.ERRORS_BY_DEFAULT and number not in state.settings:
            return "error"
        shown_up_to = min(state.level, self._external_level(place))
        is_on = shown_up_to >= (int(setting) if setting.isdigit() else 1)
        if is_on and (self._are_errors or setting == "error"):
            return "error"
        return "warning" if number in table.ALWAYS_SHOWN else ""

    def _is_plain_local(self, offset: int) -> bool:
        source = self._source
        block = source.opening(offset)
        if block is None or not re.fullmatch(_PLAIN_DECLARATION, source.statement_before(offset)):
            return False
        is_static = re.search(rb"\b(static|constexpr)\b", source.statement_before(offset))
        return not is_static and not re.search(rb"namespace|extern", source.statement_before(block))

    def _fits(self, row: table.Row, said: Diagnostic, place: Place, offset: int | None) -> bool:
        if row.numbers[0] in table.OF_CODE_GENERATION and not self._is_in_the_source(place):
            return False
        if re.search(_IN_THE_STAND_IN_LIBRARY, said.notes):
            return False
        if not row.at:
            return True
        if offset is None or not self._source.match(row.at.encode(), offset):
            return False
        return not row.is_of_local or self._is_plain_local(offset)

    def judged(self, said: Diagnostic) -> Diagnostic | None:
        """A warning of clang's or of reading.py's, as cl.exe would give it."""
        place = said.place
        flag = re.search(rb"\[-W([^],]*)\]$", said.text)
        name = flag[1].decode() if flag else ""
        # Narrowing in the binding of a reference has a flag of its own.
        name = name.removesuffix("-const-reference")
        rows = [row for row in table.ROWS if row.flag in (name, "") and said.says(row.said)]
        if place is None or not rows:
            return None
        offsets: list[int | None] = [*self._source.offsets(place)] or [None]
        row = next((each for each in rows if self._fits(each, said, place, offsets[0])), None)
        if row is None:
            return None
        kinds = {self._kind(n, row.level, place, at) for n in row.numbers for at in offsets}
        if "" in kinds:
            return None
        kind = "error" if kinds == {"error"} else "warning"
        is_numbered = said.says(r"^C\d{4}: ")
        return said._replace(kind=kind) if is_numbered else said.numbered(row.numbers[0], kind)
