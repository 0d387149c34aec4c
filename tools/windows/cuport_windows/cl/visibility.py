"""Makes a standard header declare the names that Microsoft's does, and no more.

Each library's headers include each other in their own way, so a forgotten #include passes with one
and fails with another. headers/visibility.txt says what Microsoft's do.

A small header in front of each of libc++'s includes what Microsoft's does, and leaves a trace
of each if the code outside the library asked for it. What libc++'s bring in excess is
misspelt in the user's preprocessed text, so the compiler decides whether that is an error.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

TABLE = os.path.join(os.path.dirname(__file__), "..", "..", "headers", "visibility.txt")
# Earlier versions include more than the table says.
FIRST_VERSION = 1944

_TRACES = "cuport_included"
_TRACE = re.compile(rb'/%b/(\w+)"' % _TRACES.encode())
_FRONT = """\
#ifdef _CUPORT_IN_LIBRARY
#include_next <{header}>
#else
#define _CUPORT_IN_LIBRARY
#include <{traces}/library.start>
#include_next <{header}>
#include <{traces}/{header}>
#include <{traces}/library.end>
#undef _CUPORT_IN_LIBRARY
#endif
"""
_LINE_MARKER = re.compile(rb'(\n#(?:line)? \d+ "([^\n]*)"[ \d]*)(?=\n)')
_NOT_CODE = (
    rb'R"(?P<end>[^\s()\\]*)\((?s:.*?)\)(?P=end)"|"(?:\\.|[^"\\\n])*"'
    rb"|'(?:\\.|[^'\\\n])+'|\n#.*|\b\d[\w']*"
)
_QUALIFIER = re.compile(rb"(?:[\w>]*\s*::\s*)*\Z")
_LONGEST_QUALIFIER = 80
_OPENS_STD = re.compile(rb"namespace\s+(?:\w+::)*std\b[\s\w:]*\{")
# No declaration has its name in these places.
_BEFORE_A_CALL = re.compile(rb"(?:[(,;{}=+?:!<]|\breturn|\bthrow)\s*\Z")
_BEFORE_A_TEMPLATE = re.compile(rb"(?:[(,;{}=:<]|\b(?:const|static|typedef|return|new))\s*\Z")
_NEEDS = b"__needs_header_"
_MISSPELT = re.compile(rb"(\w+?)%b(\w+)" % _NEEDS)


class _Name(NamedTuple):
    header: bytes
    """The one that the standard has it in."""
    scope: bytes
    is_only_stds: bool
    """Whether it means nothing else without `std::`, as a member or a function of C would."""


def _entries(kind: str) -> Iterator[tuple[list[str], list[str]]]:
    """The words before and after the colon, for each of the table's entries of this kind."""
    with open(TABLE, encoding="utf-8") as file:
        for entry in re.findall(rf"(?m)^{kind} (.*(?:\n .*)*)", file.read()):
            before, after = re.split(r":\s|:\Z", entry)
            yield before.split(), after.split()


def _with_standards(words: Sequence[str]) -> list[tuple[str, int]]:
    return [(name, int(year or 14)) for name, _, year in (each.partition("@") for each in words)]


def front_headers() -> dict[str, str]:
    """The text of each file."""
    files = {f"{_TRACES}/library.{each}": "" for each in ("start", "end")}
    for headers, more in _entries("includes"):
        lines = ["#pragma once"]
        for name, year in _with_standards(more):
            lines += [f"#if _MSVC_LANG >= 20{year}00L", f"#include <{name.lstrip('+')}>"]
            lines += ["#endif"] if "+" in name else [f"#include <{_TRACES}/{name}>", "#endif"]
        for header in headers:
            files[header] = _FRONT.format(header=header, traces=_TRACES)
            files[f"{_TRACES}/{header}"] = "\n".join(lines) + "\n"
    return files


