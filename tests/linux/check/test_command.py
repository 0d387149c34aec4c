"""The command line: finding files and flags, the formats, suppression and exit statuses."""

import json
import os
import pty
import subprocess

from harness import CUPORT, CheckTest


class Program(CheckTest):
    def test_has_help_and_a_version(self):
        self.assertRegex(self.cuport("--version").stdout, r"^cuport \d+\.\d+\.\d+\n$")
        self.assertIn("check", self.cuport("--help").stdout)
        self.assertIn("--fix", self.cuport("check", "--help").stdout)

    def test_exits_with_0_1_or_2(self):
        self.write("clean.cpp", "int a;\n")
        self.write("faulty.cpp", "long a;\n")
        self.write("bad.json", "[{")
        (self.folder / "empty").mkdir()
        self.assertEqual(self.check("clean.cpp").returncode, 0)
        self.assertEqual(self.check("faulty.cpp").returncode, 1)
        failures = {
            "absent.cpp": "absent.cpp: no such file",
            "empty": "no C, C++ or CUDA source",
            "--format=xml": "xml",
            "--disable=lung-width": "no rule `lung-width`",
            "--compile-commands=bad.json": "bad.json is not a compilation database",
            "--jobs=0": "--jobs",
        }
        for argument, message in failures.items():
            result = self.cuport("check", argument)
            self.assertEqual(result.returncode, 2, argument)
            self.assertIn(message, result.stderr)

    def test_says_what_to_install_when_libclang_is_absent(self):
        self.write("a.cpp", "int a;\n")
        result = self.cuport("check", CUPORT_LIBCLANG=str(self.folder / "libclang.so"))
        self.assertEqual(result.returncode, 2)
        self.assertIn("needs libclang", result.stderr)

    def test_colours_a_terminal_only(self):
        self.write("a.cpp", "long a;\n")

        def on_terminal(**extra):
            reader, writer = pty.openpty()
            environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **extra}
            subprocess.run(
                [CUPORT, "check"], cwd=self.folder, env=environment, stdout=writer, stderr=writer
            )
            output = os.read(reader, 4096)
            os.close(reader)
            os.close(writer)
            return output

        self.assertIn(b"\x1b[1;33mwarning:", on_terminal())
        self.assertIn(b"a.cpp:1:1: warning:", on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", self.check().stdout)
        self.assertIn("\x1b", self.check("--color=always").stdout)


class Formats(CheckTest):
    def setUp(self):
        super().setUp()
        self.write(
            "a, b.cpp", '#include <stdio.h>\n/* é */ void f(size_t n) { printf("%lu", n); }\n'
        )

    def test_text_gives_place_reason_rule_and_cure(self):
        self.assertRegex(
            self.check().stdout,
            r"^a, b.cpp:2:36: error: `%lu` takes .* \[long-format\] The drop-in does not cure it",
        )

    def test_github_annotations_are_escaped(self):
        self.assertRegex(
            self.check("--format=github").stdout,
            r"^::error file=a%2C b.cpp,line=2,col=36,title=cuport long-format::`%25lu` takes",
        )

    def test_sarif_links_each_result_to_its_rule(self):
        log = json.loads(self.check("--format=sarif").stdout)
        self.assertEqual(log["version"], "2.1.0")
        [run] = log["runs"]
        [result] = run["results"]
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], "long-format")
        location = result["locations"][0]["physicalLocation"]
        self.assertEqual(location["artifactLocation"]["uri"], "a%2C%20b.cpp")
        self.assertEqual(location["region"], {"startLine": 2, "startColumn": 36})


