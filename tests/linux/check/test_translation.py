"""The two translators of GCC's options: the command's, and that of cuport.torch."""

import importlib
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import types
import unittest
from pathlib import Path

from harness import ROOT

IN_PYTHON = {"cl": "compiler_options", "torch-nvcc": "nvcc_options", "link": "linker_options"}


def translator(folder):
    """BuildExtension's own translator, without the compiled part of the package."""
    (folder / "share").mkdir()
    (folder / "share/cuport").symlink_to(ROOT / "math")
    for name in ("cuport", "cuport.torch"):
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = [str(ROOT / "python" / name.replace(".", "/"))]
    sys.modules["cuport"].get_prefix = lambda: folder
    return importlib.import_module("cuport.torch._msvc").Translator()


def cases():
    """Each is the tool, the given words, the result and the lost options."""
    tools = []
    for line in (ROOT / "tests/common/translations.txt").read_text().splitlines():
        if line.startswith("["):
            tools = line[1:-1].split()
        elif line and not line.startswith("#"):
            given, arrow, rest = line.partition("=>")
            result, _, lost = rest.partition("!") if arrow else (given, "", "")
            yield from ((tool, *map(shlex.split, (given, result, lost))) for tool in tools)


def options_of_the_table():
    """An option for each pattern, and one with a value for each that is open."""
    for line in (ROOT / "math/gcc-to-msvc.txt").read_text().splitlines():
        for pattern in line.partition("=>")[0].split() if line.startswith(("-", "/")) else []:
            yield from {pattern.replace("*", rest): None for rest in ("", "m")}


def by_the_command(tool, words):
    """The result and the lost options, or the message of a refusal."""
    command = [os.environ["CUPORT"], "flags", "--format=json", f"--translate={tool}", "--", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return done.stderr.removeprefix("cuport: error: ").strip()
    lost = [line.partition(" no equivalent for ")[2] for line in done.stderr.splitlines()]
    return json.loads(done.stdout), lost


class Translation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.python = translator(Path(folder.name))

    def by_python(self, tool, words):
        self.python.dropped = []
        try:
            return getattr(self.python, IN_PYTHON[tool])(words), self.python.dropped
        except ValueError as error:
            return str(error)

    def test_both_pass_the_table(self):
        for tool, given, result, lost in cases():
            with self.subTest(tool=tool, given=given):
                self.assertEqual(by_the_command(tool, given), (result, lost))
                if tool in IN_PYTHON:
                    self.assertEqual(self.by_python(tool, given), (result, lost))

    def test_translating_twice_changes_nothing(self):
        for tool, _, result, _ in cases():
            self.assertEqual(by_the_command(tool, result), (result, []))

    def test_both_refuse_an_option_without_its_value(self):
        for tool, last in (("cl", "-include"), ("torch-nvcc", "-Xcompiler"), ("link", "-l")):
            for translate in (by_the_command, self.by_python):
                self.assertIn(f"{last} is the last one", translate(tool, ["-O3", last]))

    def test_both_agree_on_random_lists(self):
        chooser = random.Random(7)
        of_the_cases = [word for _, given, _, _ in cases() for word in given]
        pools = [of_the_cases, list(options_of_the_table()), ["", "-arch:AVX2", "é", "a b", "m"]]

        def option():
            return chooser.choice(chooser.choices(pools, [4, 4, 1])[0])

        def host_list():
            marks = [",", ",", " ", " ", "", '"', "'", "\\,", '\\"', "\t"]
            return "".join(chooser.choice(marks) + option() for _ in range(chooser.randrange(4)))

        def nvcc_words():
            shapes = [[option()], ["-Xcompiler", host_list()], [f"-Xcompiler={host_list()}"]]
            return chooser.choice(shapes)

        for _ in range(200):
            count = chooser.randrange(24)
            plain = [option() for _ in range(count)]
            for_nvcc = [word for _ in range(count) for word in nvcc_words()]
            for tool, words in (("cl", plain), ("link", plain), ("torch-nvcc", for_nvcc)):
                self.assertEqual(by_the_command(tool, words), self.by_python(tool, words), words)


if __name__ == "__main__":
    unittest.main()
