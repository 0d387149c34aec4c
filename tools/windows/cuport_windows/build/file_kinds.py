"""What a file is to a build, by its name."""

from __future__ import annotations

import re

CMAKE_LISTS = "CMakeLists.txt"

_CMAKE = re.compile(r"CMakeLists\.txt|.*\.cmake(\.in)?")
_MAKEFILE = re.compile(
    r"(GNUm|[Mm])akefile([._-].*)?|[Mm]ake\.(inc|config|defs|rules|sys)|.*\.(mk|mak|make)"
)
_HEADER = re.compile(r".*\.(cuh|h|hh|hpp|hxx|inl|inc)")
# Reports, pictures, and what editors leave.
_INERT = re.compile(r"\..*|.*~|.*\.(md|rst|log|xml|sarif|csv|png|jpe?g|svg|pdf|bak|orig|pyc)")


def describes_a_build(name: str) -> bool:
    return _CMAKE.fullmatch(name) is not None or is_makefile(name)


def is_makefile(name: str) -> bool:
    return _MAKEFILE.fullmatch(name) is not None


def is_header(name: str) -> bool:
    return _HEADER.fullmatch(name) is not None


def may_be_included(name: str) -> bool:
    """Whether the file's coming or going may change what a compiler reads."""
    return _INERT.fullmatch(name) is None
