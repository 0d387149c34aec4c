"""The front end of `verify`, `build` and `test`: options, settings, projects, names and status."""

import json
import os
import random
import signal
import subprocess
import sys
import unittest

from project import CUPORT, ProjectTest

# It takes the engine's place, keeps each request, and says that the sources in BUILT compiled.
ENGINE = """\
import json, os, signal, sys
if sys.argv[1] == "-I":  # The command reads the project's Python files with the same Python.
    os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
with open(sys.argv[-1], "rb") as file:
    request = json.load(file)
with open(os.environ["REQUESTS"], "a") as file:
    print(json.dumps(request), file=file)
exec(os.environ.get("THEN", ""))
sources = [each["source"] for each in request["compiles"]]
if request["system"] != "list":
    sources = [os.path.abspath(each) for each in os.environ.get("BUILT", "built.c").split()]
compiles = [
    {"tool": "nvcc", "folder": "/", "source": each, "read": [each], "succeeded": True,
     "is_projects": True, "state": "compiled", "dropin": "none"}
    for each in sources
]
result = {"status": "built", "toolchain": {"msvc": "19.44"}, "compiles": compiles, "failure": None}
text = json.dumps(result, ensure_ascii=False).encode(errors="replace")
with open(request["result"], "wb") as file:
    file.write(text)
"""
LISTS = "cmake_minimum_required(VERSION 3.18)\nproject(p C)\n"
MAKEFILE = "a: a.o\n\t$(CC) -o a a.o\n"
SETUP = "from setuptools import Extension, setup\nsetup(ext_modules=[Extension('m', ['a.c'])])\n"
LOADS = "from torch.utils.cpp_extension import load\nm = load('k', ['k.cpp'])\n"
# Microsoft's documentation of C2057 has this: an array's size must be a constant.
BROKEN = "int f(int n) { int a[n]; return a[0]; }"


class WithoutEngine(ProjectTest):
    """The project is in a folder of the test's, beside the stand-in for the engine."""

    def setUp(self):
        super().setUp()
        self.top = self.folder
        self.write({"engine": f"#!{sys.executable} -S\n{ENGINE}", "tmp/.keep": "", "p/.keep": ""})
        (self.top / "engine").chmod(0o755)
        (self.top / "tmp/.keep").unlink()
        self.folder = self.top / "p"
        self.variables = {
            "CUPORT_PYTHON": str(self.top / "engine"),
            "REQUESTS": str(self.top / "requests"),
            "TMPDIR": str(self.top / "tmp"),
        }

    def call(self, *command, status=0, **variables):
        return super().call(*command, status=status, **{**self.variables, **variables})

    def requests(self, *words, status=0, **variables):
        (self.top / "requests").write_text("")
        self.said = self.call(CUPORT, *words, status=status, **variables).stderr
        return [json.loads(line) for line in (self.top / "requests").read_text().splitlines()]

    def shown(self, path):
        return path and os.path.relpath(path, self.folder)

    def projects(self, *words, **variables):
        """Each one's build file, or the sources of a list that has none."""
        return [
            self.shown(each["build_file"]) or [self.shown(c["source"]) for c in each["compiles"]]
            for each in self.requests(*words, **variables)
        ]

    def git(self, *words):
        self.call("git", *words)


