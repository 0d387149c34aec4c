"""What cl.exe reads differently from clang, where clang has no warning and the text alone tells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, Union

from .diagnostics import Diagnostic
from .options import Options
from .preprocessed import Edit, Preprocessed

# An edit makes clang read the text as cl.exe does. A warning's text starts with its number.
Finding = Union[Edit, Diagnostic]

_DEEPEST_NESTING = 128
_LONGEST_STRING = 16_380
_FIRST_WITH_LONG_STRINGS = 1951


class Unit(NamedTuple):
    """What kind of file is compiled, and by which version of cl.exe."""

    version: int
    is_c: bool
    is_nvccs: bool
    """NVIDIA's front end wrote the text, and has judged its language."""


def _said(source: Preprocessed, offset: int, kind: str, number: int, text: str) -> Diagnostic:
    return Diagnostic(source.place(offset), kind, text.encode()).numbered(number, kind)


def _escapes(source: Preprocessed) -> Iterator[Finding]:
    for found in source.in_users_files(rb"\\[\\eE]"):
        letter = found[0].decode()[1]
        is_marker = source.text.startswith(b"#", source.text.rfind(b"\n", 0, found.start()) + 1)
        if letter != "\\" and not is_marker and source.is_in_plain_literal(found.start()):
            yield Edit(*found.span(), b"\\%03o" % ord(letter))
            message = f"cl.exe reads '\\{letter}' as '{letter}' [-Wunknown-escape-sequence]"
            yield _said(source, found.start(), "warning", 4129, message)


def _attributes(source: Preprocessed) -> Iterator[Finding]:
    name = rb"\b(?:(?:__)?(?:gnu|clang)(?:__)?|_Clang)(?=\s*:)"
    for found in source.in_users_code(rb"\[\[[^][;]*(?:gnu|[cC]lang)[^][;]*\]\]"):
        if re.search(name, found[0]):
            # clang ignores an attribute of a namespace that it does not know.
            yield Edit(*found.span(), re.sub(name, lambda each: each[0].upper(), found[0]))
            shown = " ".join(found[0].decode(errors="replace").split())
            message = f"cl.exe ignores the attribute {shown} [-Wunknown-attributes]"
            yield _said(source, found.start(), "warning", 5030, message)


def _pragmas(source: Preprocessed, options: Options) -> Iterator[Finding]:
    """A pragma for clang's warnings would hide what cl.exe refuses, or refuse what it takes."""
    for found in source.in_users_code(rb"#pragma (GCC|clang|(?:no)?unroll|nv_\w+)\b( diagnostic)?"):
        if found[2] and not options.wants_clangs_warnings:
            yield Edit(*found.span(1), b"_" * len(found[1]))
        yield _said(source, found.start(), "warning", 4068, f"unknown pragma '{found[1].decode()}'")


def _words_of_c11(source: Preprocessed, options: Options) -> Iterator[Finding]:
    if not (options.has("experimental:c11atomics") and options.c_standard):
        for found in source.in_users_code(rb"_Atomic\b(?<!\w_Atomic)"):
            message = "'_Atomic' needs /std:c11 and /experimental:c11atomics"
            yield _said(source, found.start(), "error", 2061, message)
    if options.c_standard:
        return
    keywords = rb"_(?<!\w_)(?:Alignas|Alignof|Generic|Noreturn)\b"
    # In cl.exe's own C, `restrict` is a name like any other.
    qualifier = rb"restrict\b(?<!\wrestrict)(?=\s+[A-Za-z_])"
    for pattern, number in ((keywords, 2061), (qualifier, 2146)):
        for found in source.in_users_code(pattern):
            message = f"'{found[0].decode()}' needs /std:c11 or later"
            yield _said(source, found.start(), "error", number, message)


def _long_chains(source: Preprocessed) -> Iterator[Finding]:
    """Each `else if` nests one level deeper than the branch before it."""
    token = re.compile(rb"[{}]|\b(?:else(?:\s|#.*)+)?if\b")
    for parts in source.parts_of_file.values():
        count = sum(source.text.count(b"else", part.start, part.end) for part in parts)
        if count < _DEEPEST_NESTING or not parts[-1].is_users:
            continue
        chains = [0]
        tokens = (each for part in parts for each in token.finditer(source.text, *part[:2]))
        for found in (each for each in tokens if source.is_code(each.start())):
            if found[0] == b"{":
                chains.append(0)
            elif found[0] == b"}":
                chains = chains[:-1] or [0]
            elif found[0] == b"if":
                chains[-1] = 0
            else:
                chains[-1] += 1
                if chains[-1] == _DEEPEST_NESTING:
                    message = f"blocks nested too deeply: {_DEEPEST_NESTING} branches in one chain"
                    yield _said(source, found.start(), "error", 1061, message)


def _long_strings(source: Preprocessed) -> Iterator[Finding]:
    """The limit is on each piece, before adjacent strings are joined."""
    lengths = {}
    for start, end in source.raw_strings:
        delimiter = source.text.index(b"(", start) - start
        lengths[start] = end - start - 2 * delimiter - 1
    # A line that is long enough covers one of these stretches.
    stretch = _LONGEST_STRING // 2
    for at in range(0, len(source.text) - stretch, stretch):
        if source.text.find(b"\n", at, at + stretch) >= 0:
            continue
        for start, end in source.literals_of_line(at):
            inside = source.text[start + 1 : end - 1]
            lengths[start] = len(re.sub(rb"\\(?:[xuU][\da-fA-F]+|[0-7]{1,3}|.)", b"?", inside))
    for start, length in lengths.items():
        if length > _LONGEST_STRING and source.part_at(start).is_users:
            message = f"string too big: it has {length} bytes, and the limit is {_LONGEST_STRING}"
            yield _said(source, start, "error", 2026, message)


def _divisions_by_zero(source: Preprocessed) -> Iterator[Finding]:
    """With GCC, 1.0 / 0.0 is a way to write infinity."""
    for found in source.in_users_code(rb"/ *0(?:\.0*[fFlL]?)?(?![\w.'])"):
        if re.search(
            rb"(?:^|[-+(=,?:]|\breturn) *\d[\d.]*[fFlL]?$", source.statement_before(found.start())
        ):
            yield _said(source, found.start(), "error", 2124, "divide or mod by zero")


def findings(source: Preprocessed, options: Options, unit: Unit) -> Iterator[Finding]:
    yield from _escapes(source)
    yield from _pragmas(source, options)
    yield from _long_chains(source)
    yield from _words_of_c11(source, options) if unit.is_c else _attributes(source)
    # NVIDIA's front end has joined the strings, and folded the constants.
    if not unit.is_nvccs and unit.version < _FIRST_WITH_LONG_STRINGS:
        yield from _long_strings(source)
    if not unit.is_nvccs and not options.has("fp:strict"):
        yield from _divisions_by_zero(source)
