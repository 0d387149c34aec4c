"""What the bridge's tests share. The same source, built for Linux, says what is right."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

from cuport_windows.toolchain import cuda
from project import CUPORT, INPUTS

SOURCES = INPUTS / "bridge"
CXX = os.environ.get("CXX", "g++")
STOPPED = 125


def toolkit() -> cuda.Toolkit:
    return cuda.provide(cuda.DEFAULT_RELEASE)


class BridgeTest(unittest.TestCase):
    """The tests of a class share a folder, so that each program is built once."""

    folder: ClassVar[Path]
    variables: ClassVar[dict[str, str]]

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()
        cls.variables = {}

    @classmethod
    def call(
        cls, *command: str | Path, status: int = 0, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """Line ends are left as they were written."""
        done = subprocess.run(
            command, cwd=cls.folder, env={**os.environ, **cls.variables, **variables},
            stdin=subprocess.DEVNULL, capture_output=True, timeout=600, check=False,
        )  # fmt: skip
        out, errors = (each.decode(errors="replace") for each in (done.stdout, done.stderr))
        if done.returncode != status:
            raise AssertionError(f"{command} exited with {done.returncode}:\n{out}{errors}")
        return subprocess.CompletedProcess(command, status, out, errors)

    @classmethod
    def windows(
        cls, *words: str | Path, status: int = 0, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        return cls.call(CUPORT, "windows", *words, status=status, **variables)

    def assert_prints_as_on_linux(self, program: str, *arguments: str, **variables: str) -> str:
        expected = self.call(self.folder / program, *arguments, status=0, **variables).stdout
        printed = self.windows("run", f"{program}.exe", *arguments, status=0, **variables).stdout
        self.assertEqual(printed, expected.replace("\n", "\r\n"))
        return expected