class Selection(CheckTest):
    def test_comments_suppress_findings(self):
        self.write("quiet.cpp", "/* cuport: ignore-file */\nlong a;\n")
        self.write("setup.py", "cxx = ['-fopenmp']  # cuport: ignore\n")
        self.write(
            "a.cpp",
            """
            long a;  // cuport: ignore
            // cuport: ignore-next-line(long-width, posix-type) For the old file format.
            long b; uint c;
            long d; uint e;  /* cuport: ignore(posix-type) */  // expect: long-width
            long f; const char* g = "cuport: ignore";  // expect: long-width
            long h;  // cuport: ignore(lung-width) expect: long-width
            """,
        )
        self.assert_marked()
        self.assertIn("no rule `lung-width`", self.check().stderr)

    def test_options_leave_out_rules_files_and_what_the_dropin_cures(self):
        self.write("a.cu", "long a; __device__ double f(int n) { return sqrt(n); }\n")
        self.write("third_try/b.cpp", "long b;\n")
        self.write("build/CMakeCache.txt", "")
        self.write("build/generated.cpp", "long c;\n")
        self.assertEqual(len(self.findings()), 3)
        self.assertEqual(self.findings("--exclude=third_*", "--dropin")[0]["file"], "a.cu")
        self.assertEqual(len(self.findings("--exclude=third_*", "--dropin")), 1)
        self.assertEqual(
            [f["rule"] for f in self.findings("--disable=long-width")], ["math-overload"]
        )

    def test_an_included_file_is_read_inside_its_includer(self):
        self.write("setup.py", "")
        self.write("include/lib/types.h", "using Int = int;\n")
        self.write("src/all.cu", '#include <lib/types.h>\nlong a;\n#include "parts/kernel.cu"\n')
        self.write("src/parts/kernel.cu", "__device__ double f(Int n) { return sqrt(n); }\n")
        found = self.findings("src/parts/kernel.cu")
        self.assertEqual(
            [(f["file"], f["rule"]) for f in found], [("src/parts/kernel.cu", "math-overload")]
        )

    def test_uses_the_compilation_database_and_says_what_it_could_not_see(self):
        (self.outside / "far.h").write_text("using Count = TYPE;\n")
        self.write("a.cu", "#include <far.h>\n__device__ double f(Count n) { return sqrt(n); }\n")
        report = self.report()
        self.assertEqual((report["findings"], report["missing_headers"]), ([], ["far.h"]))
        self.assertIn("Could not find far.h", self.check().stderr)

        self.write("build/includes.rsp", f'-I"{self.outside}"')
        command = 'nvcc -arch=sm_90 "-DTYPE=unsigned int" --options-file includes.rsp -c ../a.cu'
        entry = {"directory": str(self.folder / "build"), "file": "../a.cu", "command": command}
        self.write("build/compile_commands.json", json.dumps([entry]))
        self.assertEqual([f["rule"] for f in self.findings()], ["math-overload"])

    def test_the_number_of_jobs_does_not_change_the_report(self):
        self.write("shared.h", "inline void f(int n) { int a[n]; }\n")
        for number in range(6):
            self.write(f"{number}.cpp", f'#include "shared.h"\nlong a{number};\n')
        self.assertEqual(self.findings("-j1"), self.findings("-j4"))
        self.assertEqual(len(self.findings("-j4")), 7)

    def test_survives_broken_sources(self):
        pieces = [
            "(",
            "{ ]",
            "#else",
            "#endif",
            "#define",
            "#if (",
            "long",
            "__attribute__((",
            '"',
            "/*",
        ]
        pieces += ["#include <", "template <", "#define F(", 'printf("%l', "a::", "\0\xff"]
        for number, piece in enumerate(pieces):
            self.write(f"{number}.cpp", f"{piece}".encode("latin-1"))
            self.write(
                f"after{number}.cpp",
                f"long a{number}; {piece}\n{pieces[number - 1]}\n".encode("latin-1"),
            )
        self.write("empty.cpp", "")
        self.write("setup.py", "flags = ['-O3', ('")
        self.write("CMakeLists.txt", 'endif() set(FLAGS "')
        self.check("--fix")
        self.assertIn("int64_t a1;", self.read("after1.cpp"))
