"""A wheel that the back end has made, unpacked, and packed again as it is delivered."""

from __future__ import annotations

import base64
import csv
import email
import hashlib
import io
import os
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from ...link import pe
from ...messages import Failure
from ..binaries import Kind, kind_of
from ..steps import StepFailed
from ..tools import launchers

_PLATFORM = "win_amd64"
# The earliest time that a zip file can hold, so that the same files give the same wheel.
_TIME = (1980, 1, 1, 0, 0, 0)
_MODE_OF_A_FILE = 0o100644


def serves(name: str, python: str) -> bool:
    """Whether the wheel of this file name can be installed in that version of Python."""
    interpreters, abi, _ = name.split("-")[-3:]
    minor = int(python.partition(".")[2])
    oldest = re.fullmatch(r"cp3(\d+)", interpreters)
    if oldest:
        return int(oldest[1]) <= minor if abi == "abi3" else int(oldest[1]) == minor
    return "py3" in interpreters.split(".")


def requirements_of(wheel: Path) -> list[str]:
    with zipfile.ZipFile(wheel) as opened:
        name = next(n for n in opened.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", n))
        declared = email.message_from_bytes(opened.read(name)).get_all("Requires-Dist")
    return [str(each) for each in declared or []]


def images_in(folder: Path) -> list[Path]:
    """The programs and DLLs for x64. Those for other processors are only data here."""
    found = []
    for each in sorted(filter(Path.is_file, folder.rglob("*"))):
        if kind_of(each) in (Kind.DLL, Kind.PROGRAM):
            with suppress(Failure):
                pe.imports(each)
                found.append(each)
    return found


class Wheel:
    def __init__(self, file: Path, folder: Path) -> None:
        self.file, self.folder = file, folder
        try:
            with zipfile.ZipFile(file) as opened:
                opened.extractall(folder)
            (self._about,) = folder.glob("*.dist-info")
            self.requirements = requirements_of(file)
        except (zipfile.BadZipFile, FileNotFoundError, ValueError, StopIteration) as error:
            raise StepFailed(f"the back end's {file.name} is no wheel", step="package") from error
        self.images = images_in(folder)
        self.linuxs = [each for each in self._files() if kind_of(each) is Kind.LINUX]
        self.is_abi3 = file.name.split("-")[-2] == "abi3"

    def _files(self) -> list[Path]:
        """The metadata comes last, as the format recommends."""
        files = (each for each in self.folder.rglob("*") if each.is_file())
        return sorted(files, key=lambda each: (each.is_relative_to(self._about), each))

    def name_of(self, path: Path) -> str:
        return str(path.relative_to(self.folder))

    def mentions(self, *words: str) -> bool:
        """Whether its Python code has one of them."""
        texts = (each.read_bytes().lower() for each in self.folder.rglob("*.py"))
        return any(os.fsencode(word.lower()) in text for text in texts for word in words)

    def _tag_for_windows(self) -> str:
        """setuptools takes a package for pure if its DLL is only data to it. Returns the name."""
        file = self._about / "WHEEL"
        text = re.sub(r"(?m)^(Tag: .*)-any$", rf"\1-{_PLATFORM}", file.read_text(encoding="utf-8"))
        file.write_text(text.replace("Purelib: true", "Purelib: false"), encoding="utf-8")
        return self.file.name.replace("-any.whl", f"-{_PLATFORM}.whl")

    def pack(self, destination: Path) -> Path:
        for image in self.images:
            launchers.restore_header(image)
        destination.mkdir(parents=True, exist_ok=True)
        packed = destination / (self._tag_for_windows() if self.images else self.file.name)
        record, rows = self._about / "RECORD", io.StringIO()
        table = csv.writer(rows, lineterminator="\n")
        with zipfile.ZipFile(packed, "w") as archive:

            def add(path: Path, content: bytes) -> None:
                member = zipfile.ZipInfo(self.name_of(path), _TIME)
                member.external_attr = _MODE_OF_A_FILE << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)

            for path in (each for each in self._files() if each != record):
                content = path.read_bytes()
                add(path, content)
                digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
                table.writerow([self.name_of(path), f"sha256={digest.decode()}", len(content)])
            table.writerow([self.name_of(record), "", ""])
            add(record, rows.getvalue().encode())
        return packed
