"""What a maintainer needs to turn the check on: settings, --fail-on, a baseline and the output."""

import os
import re
import resource
import subprocess

from harness import CUPORT, CXX, ROOT, CheckTest

WARNING = "long a;\n"
ERROR = "void f(int n) { int v[n]; }\n"


class Settings(CheckTest):
    def places(self, *arguments):
        return sorted({(f["file"], f["rule"]) for f in self.findings(*arguments)})

    def test_come_from_either_file_and_hold_from_any_folder(self):
        self.write("src/a.cpp", WARNING + ERROR)
        self.write("src/old/b.cpp", ERROR)
        self.write("other/c.cpp", ERROR)
        settings = 'paths = ["src"]\nexclude = ["src/old"]\ndisable = ["long-width"]\n'
        wanted = [("src/a.cpp", "variable-length-array")]
        shared = self.write("pyproject.toml", f"[project]\nname = 'x'\n[tool.cuport]\n{settings}")
        self.assertEqual(self.places(), wanted)
        shared.write_text("[tool.cuport]\ndisable = ['variable-length-array']\n")
        self.write("cuport.toml", b"\xef\xbb\xbf" + settings.replace("\n", "\r\n").encode())
        self.assertEqual(self.places(), wanted)
        self.assertEqual(len(self.places("--no-settings")), 4)
        self.assertEqual(self.places("--settings=pyproject.toml"), [("src/a.cpp", "long-width")])
        self.folder /= "src"
        self.assertEqual(self.places("."), [("a.cpp", "variable-length-array")])

    def test_macros_and_folders_reach_clang_and_the_command_line_wins(self):
        (self.outside / "far.h").write_text("#ifdef WHOLE\nusing T = int;\n#else\n")
        with (self.outside / "far.h").open("a") as header:
            header.write("using T = double;\n#endif\n")
        self.write("a.cu", "#include <far.h>\n__device__ double f(T n) { return sqrt(n); }\n")
        self.write("cuport.toml", 'include = [".."]\ndefine = ["WHOLE"]\n')
        self.assertEqual(len(self.findings()), 1)
        self.assertEqual(self.findings("-UWHOLE"), [])
        self.write("cuport.toml", 'include = [".."]\nundefine = ["WHOLE"]\n')
        self.assertEqual(len(self.findings("-DWHOLE")), 1)

    def test_a_mistake_is_named_with_its_line(self):
        self.write("a.cpp", "")
        for mistake, message in {
            "exlude = []": "no setting `exlude`",
            'exclude = "tests"': "list of strings",
            "exclude = [1]": "list of strings",
            'disable = ["lung-width"]': "no rule `lung-width`",
            'fail-on = "errors"': "one of warning, error, never",
            'dropin = "yes"': "true or false",
            "jobs = 0": "1 or more",
            "dropin = ": "",
        }.items():
            with self.subTest(mistake):
                self.write("cuport.toml", f"# Settings.\n{mistake}\n")
                result = self.cuport("check")
                self.assertEqual(result.returncode, 2)
                self.assertRegex(result.stderr, f"cuport.toml:2: .*{message}")

    def test_fail_on_chooses_the_exit_status_and_not_the_findings(self):
        self.write("warning.cpp", WARNING)
        self.write("error.cpp", ERROR)
        for least, statuses in {"warning": [1, 1], "error": [0, 1], "never": [0, 0]}.items():
            results = [self.check(f"--fail-on={least}", f"{n}.cpp") for n in ("warning", "error")]
            self.assertEqual([result.returncode for result in results], statuses, least)
            self.assertIn("long-width", results[0].stdout)
        self.write("cuport.toml", 'fail-on = "never"')
        self.assertEqual(self.check().returncode, 0)
        self.assertEqual(self.check("--fail-on=error").returncode, 1)

    def test_the_hooks_are_commands_that_run(self):
        entries = re.findall(r"entry: cuport (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
        self.write("a.cpp", WARNING)
        self.assertEqual([self.cuport(*entry.split()).returncode for entry in entries], [1, 0])
        self.assertIn("int64_t", self.read("a.cpp"))


class Libclang(CheckTest):
    def test_one_that_is_absent_or_old_gets_the_command_that_installs_another(self):
        self.write("a.cpp", "")
        source = """
            struct String { const char* data; unsigned flags; };
            extern "C" String clang_getClangVersion() { return {"Ubuntu clang version 18.1.3", 0}; }
            extern "C" const char* clang_getCString(String string) { return string.data; }
            extern "C" void clang_disposeString(String) {}
            """
        old = self.outside / "old.so"
        subprocess.run(
            [CXX, "-shared", "-fPIC", self.write("old.cc", source), "-o", old], check=True
        )
        for library, reason in ((old, "old.so is version 18"), ("absent.so", "cannot be loaded")):
            result = self.cuport("check", CUPORT_LIBCLANG=str(library))
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, f"needs libclang 19 or later, and .*{reason}")
            self.assertRegex(result.stderr, r"\n  sudo (apt-get|dnf) install ")


