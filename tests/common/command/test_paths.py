"""test_paths.py COMMAND...: `cuport check` on a project whose paths fit no one code page."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = sys.argv[1:]
PROJECT = {
    "cuport.toml": 'include = ["включения"]\nexclude = ["παλιά"]\n',
    "включения/型.h": "typedef int Count;\n",
    "παλιά/old.cpp": "long left_alone;\n",
    "源/naïve.cu": "#include <型.h>\n__device__ double root(Count n) { return sqrt(n); }\n",
    "源/größe.cpp": "static long total;\r\n",
    "setup.py": "CppExtension('x', [], extra_compile_args=['-fopenmp'])\n",
}


class Paths(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory(prefix="Zoë's 项目 ")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        for name, content in PROJECT.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(content.encode())

    def findings(self, *arguments):
        command = [*COMMAND, "check", "--no-toolkit", "--format=json", *arguments]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertIn(run.returncode, (0, 1), run.stderr)
        report = json.loads(run.stdout)
        self.assertEqual(report["not_checked"], [])
        return {(finding["file"], finding["rule"]) for finding in report["findings"]}

    def test_faults_are_found_through_such_paths_and_mended_in_them(self):
        needs_the_header = ("源/naïve.cu", "math-overload")
        in_sources = {needs_the_header, ("源/größe.cpp", "long-width")}
        self.assertEqual(self.findings("源"), in_sources)
        self.assertEqual(self.findings(), {*in_sources, ("setup.py", "gcc-flag")})
        self.assertEqual(self.findings("--fix"), {needs_the_header, ("setup.py", "gcc-flag")})
        self.assertIn(b"static int64_t total;\r\n", (self.folder / "源/größe.cpp").read_bytes())
        self.assertEqual(self.findings("--baseline=基线.txt", "--write-baseline"), set())
        files = {p.relative_to(self.folder).as_posix() for p in self.folder.rglob("*.*")}
        self.assertEqual(files, {*PROJECT, "基线.txt"})


unittest.main(argv=sys.argv[:1])
