"""Reads what a Windows program or DLL imports and exports, by Microsoft's "PE Format".

`cuport windows run` needs this on machines that have no LLVM.
"""

from __future__ import annotations

import itertools
import mmap
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from ..messages import Failure

_X64 = 0x8664
EMPTY_OBJECT = struct.pack("<H18x", _X64)
"""An object with no section and no symbol."""
_IS_DLL = 0x2000
_EXPORTS, _IMPORTS, _DEBUG = 0, 1, 6
_CODEVIEW = 2
_BY_ORDINAL = 1 << 63

_Result = TypeVar("_Result")


class _Image:
    def __init__(self, content: mmap.mmap) -> None:
        self._content = content
        (header,) = struct.unpack_from("<I", content, 0x3C)
        signature, machine, count, optional_size, self.flags = struct.unpack_from(
            "<4sHH12xHH", content, header
        )
        if content[:2] != b"MZ" or signature != b"PE\0\0" or machine != _X64:
            raise ValueError
        self._directories = header + 24 + 112
        table = header + 24 + optional_size
        self._sections = [
            struct.unpack_from("<12x3I", content, table + 40 * n) for n in range(count)
        ]
        if any(start + size > len(content) for _, size, start in self._sections):
            raise ValueError

    def _offset(self, address: int) -> int:
        for first, size, start in self._sections:
            if first <= address < first + size:
                return int(start + address - first)
        raise ValueError

    def directory(self, index: int) -> tuple[int, int]:
        """Its address and its size."""
        address, size = struct.unpack_from("<II", self._content, self._directories + 8 * index)
        return address, size

    def records(self, layout: str, address: int) -> Iterator[tuple[int, ...]]:
        for offset in itertools.count(self._offset(address), struct.calcsize(layout)):
            yield struct.unpack_from(layout, self._content, offset)

    def table(self, layout: str, address: int) -> Iterator[tuple[int, ...]]:
        """The records before one that is all zeros."""
        return itertools.takewhile(any, self.records(layout, address) if address else ())

    def text(self, address: int) -> str:
        start = self._offset(address)
        return self._content[start : self._content.find(b"\0", start)].decode(errors="replace")


def _read(path: Path, what: Callable[[_Image], _Result]) -> _Result:
    with path.open("rb") as file:
        try:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                return what(_Image(content))
        except (ValueError, struct.error) as error:
            raise Failure(f"{path} is not a whole program or DLL for Windows on x64") from error


def is_dll(path: Path) -> bool:
    return _read(path, lambda image: bool(image.flags & _IS_DLL))


def imports(path: Path) -> dict[str, list[str]]:
    """The names that it takes from each DLL, whose own name is in lower case."""

    def read(image: _Image) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for lookup, dll, addresses in image.table("<I8xII", image.directory(_IMPORTS)[0]):
            found.setdefault(image.text(dll).lower(), []).extend(
                f"#{entry & 0xFFFF}" if entry & _BY_ORDINAL else image.text(entry + 2)
                for (entry,) in image.table("<Q", lookup or addresses)
            )
        return found

    return _read(path, read)


def exports(path: Path) -> list[str]:
    def read(image: _Image) -> list[str]:
        address, _ = image.directory(_EXPORTS)
        count, names = next(image.records("<24xI4xI", address)) if address else (0, 0)
        return [image.text(name) for (name,) in itertools.islice(image.records("<I", names), count)]

    return _read(path, read)


def symbol_file(path: Path) -> str:
    """The path of its PDB, as the linker recorded it; empty if it has none."""

    def read(image: _Image) -> str:
        address, size = image.directory(_DEBUG)
        entries = itertools.islice(image.records("<12xI4xI4x", address), size // 28)
        return next((image.text(data + 24) for kind, data in entries if kind == _CODEVIEW), "")

    return _read(path, read)
