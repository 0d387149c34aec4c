"""Tells by its first bytes which system a file was built for, since a name such as a.o does not."""

from __future__ import annotations

import enum
import struct
from pathlib import Path
from typing import BinaryIO

_ARCHIVE = b"!<arch>\n"
_MEMBER_HEADER_BYTES = 60
_ELF_FOR_A_GPU = struct.pack("<H", 190)
_IMAGE_IS_A_DLL = 0x2000
# An object for x86-64, and the header that /bigobj and import libraries use.
_COFF_STARTS = (b"\x64\x86", b"\0\0\xff\xff")


class Kind(enum.Enum):
    LINUX = enum.auto()
    """A program, object or library of Linux's."""
    PROGRAM = enum.auto()
    DLL = enum.auto()
    LIBRARY = enum.auto()
    OBJECT = enum.auto()
    OTHER = enum.auto()


def _first_member(file: BinaryIO) -> bytes:
    """The start of an archive's first member that is neither an index nor a table of names."""
    file.seek(len(_ARCHIVE))
    while (header := file.read(_MEMBER_HEADER_BYTES))[48:58].strip().isdigit():
        if header[:16].strip() not in (b"/", b"//", b"/SYM64/"):
            return file.read(64)
        size = int(header[48:58])
        file.seek(size + size % 2, 1)
    return b""


def _kind_of_image(file: BinaryIO, start: bytes) -> Kind:
    file.seek(int.from_bytes(start[60:64], "little"))
    header = file.read(24)
    if not header.startswith(b"PE\0\0"):
        return Kind.OTHER
    return Kind.DLL if int.from_bytes(header[22:], "little") & _IMAGE_IS_A_DLL else Kind.PROGRAM


def kind_of(path: str | Path) -> Kind:
    with open(path, "rb") as file:
        start = file.read(64)
        if start.startswith(b"MZ"):
            return _kind_of_image(file, start)
        is_archive = start.startswith(_ARCHIVE)
        code = _first_member(file) if is_archive else start
    if code.startswith(b"\x7fELF") and code[18:20] != _ELF_FOR_A_GPU:
        return Kind.LINUX
    if is_archive:
        return Kind.LIBRARY if code.startswith(_COFF_STARTS) else Kind.OTHER
    return Kind.OBJECT if code.startswith(_COFF_STARTS) else Kind.OTHER