class Options(WithoutEngine):
    def test_verify_takes_every_spelling_that_it_has_taken(self):
        self.write({"a.c": "", "test/b.c": "", "inc/h.h": ""})
        (request,) = self.requests(
            "verify", "-std=c++14", "a.c", "-std", "c++20", "-Iinc", "-D", "X=[1]", "-UY", "test",
            "--nvcc-flag=-std=c++17", "--nvcc-flag", "-std", "--cl-flag=/W3", "--arch=", "-j=3",
            "--no-cache", "--no-build-files", "--torch=2.9", "--msvc=19.29", "--color", "never",
        )  # fmt: skip
        wanted = {
            "standard": "c++20", "for_preprocessor": [f"-I{self.folder}/inc", "-DX=[1]", "-UY"],
            "for_nvcc": ["-std=c++17", "-std"], "for_cl": ["/W3"], "arch": "", "jobs": 3,
            "clean": True, "torch": ["2.9"], "msvc": "19.29", "log": "none", "system": "list",
        }  # fmt: skip
        self.assertEqual({name: request[name] for name in wanted}, wanted)
        self.assertEqual(len(request["compiles"]), 2)

    def test_a_python_project_takes_versions_and_what_follows_the_dashes(self):
        self.write({"setup.py": SETUP, "data/big": "", "src/data/small": "", "x.log": ""})
        (request,) = self.requests(
            "test", "--python=3.11,3.12", "--python", "3.13", "--no-cuda", "--format=json",
            "--torch-cuda=t.whl", "--config-setting=a=b c", "--no-copy=./data", "--no-copy=*.log",
            "--timeout=30", "--", "-k", "--fast",
        )  # fmt: skip
        wanted = {
            "python": ["3.11", "3.12", "3.13"], "no_cuda": True, "options": ["a=b c"],
            "torch_cuda": f"{self.folder}/t.whl", "test_arguments": ["-k", "--fast"],
            "uncopied": [f"{self.folder}/data", f"{self.folder}/x.log"], "test_timeout": 30,
            "test_jobs": 1, "log": "stderr",
        }  # fmt: skip
        self.assertEqual({name: request[name] for name in wanted}, wanted)

    def test_any_text_reaches_the_engine_unchanged(self):
        self.write({"a.c": ""})
        chance = random.Random(1)
        values = [bytes(chance.choices(range(1, 256), k=12)) for _ in range(200)]
        values += ["größe $x \"'\\ \U0001f600".encode(), b"\xed\xa0\x80", b"\xc0\x80", b"\xf4\x90"]
        (request,) = self.requests("verify", *(b"--cl-flag=/" + each for each in values))
        self.assertEqual([os.fsencode(each)[1:] for each in request["for_cl"]], values)

    def test_bad_input_is_refused_before_anything_runs(self):
        self.write({"c/CMakeLists.txt": LISTS, "m/Makefile": MAKEFILE, "l/a.c": "", "x.txt": ""})
        self.write({"j/ops.py": LOADS, "compile_commands.json": "[]"})
        for words, message in (
            ("verify absent", "absent does not exist"),
            ("verify x.txt", "is not a source or a build file"),
            ("verify l --cmake-option=-DA", "--cmake-option does not apply"),
            ("build m --cmake-option=-DA", "--cmake-option does not apply to m/Makefile"),
            ("build c --make-option=A=1", "--make-option does not apply"),
            ("build c --python=3.12", "--python does not apply"),
            ("build c --torch=2.8,2.9", "more than one --torch"),
            ("build c --no-cuda", "--no-cuda does not apply"),
            ("build c -p .", "-p does not apply"),
            ("verify l -p m", "compile_commands.json does not exist"),
            ("build c --config-setting=x", "KEY=VALUE"),
            ("build c --arch=90", "such as sm_90"),
            ("build c --prefix absent", "absent is not a folder"),
            ("build c --root m", "does not hold"),
            ("build c --disable=nonsense", "there is no rule `nonsense`"),
            ("build c m", "takes one project"),
            ("test", "Name one of these: c/CMakeLists.txt, m/Makefile"),
            ("build l", "`cuport verify` compiles loose sources"),
            ("build j", "`cuport test` when its pytest tests run"),
            ("test j", "`cuport test` when its pytest tests run"),
        ):
            with self.subTest(words):
                self.assertEqual(self.requests(*words.split(), status=2), [])
                self.assertIn(message, self.said)


class Settings(WithoutEngine):
    def test_apply_to_each_command_where_they_fit(self):
        self.write({"c/CMakeLists.txt": LISTS, "c/old/b.c": "", "py/setup.py": SETUP})
        self.write({"pyproject.toml": """\
            [tool.cuport]
            paths = ["c", "notes.h"]
            exclude = ["old", "CMakeLists.txt"]
            disable = ["compile-warning", "text-mode"]
            dropin = true
            no-toolkit = true
            jobs = 5
            msvc = "19.29"
            headers = ["sdk"]
            cmake-option = ["-DA=1"]
            python = ["3.11"]
            """, "notes.h": ""})  # fmt: skip
        for command in ("verify", "build", "test"):
            (request,) = self.requests(command, "--cmake-option=-DB=2")
            wanted = {
                "system": "cmake", "options": ["-DA=1", "-DB=2"], "dropin": True, "python": [],
                "msvc": "19.29", "headers": [f"{self.folder}/sdk"], "jobs": 5, "test_jobs": 1,
            }  # fmt: skip
            self.assertEqual({name: request[name] for name in wanted}, wanted)
            self.assertIn(f"{self.folder}/c/old", request["excluded"])
        (request,) = self.requests("build", "py", "--msvc=19.40")
        self.assertEqual((request["python"], request["options"]), (["3.11"], []))
        self.assertEqual(request["msvc"], "19.40")
        self.assertEqual(self.requests("build", "py", "--python=3.13")[0]["python"], ["3.13"])
        self.assertFalse(self.requests("build", "py", "--no-settings")[0]["dropin"])
        self.call(CUPORT, "check")

    def test_a_wrong_value_stops_every_command_at_its_line(self):
        for line, message in (("msvc = 19.44", "in quotes"), ('arch = "90"', "such as sm_90")):
            self.write({"cuport.toml": f"\n{line}\n", "a.c": ""})
            for command in ("check", "verify"):
                self.assertRegex(self.failure(command), f"cuport.toml:2: .*{message}")