def _undeclared(included: set[str], standard: int) -> dict[bytes, _Name]:
    names = {}
    for headers, declared in _entries("declares"):
        sources = _with_standards(headers)
        if not any(header in included and year <= standard for header, year in sources):
            for each in declared:
                scope, _, name = each.rpartition("::")
                names[name.encode()] = _Name(
                    sources[0][0].encode(), f"{scope or 'std'}::".encode(), not scope
                )
    return names


class _Mention(NamedTuple):
    piece: int
    end: int
    name: bytes
    qualifier: bytes
    may_declare: bool


def _mentions(piece: int, code: bytes, sought: re.Pattern[bytes]) -> Iterator[_Mention]:
    for match in sought.finditer(code):
        if not match["name"]:
            continue
        before = code[max(0, match.start() - _LONGEST_QUALIFIER) : match.start()]
        if before.rstrip().endswith((b".", b"->")):
            continue
        found = _QUALIFIER.search(before)
        qualifier = b"".join(found[0].split() if found else ())
        qualifier = re.sub(rb"^(return|throw|const|using|typename)?::(?=.)", b"", qualifier)
        following = code[match.end() : match.end() + _LONGEST_QUALIFIER].lstrip()[:1]
        place = {b"(": _BEFORE_A_CALL, b"<": _BEFORE_A_TEMPLATE}.get(following)
        is_use = qualifier or (place and place.search(before))
        yield _Mention(piece, match.end(), match["name"], qualifier, not is_use)


def hide_undeclared(text: bytes, standard: int, stand_ins: Sequence[str]) -> bytes:
    """Misspells, in preprocessed text, each use of a name that Microsoft's headers would lack."""
    included = {each.decode() for each in _TRACE.findall(text)}
    names = _undeclared(included, standard) if included else {}
    if not names:
        return text
    # The pieces repeat in threes: a line marker, its path, and the code up to the next marker.
    pieces = _LINE_MARKER.split(text)
    ours = tuple(os.fsencode(each + "/") for each in stand_ins)
    mentions: list[_Mention] = []
    files_in_std = set()
    is_in_library = False
    for at in range(3, len(pieces), 3):
        path, code = pieces[at - 1], pieces[at]
        if path.startswith(ours):
            # The library may include a header that shadows one of C's, as the drop-in's do.
            if path.endswith((b"/library.start", b"/library.end")):
                is_in_library = path.endswith(b".start")
            continue
        if is_in_library:
            continue
        if _OPENS_STD.search(code):
            files_in_std.add(path)
        if present := names.keys() & re.findall(rb"\w+", code):
            sought = rb"%b|\b(?P<name>%b)\b" % (_NOT_CODE, b"|".join(sorted(present)))
            mentions += _mentions(at, code, re.compile(sought))

    # The code may have its own function of this name, and may even put that into std.
    own = {each.name for each in mentions if each.may_declare}
    in_std = {e.name for e in mentions if e.may_declare and pieces[e.piece - 1] in files_in_std}
    ends: dict[int, list[_Mention]] = {}
    for each in mentions:
        name = names[each.name]
        if each.qualifier:
            is_undeclared = each.qualifier == name.scope and each.name not in in_std
        else:
            is_undeclared = name.is_only_stds and each.name not in own
        if is_undeclared:
            ends.setdefault(each.piece, []).append(each)
    for at, uses in ends.items():
        code, starts = pieces[at], [0, *(each.end for each in uses)]
        parts = (
            code[a : use.end] + _NEEDS + names[use.name].header for a, use in zip(starts, uses)
        )
        pieces[at] = b"".join(parts) + code[starts[-1] :]
    del pieces[2::3]
    return b"".join(pieces)


def explained(diagnostics: bytes) -> bytes:
    """Restores the names that `hide_undeclared` misspelt, and says which header has each."""
    if _NEEDS not in diagnostics:
        return diagnostics
    lines = []
    for line in diagnostics.split(b"\n"):
        found = _MISSPELT.search(line)
        restored = _MISSPELT.sub(rb"\1", line)
        if found and re.search(rb": error\b", line):
            restored = restored.rstrip() + b"; Microsoft's library has it in <%b>" % found[2]
        lines.append(restored)
    return b"\n".join(lines)
