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
from collections.abc import Collection, Iterator, Sequence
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
# How many bytes before and after a name tell what it is.
_CONTEXT = 80
_QUALIFIER = re.compile(rb"(?:[\w>]*\s*::\s*)+\Z")
_GLOBAL_SCOPE = re.compile(rb"^(?:const|return|throw|typename|using)?::(?=.)")
_OPENS_STD = re.compile(rb"namespace\s+(?:\w+::)*std\b[\s\w:]*\{")
# For the sign after a name: what may stand before the name where that is no declaration.
_BEFORE_A_USE = {
    b"(": re.compile(rb"(?:[(,;{}=+?:!<]|\breturn|\bthrow)\Z"),
    b"<": re.compile(rb"(?:[(,;{}=:<]|\b(?:const|static|typedef|return|new))\Z"),
}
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
    end: int
    name: bytes
    qualifier: bytes
    may_declare: bool


def _mentions(code: bytes, names: Collection[bytes]) -> Iterator[_Mention]:
    """Where the code has one of the names, other than as a member."""
    present = sorted(word for word in set(re.findall(rb"\w+", code)) if word in names)
    sought = rb"%b|\b(?P<name>%b)\b" % (_NOT_CODE, b"|".join(present))
    for match in re.finditer(sought, code) if present else ():
        if not match["name"]:
            continue
        before = code[max(0, match.start() - _CONTEXT) : match.start()].rstrip()
        if before.endswith((b".", b"->")):
            continue
        found = _QUALIFIER.search(before) if before.endswith(b"::") else None
        qualifier = _GLOBAL_SCOPE.sub(b"", b"".join(found[0].split())) if found else b""
        following = code[match.end() : match.end() + _CONTEXT].lstrip()[:1]
        is_use = qualifier or (
            following in _BEFORE_A_USE and _BEFORE_A_USE[following].search(before)
        )
        yield _Mention(match.end(), match["name"], qualifier, not is_use)


def _outside_stand_ins(pieces: list[bytes], stand_ins: Sequence[str]) -> Iterator[tuple[int, bool]]:
    """The place of each such piece of code, and whether a standard header included it.

    One does include a header of the project or of the drop-in that shadows one of C's.
    """
    ours = tuple(os.fsencode(each + "/") for each in stand_ins)
    is_in_library = False
    for at in range(3, len(pieces), 3):
        path = pieces[at - 1]
        if not path.startswith(ours):
            yield at, is_in_library
        elif path.endswith((b"/library.start", b"/library.end")):
            is_in_library = path.endswith(b".start")


def hide_undeclared(text: bytes, standard: int, stand_ins: Sequence[str]) -> bytes:
    """Misspells, in preprocessed text, each use of a name that Microsoft's headers would lack."""
    included = {each.decode() for each in _TRACE.findall(text)}
    if not included:
        return text
    names = _undeclared(included, standard)
    # After the first, the pieces come in threes: a line marker, its path, and the code after it.
    pieces = _LINE_MARKER.split(text)
    outside = dict(_outside_stand_ins(pieces, stand_ins))
    mentions = {at: list(_mentions(pieces[at], names)) for at in outside}

    # The code may have a function of its own with such a name, and may even put that into std.
    files_in_std = {pieces[at - 1] for at in outside if _OPENS_STD.search(pieces[at])}
    own, put_into_std = set(), set()
    for at, found in mentions.items():
        own |= {each.name for each in found if each.may_declare}
        if pieces[at - 1] in files_in_std:
            put_into_std |= {e.name for e in found if e.qualifier != names[e.name].scope}

    def is_undeclared(use: _Mention) -> bool:
        if use.qualifier:
            return use.qualifier == names[use.name].scope and use.name not in put_into_std
        return names[use.name].is_only_stds and use.name not in own

    for at in (at for at, is_in_library in outside.items() if not is_in_library):
        parts, start = [], 0
        for use in filter(is_undeclared, mentions[at]):
            parts += [pieces[at][start : use.end], _NEEDS, names[use.name].header]
            start = use.end
        pieces[at] = b"".join([*parts, pieces[at][start:]])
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