class Choice(WithoutEngine):
    def test_python_comes_before_cmake_and_that_before_make(self):
        self.write({"setup.py": SETUP, "CMakeLists.txt": LISTS, "Makefile": MAKEFILE})
        self.write({"build/compile_commands.json": "[]"})
        for taken, other in (("setup.py", "CMakeLists.txt"), ("CMakeLists.txt", "Makefile")):
            self.assertEqual(self.projects("verify"), [taken])
            self.assertIn(f"build of {taken}. To use {other}", self.said)
            self.assertEqual(self.projects("build", other), [other])
            option = {"CMakeLists.txt": "--cmake-option=-DA=1", "Makefile": "--make-option=A=1"}
            self.assertEqual(self.projects("verify", option[other]), [other])
            (self.folder / taken).unlink()
        self.assertEqual(self.projects("verify"), ["Makefile"])

    def test_only_a_file_that_builds_something_is_a_build_file(self):
        builds = {
            "scikit/pyproject.toml": '[build-system]\nbuild-backend = "scikit_build_core.build"\n',
            "declared/pyproject.toml": "[[tool.setuptools.ext-modules]]\nname = 'm'\n",
            "helped/setup.py": "from tools import made\nsetup(**made.arguments())\n",
            "upper/CMakeLists.txt": "PROJECT (p)\n",
            "implicit/Makefile": "all: prog\n",
            "literal/makefile": "all:\n\t@/usr/bin/g++-12 main.cc\n",
            "including/GNUmakefile": "include flags.inc\n",
            "recursive/Makefile": "all:\n\t$(MAKE) -C src\n",
        }
        self.write(builds)
        self.write({
            "helped/tools/made.py": "from .deep import m\n", "helped/tools/deep.py": SETUP,
            "implicit/prog.c": "", "including/flags.inc": "NVCC ?= x\n",
            "recursive/src/Makefile": MAKEFILE,
            "docs/Makefile": "# not gcc\nlatex:\n\t$(MAKE) -C $(BUILDDIR)/latex\n",
            "lint/Makefile": "lint:\n\tclang-format -i *.cpp\n\tapt-get install gcc\n",
            "pure/setup.py": "import pkg  # ext_modules\nsetup(ext_modules=[])\n",
            "pure/pkg/__init__.py": "from torch.utils.cpp_extension import CUDA_HOME\n",
            "pure/pyproject.toml": "[project]\ndescription = 'scikit_build_core ext-modules'\n",
            "part/CMakeLists.txt": "# project(p)\nadd_library(a a.c)\n",
            "venv/pyvenv.cfg": "", "venv/x/setup.py": SETUP, "old/Makefile": MAKEFILE,
        })  # fmt: skip
        self.assertCountEqual(self.projects("verify", "--exclude=old/*"), builds)

    def test_a_path_belongs_to_the_build_above_it(self):
        self.write({"CMakeLists.txt": LISTS, "src/a.c": "", "src/extra.c": "", "b.c": ""})
        (request,) = self.requests("verify", "src", BUILT="src/a.c")
        self.assertEqual(request["chosen"], [f"{self.folder}/src"])
        self.assertEqual(self.requests("build", "src")[0]["chosen"], [])
        found = self.projects("verify", "src/extra.c", BUILT="src/a.c")
        self.assertEqual(found, ["CMakeLists.txt", ["src/extra.c"]])
        self.assertIn("CMakeLists.txt does not compile src/extra.c", self.said)

    def test_loose_sources_are_those_that_no_build_reaches(self):
        self.write({"make/Makefile": MAKEFILE, "src/a.c": "", "third_party/v.c": ""})
        self.write({"g.c": "// Generated by a tool.\n", "old/o.c": "", ".hidden/h.c": ""})
        found = self.projects("verify", "--exclude", "old", BUILT="src/a.c")
        self.assertEqual(found, ["make/Makefile", ["g.c", "third_party/v.c"]])

    def test_a_database_serves_when_it_is_named_or_there_is_no_build(self):
        entries = [
            {"directory": str(self.folder), "file": name, "command": f"gcc -c {name}"}
            for name in ("a.c", "lib/b.c")
        ]
        database = "build/compile_commands.json"
        self.write({database: json.dumps(entries), "a.c": "", "lib/b.c": ""})
        self.assertEqual(self.projects("verify"), [database])
        self.write({"lib/CMakeLists.txt": LISTS})
        _, listed = self.requests("verify", BUILT="lib/b.c")
        self.assertEqual([self.shown(each["source"]) for each in listed["compiles"]], ["a.c"])
        self.write({"CMakeLists.txt": LISTS, "cuport.toml": 'compile-commands = "build"\n'})
        self.assertEqual(self.projects("verify"), ["CMakeLists.txt"])
        self.assertEqual(self.projects("verify", "-p", "build"), [database])
        self.assertEqual(self.projects("verify", database), [database])

    def test_a_script_that_calls_load_is_a_build_unless_one_covers_it(self):
        scripts = {
            "a.py": LOADS,
            "b.py": "import torch.utils.cpp_extension as e\ne.load_inline('m', '')\n",
            "c.py": "from cuport.torch import load as jit\njit('m', glob('*.cu'))\n",
        }
        others = "import torch.utils.cpp_extension\nfrom json import load\nload(torch.load('x'))\n"
        self.write({**scripts, "d.py": others, "k.cpp": "", "globbed.cu": "", "loose.c": ""})
        self.assertEqual(self.projects("verify", BUILT="globbed.cu"), [*scripts, ["loose.c"]])
        self.write({"tests/test_k.py": ""})
        self.assertEqual(self.projects("test"), ["."])
        self.write({"setup.py": SETUP})
        self.assertEqual(self.projects("verify"), ["setup.py"])
        self.assertRegex(self.said, r"\(a.py, b.py, c.py\). `cuport test` builds")
        self.assertEqual(self.projects("verify", "a.py"), ["a.py"])

    def test_the_root_is_as_high_as_the_build_reads_or_the_repository(self):
        def root(*words):
            return self.shown(self.requests("build", *words)[0]["root"])

        self.write({"a/b/Makefile": "# see ../..\nall:\n\tcd x; cd ..\n", "common/c.h": ""})
        self.assertEqual(root("a/b"), "a/b")
        self.write({"a/b/m.c": '#include "../../common/c.h"\n'})
        self.assertEqual(root("a/b"), ".")
        self.write({"a/.git/HEAD": ""})
        self.assertEqual((root("a/b"), root("a/b", "--root=.")), ("a", "."))
        self.write({"m/Makefile": "CFLAGS = -I../common -I../../..\n"})
        self.write({"py/setup.py": SETUP + "top = Path(__file__).resolve().parent.parent\n"})
        self.assertEqual((root("m"), root("py")), (".", "."))
        for toolkit in ("os.path.dirname(os.path.dirname(nvcc))", "Path(NVCC).parent.parent"):
            self.write({"py/setup.py": f"{SETUP}home = {toolkit}\n"})
            self.assertEqual(root("py"), "py")


