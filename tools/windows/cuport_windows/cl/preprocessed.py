"""Preprocessed text: where each part of it came from, and what is code and what a literal."""

from __future__ import annotations

import bisect
import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .programs import unescaped

_MARKER = rb'\n# (\d+) "([^\n]*)"([ \d]*)(?=\n)'
_RAW_OPENING = rb'R"(?:(?<!\wR")|(?<=\b[uUL]R")|(?<=\bu8R"))([^\s()\\"]{0,16})\('
# A number is matched too, since it may hold an apostrophe.
_LITERAL_OR_NUMBER = rb""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|\b\d[\w.']*"""
# Brackets are matched no further than this, so that the time stays proportional to the text.
_REACH = 20_000


class Place(NamedTuple):
    file: bytes
    line: int
    column: int

    def __bytes__(self) -> bytes:
        return b"%b:%d:%d" % (self.file, self.line, self.column)


class Edit(NamedTuple):
    """It must keep the number of lines."""

    start: int
    end: int
    text: bytes


def insertion(offset: int, text: bytes) -> Edit:
    return Edit(offset, offset, text)


class Part(NamedTuple):
    """The lines from one line marker to the next."""

    start: int
    end: int
    file: bytes
    line: int
    is_users: bool


class Preprocessed:
    def __init__(self, text: bytes, stand_in_folders: Sequence[str]) -> None:
        self.text = text
        self._stand_ins = tuple(os.fsencode(each + "/") for each in stand_in_folders)
        self._literals_of_line: dict[int, list[tuple[int, int]]] = {}
        self._lines_of_part: dict[int, list[int]] = {}

    @functools.cached_property
    def parts(self) -> list[Part]:
        parts = []
        start, file, line, is_users = 0, b"<stdin>", 1, True
        name_of = functools.cache(unescaped)
        # Each offset is one too large, because of the line break in front.
        for marker in re.finditer(_MARKER, b"\n" + self.text):
            parts.append(Part(start, marker.start(), file, line, is_users))
            start, file, line = marker.end(), name_of(marker[2]), int(marker[1])
            # The flag 3 marks a system header. The text that nvcc.exe writes has no flags.
            is_users = b"3" not in marker[3] and not file.startswith(self._stand_ins)
        return [*parts, Part(start, len(self.text), file, line, is_users)]

    @functools.cached_property
    def parts_of_file(self) -> dict[bytes, list[Part]]:
        found = defaultdict(list)
        for part in self.parts:
            found[part.file].append(part)
        return dict(found)

    @functools.cached_property
    def _starts(self) -> list[int]:
        return [part.start for part in self.parts]

    def part_at(self, offset: int) -> Part:
        return self.parts[bisect.bisect_right(self._starts, offset) - 1]

    def _lines(self, part: Part) -> list[int]:
        """Where each of its lines starts."""
        if part.start not in self._lines_of_part:
            breaks = re.compile(rb"\n").finditer(self.text, part.start, part.end - 1)
            self._lines_of_part[part.start] = [part.start, *(each.end() for each in breaks)]
        return self._lines_of_part[part.start]

    def place(self, offset: int) -> Place:
        part = self.part_at(offset)
        index = bisect.bisect_right(self._lines(part), offset) - 1
        return Place(part.file, part.line + index, offset - self._lines(part)[index] + 1)

    def offsets(self, place: Place) -> list[int]:
        """There are several where a file was included twice."""
        found = []
        for part in self.parts_of_file.get(place.file, ()):
            if 0 <= place.line - part.line < len(self._lines(part)):
                start = self._lines(part)[place.line - part.line]
                offset = start + place.column - 1
                if offset < part.end and self.text.find(b"\n", start, offset + 1) < 0:
                    found.append(offset)
        return found

    @functools.cached_property
    def raw_strings(self) -> list[tuple[int, int]]:
        """The start and end of each, from its R to its last quotation mark."""
        spans: list[tuple[int, int]] = []
        for opening in re.finditer(_RAW_OPENING, self.text):
            if not spans or opening.start() >= spans[-1][1]:
                closing = b')%b"' % opening[1]
                if (end := self.text.find(closing, opening.end())) >= 0:
                    spans.append((opening.start(), end + len(closing)))
        return spans

    def literals_of_line(self, offset: int) -> list[tuple[int, int]]:
        """The start and end of each string or character on this line, but the raw strings."""
        start = self.text.rfind(b"\n", 0, offset) + 1
        if start not in self._literals_of_line:
            end = self.text.find(b"\n", offset)
            end = len(self.text) if end < 0 else end
            spans, at = [], start
            while found := re.compile(_LITERAL_OR_NUMBER).search(self.text, at, end):
                raw = _holding(self.raw_strings, found.start())
                at = raw[1] if raw else found.end()
                if not raw and not found[0][:1].isdigit():
                    spans.append(found.span())
            self._literals_of_line[start] = spans
        return self._literals_of_line[start]

    def is_in_plain_literal(self, offset: int) -> bool:
        return _holding(self.literals_of_line(offset), offset) is not None

    def is_code(self, offset: int) -> bool:
        return not (_holding(self.raw_strings, offset) or self.is_in_plain_literal(offset))

    def in_users_files(self, pattern: bytes) -> Iterator[re.Match[bytes]]:
        """The search is fast only if the pattern starts with plain characters."""
        found = re.finditer(pattern, self.text)
        return (each for each in found if self.part_at(each.start()).is_users)

    def in_users_code(self, pattern: bytes) -> Iterator[re.Match[bytes]]:
        return (each for each in self.in_users_files(pattern) if self.is_code(each.start()))

    def match(self, pattern: bytes, offset: int) -> re.Match[bytes] | None:
        return re.compile(pattern).match(self.text, offset)

    def statement_before(self, offset: int) -> bytes:
        """The text since the last semicolon or brace, without directives."""
        before = re.split(rb"[;{}]", self.text[max(0, offset - 500) : offset])[-1]
        return re.sub(rb"\n#.*", b"", before).strip()

    def _punctuation(self, start: int, end: int) -> list[int]:
        found = re.compile(rb"[][(){},;]").finditer(self.text, max(0, start), end)
        return [each.start() for each in found]

    def opening(self, offset: int) -> int | None:
        """The bracket, of any kind, that is open at this offset."""
        depth = 0
        for at in filter(self.is_code, reversed(self._punctuation(offset - _REACH, offset))):
            depth += (self.text[at] in b")]}") - (self.text[at] in b"([{")
            if depth < 0:
                return at
        return None

    def separators(self, opening: int) -> list[int]:
        """A bracket, the commas and semicolons directly in it, and the bracket that closes it."""
        depth, found = 0, [opening]
        for at in filter(self.is_code, self._punctuation(opening + 1, opening + _REACH)):
            depth += (self.text[at] in b"([{") - (self.text[at] in b")]}")
            if depth < 0:
                return [*found, at]
            if depth == 0 and self.text[at] in b",;":
                found.append(at)
        return []

    def edited(self, edits: Iterable[Edit]) -> bytes:
        pieces, at = [], 0
        for edit in sorted(set(edits)):
            if edit.start >= at:
                pieces += [self.text[at : edit.start], edit.text]
                at = edit.end
        return b"".join([*pieces, self.text[at:]])


def _holding(spans: list[tuple[int, int]], offset: int) -> tuple[int, int] | None:
    index = bisect.bisect_right(spans, (offset + 1, 0)) - 1
    return spans[index] if index >= 0 and offset < spans[index][1] else None
