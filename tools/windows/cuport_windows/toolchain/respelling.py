"""Copies a tree of headers, with some identifiers and included files named differently.

Such an edit does not depend on the text around a name, so it holds from one version of a package to
the next. What a name must mean instead stands in
cuport's own headers, which come first on the include path.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from ..messages import Failure

# A directive's own name is matched with it, to tell where a macro is defined from where it is used.
_DEFINITION = rb"(^[ \t]*#[ \t]*(?:define|undef)[ \t]+)?"
# A line that has only words and stars before a function's name, and is no statement.
_DECLARATION = rb"(?m)^(?![ \t]*(?:return|else)\b)[ \t]*\w[\w \t*]*[ *](%b)[ \t]*\("
# A file, a text that it must have, and what takes its place.
Replacement = tuple[str, str, str]


def after(file: str, text: str, more: str) -> Replacement:
    return file, text, text + more


def with_header(file: str, header: str) -> Replacement:
    """Makes a file of libc++ include the header."""
    return after(file, "#include <__config>\n", f"#include <{header}>\n")


def hidden(names: str) -> dict[str, str]:
    """Gives each name one that no user's code has."""
    return {name: f"__cuport_{name.lstrip('_')}" for name in names.split()}


@dataclass(frozen=True)
class Recipe:
    left_out: Sequence[str]
    """Patterns for the paths of the files that are not copied."""
    spellings: Sequence[tuple[str, Mapping[str, str]]]
    """Patterns for paths, with spaces between them, and the new spellings in those files."""
    ours: Sequence[str] = ()
    """Macros that cuport's headers define. The package's own definitions of them are disarmed."""
    marks: Sequence[tuple[str, str, str]] = ()
    """Patterns for paths, a macro, and functions. Their declarations there begin with the macro,
    which is given the function's name."""
    replacements: Sequence[Replacement] = ()
    """These are the last resort."""
    other_names: Sequence[tuple[str, str]] = ()
    """A header of the package, and the headers that are made to include it."""

    def copy(self, source: Path, destination: Path) -> None:
        for path in sorted(source.rglob("*")):
            name = path.relative_to(source)
            if path.is_file() and not any(_matches(name, each) for each in self.left_out):
                (destination / name).parent.mkdir(parents=True, exist_ok=True)
                (destination / name).write_bytes(self.respell(name, path.read_bytes()))
        for header, others in self.other_names:
            for other in others.split():
                (destination / other).write_text(f"#include <{header}>\n")

    def respell(self, name: PurePath, text: bytes) -> bytes:
        spellings: dict[str, str] = {}
        for patterns, more in self.spellings:
            if any(_matches(name, each) for each in patterns.split()):
                spellings.update(more)
        for file, old, new in self.replacements:
            if _matches(name, file):
                if old.encode() not in text:
                    raise Failure(f"this version of <{file}> is not one that cuport can adapt")
                text = text.replace(old.encode(), new.encode())
        for patterns, macro, functions in self.marks:
            if any(_matches(name, each) for each in patterns.split()):
                declaration = _DECLARATION % "|".join(functions.split()).encode()
                text = re.sub(declaration, rb"%b(\1) \g<0>" % macro.encode(), text)
        present = set(re.findall(rb"\w+(?:\.h\b)?", text))
        sought = [word for word in (*spellings, *self.ours) if word.encode() in present]
        if not sought:
            return text

        def replace(match: re.Match[bytes]) -> bytes:
            directive, word = match[1] or b"", match[2].decode()
            if directive and word in self.ours:
                return directive + b"__cuport_unused_" + match[2]
            return directive + spellings.get(word, word).encode()

        # `malloc` and `malloc.h` are different names.
        words = rb"\b(%b)\b(?!\.h\b)" % "|".join(map(re.escape, sought)).encode()
        return re.sub(_DEFINITION + words, replace, text, flags=re.MULTILINE)


def _matches(name: PurePath, pattern: str) -> bool:
    return pattern == "**" or PurePath("/", name).match("/" + pattern)