class Names(WithoutEngine):
    def found(self, *words):
        findings = self.verify(*words, status=1)["findings"]
        return {each["file"]: (each["rule"], each["severity"]) for each in findings}

    def test_windows_refuses_some_and_confuses_others(self):
        # These follow Microsoft's "Naming Files, Paths, and Namespaces".
        refused = ["aux.h", "NUL.tar.h", "com1.h", "LPT².h", "a:b.h", "a?.h", "a\\b.h", "a\tb.h"]
        sound = ["auxiliary.h", "com10.h", "a.con", "con_.h", ".aux", "a b.h", "ä.h", "Src/A.h"]
        self.write(dict.fromkeys([*refused, *sound, "a.c", "prn/x.h", "dot./x.h"], ""))
        self.write(dict.fromkeys(["Ä.h", "src/a.h", "12:30.log", "old/aux.h"], ""))
        wanted = dict.fromkeys([*refused, "prn", "dot."], ("reserved-name", "error"))
        wanted |= dict.fromkeys(["ä.h", "src/a.h"], ("case-clash", "error"))
        wanted |= {"src": ("case-clash", "warning"), "12:30.log": ("reserved-name", "warning")}
        self.assertEqual(self.found("--exclude=old"), wanted)

    def test_git_says_which_files_and_links_are_the_projects(self):
        self.write({"Makefile": MAKEFILE, ".gitignore": "ignored*\n", "ignored/aux.h": ""})
        self.write({"../lib/h.h": "", "h.h": ""})
        for name, target in (("tracked", "../lib"), ("supplied", "../lib"), ("inner.h", "h.h")):
            (self.folder / name).symlink_to(target)
        (self.folder / "ignored.h").symlink_to("h.h")
        self.git("init", "-q")
        self.git("add", "tracked")
        links = dict.fromkeys(["tracked", "inner.h"], ("symbolic-link", "warning"))
        self.assertEqual(self.found(), links)
        self.assertIn("supplied is a link to ../lib", self.call(CUPORT, "build").stderr)
        self.call(CUPORT, "build", "--fail-on=warning", status=1)
        self.write({".github/con.yml": ""})
        self.git("add", ".github")
        self.assertEqual(self.found(), {**links, ".github/con.yml": ("reserved-name", "error")})
        self.call(CUPORT, "build", status=1)
        self.verify("--baseline=known.txt", "--write-baseline")
        self.call(CUPORT, "check", "--baseline=known.txt", "--write-baseline")
        self.assertEqual(self.verify("--baseline=known.txt")["in_baseline"], 3)


