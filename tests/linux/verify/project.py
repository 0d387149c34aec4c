"""What the tests of `cuport windows` and `cuport verify` share."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
INPUTS = Path(__file__).resolve().parent / "inputs"
CUPORT = os.environ["CUPORT"]
LINUX_NVCC = os.environ.get("NVCC", "")

POW = "__global__ void k(float* x) { *x = pow(*x, -0.5); }\n"


class ProjectTest(unittest.TestCase):
    """Each test has a folder of its own. All share the toolchain in the user's cache."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def call(
        self, *command: str | Path, status: int | None = 0, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """A `status` of None stands for any failure."""
        done = subprocess.run(
            command, cwd=self.folder, env={**os.environ, **variables}, capture_output=True,
            encoding="utf-8", errors="replace", check=False,
        )  # fmt: skip
        said = done.stdout + done.stderr
        if status is None:
            self.assertNotEqual(done.returncode, 0, said)
        else:
            self.assertEqual(done.returncode, status, said)
        return done

    def windows(self, *words: str | Path, status: int | None = 0, **variables: str) -> str:
        """What the compiler wrote on standard error."""
        return self.call(CUPORT, "windows", *words, status=status, **variables).stderr

    def verify(self, *words: str, status: int = 0, **variables: str) -> Any:
        done = self.call(CUPORT, "verify", "--format=json", *words, status=status, **variables)
        return {**json.loads(done.stdout), "log": done.stderr}

    def findings(self, *words: str, **variables: str) -> list[tuple[str, int, str]]:
        report = self.verify(*words, status=1, **variables)
        return [(each["file"], each["line"], each["rule"]) for each in report["findings"]]

    def failure(self, *words: str, **variables: str) -> str:
        return self.call(CUPORT, *words, status=2, **variables).stderr

    def output_on_linux(self, source: str | Path, *options: str) -> list[str]:
        """The lines that the program prints when the host's compiler builds it."""
        self.call(os.environ["CXX"], "-w", *options, source, "-o", "on_linux")
        return self.call(self.folder / "on_linux").stdout.splitlines()

    def output_on_windows(self, compiler: str, source: str | Path, *options: str) -> list[str]:
        named = ["-o", "program.exe"] if compiler == "nvcc" else ["/Feprogram.exe"]
        self.windows(compiler, *options, source, *named)
        return self.call(CUPORT, "windows", "run", "program.exe").stdout.splitlines()
