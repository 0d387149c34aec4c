"""Lets a reference that is not const bind a temporary of a class, as /permissive does.

clang has no such mode. So where it refuses one, the text is changed and compiled again.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .diagnostics import Diagnostic
from .preprocessed import Edit, Preprocessed, insertion

HELPER = b"__cuport_lvalue"
# An assignment binds more loosely than any argument, so the argument's end need not be found.
_PREFIX = b" %b{} = " % HELPER
_DEFINITION = (
    b"struct %b { template <class T, int = sizeof(int T::*)> "
    b"constexpr T& operator=(T&& x) const { return x; } };\n" % HELPER
)
_SCALAR = rb"(unsigned |signed |long )*(bool|char|short|int|long|float|double)|.*\*"


def _in_a_call(source: Preprocessed, error: Diagnostic, offset: int) -> Iterator[Edit]:
    """`offset` is that of the function's name."""
    which = re.search(rb"expects an lvalue for (\d+)\w\w argument", error.notes)
    call = source.match(rb"(?:[\w:\s]|<[^;()]*>)*\(", offset)
    if which and call:
        marks = source.separators(call.end() - 1)
        yield from (insertion(at + 1, _PREFIX) for at in marks[:-1][int(which[1]) - 1 :][:1])


def _in_a_binding(source: Preprocessed, error: Diagnostic, offset: int) -> Iterator[Edit]:
    """`offset` is that of a reference's name, or is in an argument."""
    is_parameter = b"passing argument" in error.notes
    if source.statement_before(offset).endswith(b"&") and (
        name := source.match(rb"\w+\s*=", offset)
    ):
        # An rvalue reference keeps the temporary alive, as cl.exe's reference does.
        yield insertion(name.end(), _PREFIX) if is_parameter else _doubled(source, offset)
    elif (opening := source.opening(offset)) is not None and source.text[opening] == ord("("):
        before = [at for at in source.separators(opening) if at < offset]
        yield from (insertion(at + 1, _PREFIX) for at in before[-1:])


def _doubled(source: Preprocessed, name: int) -> Edit:
    return insertion(source.text.rindex(b"&", 0, name), b"&")


def edits(source: Preprocessed, said: Sequence[Diagnostic]) -> list[Edit]:
    found: list[Edit] = []
    for error in said:
        types = re.search(rb"to type '(.*?)'.* cannot bind to a temporary of type", error.text)
        is_class = types and not re.fullmatch(_SCALAR, types[1])
        for offset in source.offsets(error.place) if error.place and error.is_error else ():
            if error.says("^no matching (member function|function|constructor) "):
                found += _in_a_call(source, error, offset)
            elif is_class and error.says("^non-const lvalue reference"):
                found += _in_a_binding(source, error, offset)
    return [insertion(0, _DEFINITION), *found] if found else []
