"""The first use of the toolchain."""

import os
import shutil
import signal
import subprocess
import sys
import unittest
from unittest import mock

from cuport_windows.messages import Failure
from cuport_windows.toolchain import downloads
from project import ROOT, ProjectTest

# Fills a folder in two steps. It says when it is between them, and waits there for a line.
FILLER = """
import sys
from cuport_windows.toolchain import cache

def make(folder):
    (folder / "first").touch()
    print("halfway", flush=True)
    sys.stdin.readline()
    (folder / "second").touch()

print(*sorted(each.name for each in cache.provide("part", make).iterdir()))
"""


class SetUp(ProjectTest):
    def start_filler(self):
        variables = {
            "CUPORT_WINDOWS_CACHE": str(self.folder),
            "PYTHONPATH": str(ROOT / "tools/windows"),
        }
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [sys.executable, "-B", "-c", FILLER], env={**os.environ, **variables},
            stdin=pipe, stdout=pipe, stderr=pipe, text=True,
        )  # fmt: skip

    def test_starts_again_after_it_was_killed(self):
        with self.start_filler() as killed:
            self.assertEqual(killed.stdout.readline(), "halfway\n")
            killed.send_signal(signal.SIGKILL)
        self.assertEqual(self.start_filler().communicate("\n")[0], "halfway\nfirst second\n")
        self.assertEqual(sorted(os.listdir(self.folder)), ["locks", "part"])

    def test_a_second_run_waits_for_the_first_and_uses_its_work(self):
        first = self.start_filler()
        self.assertEqual(first.stdout.readline(), "halfway\n")
        second = self.start_filler()
        self.assertIn("waiting for another run", second.stderr.readline())
        self.assertEqual(first.communicate("\n")[0], "first second\n")
        self.assertEqual(second.communicate()[0], "first second\n")

    def path_with(self, *programs):
        (self.folder / "bin").mkdir()
        (self.folder / "bin/python3").symlink_to(os.path.realpath(sys.executable))
        for name in programs:
            (self.folder / "bin" / name).symlink_to(shutil.which(name))
        return str(self.folder / "bin")

    def test_names_the_command_that_installs_wine(self):
        message = self.failure("windows", "setup", PATH=self.path_with("clang-22"))
        self.assertRegex(message, r"apt-get install \S+ wine wine64\n")

    def test_names_the_command_that_installs_clang(self):
        self.write({"a.c": ""})
        message = self.failure("verify", PATH=self.path_with("wine", "wineserver"))
        self.assertRegex(message, r"apt-get install \S+ clang-\d+ lld-\d+ llvm-\d+\n")

    def test_says_what_it_could_not_download(self):
        empty = {
            "CUPORT_WINDOWS_CACHE": str(self.folder / "cache"),
            "CUPORT_DEBS": str(self.folder),
        }
        self.assertIn("lacks libc++-16-dev", self.failure("windows", "setup", **empty))
        message = self.failure("windows", "setup", "--cuda=99.1", PIP_NO_INDEX="1")
        self.assertIn("downloading cuda-toolkit==99.1.* with pip failed", message)

    def test_refuses_a_conda_package_that_is_not_the_pinned_one(self):
        self.write({"channel/win-64/part-1-0.conda": "something else"})
        channel = {"CUPORT_CONDA_CHANNEL": (self.folder / "channel").as_uri()}
        with mock.patch.dict(os.environ, channel), self.assertRaisesRegex(Failure, "its SHA-256"):
            downloads.conda_packages({"part-1-0": "0" * 64}, self.folder)
        self.assertFalse((self.folder / "part-1-0").exists())


if __name__ == "__main__":
    unittest.main()