class Baseline(CheckTest):
    def setUp(self):
        super().setUp()
        self.write("cuport.toml", 'baseline = "known.txt"')
        self.write("src/a.cpp", "void f() { long a; }\n")
        self.write("src/b.cpp", ERROR)

    def test_hides_old_findings_wherever_they_move_and_shows_new_ones(self):
        self.assertEqual(self.check("--write-baseline").returncode, 0)
        self.write("src/a.cpp", "// Moved.\n\tvoid f() {  long a; }\r\n")
        result = self.check()
        self.assertEqual((result.returncode, result.stdout), (0, ""))
        self.assertIn("no new finding. The baseline has 2 more.", result.stderr)
        self.write("src/b.cpp", ERROR + "namespace again {\n" + ERROR + "}\n")
        self.folder /= "src"
        self.assertEqual([(f["file"], f["line"]) for f in self.findings()], [("b.cpp", 3)])

    def test_writing_for_some_files_keeps_the_entries_of_others(self):
        self.check("--write-baseline")
        self.write("src/a.cpp", "")
        self.check("--write-baseline", "src/a.cpp")
        self.assertEqual(re.findall(r"src/\w+", self.read("known.txt")), ["src/b"])

    def test_a_missing_or_foreign_file_is_an_error_and_is_kept(self):
        self.assertIn("--write-baseline makes one", self.cuport("check").stderr)
        self.write("known.txt", "My notes.\n")
        result = self.cuport("check", "--write-baseline")
        self.assertEqual((result.returncode, self.read("known.txt")), (2, "My notes.\n"))


class Output(CheckTest):
    def test_text_has_errors_first_with_their_lines_and_groups_repeats(self):
        self.write("a.cpp", "\tlong a;\nlong b; // \x1b[2J\n")
        self.write("b.cpp", "/* é */ " + ERROR)
        lines = self.check().stdout.splitlines()
        self.assertRegex(lines[0], "^b.cpp:1:29: error: ")
        self.assertEqual(lines[1], "    1 | /* é */ " + ERROR.strip())
        self.assertEqual(lines[2].index("^"), lines[1].index("v[n]"))
        self.assertEqual(lines[3], "      = suggestion: #include <vector>")
        self.assertRegex(lines[5], "^a.cpp:1:2: warning: ")
        self.assertEqual(
            lines[8:], ["  The same, in 1 more place:", "    a.cpp:2:1: long b; //  [2J"]
        )

    def test_a_path_in_brackets_is_a_path(self):
        self.write("[id]/a.cpp", WARNING)
        self.write("id/a.cpp", "")
        self.assertEqual(self.findings("[id]")[0]["file"], "[id]/a.cpp")
        self.assertEqual(self.findings("--exclude", "[id]"), [])


class Writing(CheckTest):
    def test_a_failure_leaves_every_file_as_it_was(self):
        # This edit is in the table, so its proof writes no file.
        old = "#include <cuda_runtime.h>\nvoid wait() { cudaThreadSynchronize(); }\n"
        sources = {"a.cpp": old, "b.cpp": old + "// Padding.\n" * 999, "c.cpp": old}
        for name, source in sources.items():
            self.write(name, source)
        result = subprocess.run(
            [CUPORT, "check", "--no-toolkit", "--fix"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
        )
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "cannot write b.cpp: .* No file was changed")
        self.assertEqual({name: self.read(name) for name in os.listdir(self.folder)}, sources)

    def test_a_file_that_is_read_only_or_would_be_misread_is_left_with_a_message(self):
        source = 'long {}; const char* s = "表"; const char* t = "a long way";\n'
        left = {
            "locked.cpp": (b"long locked;\n", "read-only"),
            "sjis.cpp": (source.format("one").encode("cp932"), "Shift JIS"),
            "jis.cpp": (source.format("two").encode("iso2022_jp"), "ISO 2022"),
        }
        for name, (content, _) in left.items():
            self.write(name, content)
        (self.folder / "locked.cpp").chmod(0o444)
        self.write("free.cpp", "long other;\n")
        report = self.report("--fix")
        self.assertIn("int64_t", self.read("free.cpp"))
        said = {f["file"]: f["advice"] for f in report["findings"]}
        for gap in report["not_checked"]:
            said[gap["file"]] = said.get(gap["file"], "") + gap["message"]
        for name, (content, reason) in left.items():
            self.assertEqual((self.folder / name).read_bytes(), content)
            self.assertIn(reason, said[name])