class Endings(WithoutEngine):
    def setUp(self):
        super().setUp()
        self.write({"a.c": ""})

    def tearDown(self):
        self.assertEqual(os.listdir(self.top / "tmp"), [])

    def test_an_engine_that_dies_gives_a_message_and_2(self):
        for ending, message in (
            ("os.kill(os.getpid(), 9)", "for want of memory"),
            ("os._exit(1)", "the status 1 and no result"),
            ("os._exit(0)", "no result"),
            ("open(request['result'], 'w').close(); os._exit(0)", "not the result of a build"),
        ):
            self.assertIn(message, self.failure("verify", THEN=ending))

    def test_an_interrupt_ends_the_engine_and_gives_130(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            waits = "print(os.getpid(), flush=True); signal.pause()"
            with subprocess.Popen(
                [CUPORT, "verify"], cwd=self.folder, stdout=subprocess.PIPE,
                env={**os.environ, **self.variables, "THEN": waits},
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as process:  # fmt: skip
                engine = int(process.stdout.readline())
                process.send_signal(number)
                self.assertEqual(process.wait(), 130)
            self.assertRaises(ProcessLookupError, os.kill, engine, 0)


class WithTheCompilers(ProjectTest):
    def test_comments_and_disable_silence_the_rules_of_a_build(self):
        self.write({
            "a.c": f"{BROKEN}  // cuport: ignore(compile-error)\n",
            "b.c": f'char*s = "cuport: ignore-file(compile-error)";\n{BROKEN}  // cuport: ignore\n',
        })  # fmt: skip
        self.assertEqual(self.findings(), [("b.c", 2, "compile-error")])
        summary = self.verify("--disable=compile-error")["summary"]
        self.assertRegex(summary[0], "no finding to show. 2 findings are silenced.$")
        self.assertNotIn("there is no rule", self.call(CUPORT, "check", status=1).stderr)

    def test_check_and_verify_keep_each_others_entries_in_one_baseline(self):
        def rules():
            lines = (self.folder / "known.txt").read_text().splitlines()[1:]
            return [line.split("\t")[1] for line in lines]

        self.write({"a.c": BROKEN + "\n", "b.c": '#include "absent.h"\n'})
        self.write({"cuport.toml": 'baseline = "known.txt"\n'})
        for command in ("check", "verify", "check", "verify"):
            self.call(CUPORT, command, "--write-baseline")
        all_three = ["compile-error", "variable-length-array", "missing-header (verify)"]
        self.assertEqual(rules(), all_three)
        self.assertEqual(self.verify()["in_baseline"], 2)
        self.write({"a.c": "int n;\n", "b.c": "int m;\n"})
        self.verify("a.c", "--write-baseline")
        self.assertEqual(rules(), all_three[1:])

    def test_a_failed_build_fails_whatever_is_silenced_and_keeps_stdout_for_the_report(self):
        self.write({"a.c": BROKEN + "\n", "Makefile": "a.o: a.c\n\t$(CC) -c a.c\n"})
        done = self.call(CUPORT, "build", "--format=json", "--fail-on=never", status=1)
        self.assertEqual(json.loads(done.stdout)["findings"][0]["rule"], "compile-error")
        self.write({"a.c": "int main(void) { return 0; }\n", "Makefile": "a: a.c\n"})
        last_line = self.call(CUPORT, "build", "-o", "out").stdout.splitlines()[-1]
        self.assertEqual(last_line, str(self.folder / "out"))


if __name__ == "__main__":
    unittest.main()
