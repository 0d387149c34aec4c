"""clang's diagnostics, and those that the stand-in adds in the same form."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from .preprocessed import Place

_FIRST_LINE = rb"(.+?):(\d+):(\d+): (warning|error|fatal error): (.*)"
_FAILED_ASSERTION = rb"static[_ ]assert(?:ion)? failed.*?:? \"?cl\.exe refuses: (C\d{4}: [^\"]*)\"?"


class Diagnostic(NamedTuple):
    place: Place | None
    """Without one, `text` is a whole line that is passed on as it is."""
    kind: str
    text: bytes
    includers: bytes = b""
    notes: bytes = b""

    @property
    def is_error(self) -> bool:
        return self.kind.endswith("error")

    def says(self, pattern: str) -> bool:
        return re.search(pattern.encode(), self.text) is not None

    def numbered(self, number: int, kind: str = "error") -> Diagnostic:
        """`number` is that of cl.exe's message."""
        return self._replace(kind=kind, text=b"C%d: %b" % (number, self.text))


def assertion(condition: bytes, number: int, message: str) -> bytes:
    """A declaration for C or C++ that fails as an error of cl.exe's, unless the condition holds."""
    return b'_Static_assert(%b, "cl.exe refuses: C%d: %b");' % (condition, number, message.encode())


def read(said: bytes) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    includers = b""
    for line in said.splitlines(keepends=True):
        first = re.match(_FIRST_LINE, line)
        if line.startswith(b"In file included from "):
            includers += line
            continue
        if first:
            own = re.fullmatch(_FAILED_ASSERTION, first[5])
            place = Place(first[1], int(first[2]), int(first[3]))
            found.append(
                Diagnostic(place, first[4].decode(), own[1] if own else first[5], includers)
            )
        elif not (found and b"note: " in line):
            kind = "error" if b"error: " in line else ""
            found.append(Diagnostic(None, kind, line.rstrip(b"\n"), includers))
        # The stand-in renames GCC's words with macros, which the user has not written.
        elif not line.startswith(b"<command line>") or b"expanded from" not in line:
            found[-1] = found[-1]._replace(notes=found[-1].notes + includers + line)
        includers = b""
    return found


def written(diagnostics: Iterable[Diagnostic]) -> bytes:
    def first_line(each: Diagnostic) -> bytes:
        return (
            b"%b: %b: %b" % (bytes(each.place), each.kind.encode(), each.text)
            if each.place
            else each.text
        )

    return b"".join(b"%b%b\n%b" % (e.includers, first_line(e), e.notes) for e in diagnostics)
