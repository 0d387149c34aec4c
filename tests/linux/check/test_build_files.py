"""The flags of setup scripts and CMake files. Python and CMake themselves are the oracles."""

import ast
import json
import random
import re
import shutil
import subprocess
import sys
import types
from pathlib import Path

from harness import CheckTest

EXTENSION = "CppExtension('x', [], extra_compile_args=cxx)\n"


class BuildTest(CheckTest):
    def reported(self, name, bodies):
        """The bodies that get a finding, when each is in a file of this name in its own folder."""
        for number, body in enumerate(bodies):
            self.write(f"{number}/{name}", body.encode())
        report = self.report()
        self.assertEqual(report["not_checked"], [])
        numbers = {int(finding["file"].split("/")[0]) for finding in report["findings"]}
        return [body for number, body in enumerate(bodies) if number in numbers]


class SetupScripts(BuildTest):
    def test_a_flag_is_followed_to_the_compiler(self):
        bodies = [
            body + "\n" + EXTENSION
            for body in (
                'def options():\n    a = []\n    a.append("-g")\n    return a\ncxx = options()',
                'def more(given, own=("-DA",)):\n    return [*given, *own]\ncxx = more(["-g"])',
                'def pair():\n    return ["-g"], []\ncxx, nvcc = pair()',
                'cxx = {"cxx": [], "nvcc": []}\nfor k in cxx:\n    cxx[k] += ["-O3"]',
                'cxx = dict(cxx=["-O0" if debug else "-O3"])',
                'cxx = {}\ncxx.setdefault("nvcc", []).extend(["-Xcompiler", "-fPIC"])',
                'cxx = [each for each in "-DA -O3".split()]',
                'class A:\n    flags = ["-g"]\ncxx = A.flags',
                'cxx = []\nextension.extra_link_args.append("-lgomp")',
                'cxx = []\nkeywords = {"libraries": ["m"]}',
                'cxx = []\nfor_an_importer = ["-fopenmp"]',
                'cxx = []\nif WITH_MAC_UNITS or MY_OS_LINUX:\n    cxx += ["-Wextra"]',
                'use_gcc = False\ncxx = ["-Wextra"] if use_gcc else []',
                'IS_WINDOWS = ask()\ncxx = [] if IS_WINDOWS else ["-Wextra"]',
                'cxx = ["-g"] if sys.platform == "darwin" else ["-fopenmp"]',
                'if os.name == "nt":\n    raise OSError\ncxx = ["-fopenmp"]',
            )
        ]
        self.assertEqual(self.reported("setup.py", bodies), bodies)

    def test_a_script_that_is_ported_gets_no_finding(self):
        bodies = [
            body + EXTENSION
            for body in (
                "cxx = ['-O3']\nif sys.platform.startswith('win'): cxx = ['/O2']\n",
                "w = os.name == 'nt'\ncxx = []\nif not w and more:\n    cxx += ['-O3']\n",
                "cxx = {'cxx': ['-O3']}\nif IS_WINDOWS:\n    cxx['cxx'] = []\n",
                "def f():\n  if os.name == 'nt':\n    return []\n  return ['-g']\ncxx = f()\n",
                "gcc_flags = ['-O3']\ncxx = ['/O2'] if os.name == 'nt' else gcc_flags\n",
                "cxx = {'msvc': ['/O2'], 'unix': ['-O3']}[kind]\n",
                "cxx = []\nif sys.platform == 'darwin':\n    cxx += ['-stdlib=libc++']\n",
                "cxx = []\nrun(['git', '-g', '--all', '-f'])\nif '-g' in sys.argv: pass\n",
                "hip = bool(torch.version.hip)\ncxx = ['-O3'] if hip else []\n",
                "for f in ['-std=c++14', '-g']:\n    if has_flag(f):\n        cxx = [f]\n",
                "def same(a):\n    return a\ncxx = {'cxx': same([]), 'nvcc': same(['-O3'])}\n",
                "def f():\n    cxx = ['-g']\n    run(cxx)\ncxx = []\n",
                "from torch.utils import cpp_extension\nrun(['g++', '-std=c++11'])\n",
                "from cuport.torch import BuildExtension\ncxx = ['-fopenmp', '-Wno-unused']\n",
                "if os.name == 'nt':\n    from cuport_dropin import setup\ncxx = ['-fopenmp']\n",
            )
        ]
        self.assertEqual(self.reported("setup.py", bodies), [])

    def test_the_dropin_cures_it_and_fix_leaves_the_file(self):
        script = "import cpp_extension\ncxx = ['-fopenmp', '-std=c++14', '-DA=sm_60']\n" + EXTENSION
        self.write("setup.py", script)
        self.assertEqual({each["cure"] for each in self.findings("--fix")}, {"dropin"})
        self.assertEqual(self.read("setup.py"), script)

    def test_random_branches_are_reported_if_python_takes_them_on_both_platforms(self):
        chooser = random.Random(23)
        atoms = ["sys.platform == 'win32'", "os.name != 'nt'", "'linux' in sys.platform", "held"]
        atoms += ["platform.system().lower() in ('darwin', 'linux')", "asked()", "switched"]
        atoms += ["sys.platform[:3] == 'dar'", "not sys.platform.startswith(('win', 'cygwin'))"]

        def test(depth):
            if depth == 0:
                return chooser.choice(atoms)
            form = chooser.choice(["not ({})", "({} and {})", "({} or {})", "{}"])
            return form.format(test(depth - 1), test(depth - 1))

        lines = ["held = os.name == 'posix'", "def asked(): return platform.system() == 'Windows'"]
        lines += ["switched = False", "if asked(): switched = True", "cxx = []"]
        for number in range(0, 600, 3):
            first, second, third = (f"cxx.append('-Wx{number + i}')" for i in range(3))
            lines += [f"if {test(2)}: {first}", f"elif {test(2)}: {second}", f"else: {third}"]
        script = "\n".join([*lines, EXTENSION])

        def flags_on(platform, name, system):
            names = {
                "sys": types.SimpleNamespace(platform=platform),
                "os": types.SimpleNamespace(name=name),
                "platform": types.SimpleNamespace(system=lambda: system),
                "CppExtension": lambda *_, **__: None,
            }
            exec(script, names)
            return set(names["cxx"])

        shared = flags_on("win32", "nt", "Windows") & flags_on("linux", "posix", "Linux")
        self.write("setup.py", script)
        self.assertGreater(len(shared), 20)
        self.assertEqual({each["message"].split("`")[1] for each in self.findings()}, shared)

    def test_a_finding_has_its_place_in_every_encoding(self):
        line = "é = 'ß'; cxx = ['-DA=é', '-fopenmp', '-g']; b = 1"
        script = f"# {{}}\n{line}\ncxx += ['-g']  # cuport: ignore\n{EXTENSION}"
        for number, (encoding, end) in enumerate(
            (e, end) for e in ("utf-8", "utf-8-sig", "latin-1") for end in ("\n", "\r\n", "\r")
        ):
            head = "coding: latin-1" if encoding == "latin-1" else "é"
            self.write(
                f"{number}/setup.py", script.format(head).replace("\n", end).encode(encoding)
            )
        places = [(each["line"], each["column"]) for each in self.findings()]
        self.assertEqual(places, [(2, line.index(flag) + 1) for flag in ("-fopenmp", "-g")] * 9)


class CMakeFiles(BuildTest):
    def test_a_flag_is_followed_to_the_compiler(self):
        for body in (
            "set(CMAKE_CXX_FLAGS -Ofast)",
            'string(APPEND CMAKE_CXX_FLAGS " -fPIC -g")',
            'set(W "-Wall;-Ofast")\nset(V ${W})\ntarget_compile_options(t PUBLIC ${V})',
            "target_compile_options(t PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fPIC -g>)",
            'target_compile_options(t PRIVATE "$<IF:$<CONFIG:Debug>,-O0,-O3>")',
            'set_target_properties(t PROPERTIES COMPILE_FLAGS "-O3")',
            'set(H -g)\nset(CMAKE_CUDA_FLAGS "-O3 -Xcompiler ${H}")',
            "set(FOR_ANOTHER_PROJECT -fopenmp)",
            "add_compile_options($<$<BOOL:${MY_OS_LINUX}>:-Wextra>)",
            "set(USE_GCC OFF)\nif(USE_GCC)\n  add_compile_options(-Wextra)\nendif()",
            "function(f)\nif(WIN32)\nreturn()\nendif()\nendfunction()\nadd_compile_options(-g)",
        ):
            with self.subTest(body):
                self.write("CMakeLists.txt", body)
                self.assertEqual({each["cure"] for each in self.findings("--fix")}, {"dropin"})
                self.assertEqual(self.read("CMakeLists.txt"), body)

    def test_a_file_that_is_ported_gets_no_finding(self):
        for body in (
            'set(F "-Wextra")\nif(MSVC)\n  set(F "/W4")\nendif()\nadd_compile_options(${F})',
            "set(F_FLAGS -Wextra)\nif(UNIX AND X)\n  add_compile_options(${F_FLAGS})\nendif()",
            'if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")\n  add_compile_options(-O3)\nendif()',
            'if(CMAKE_SYSTEM_PROCESSOR MATCHES "ppc64")\n  add_compile_options(-O3)\nendif()',
            "if(WIN32)\n  return()\nendif()\nadd_compile_options(-O3)",
            "check_cxx_compiler_flag(-fPIC OK)\nif(OK)\n  add_compile_options(-fPIC)\nendif()",
            "add_compile_options($<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wextra -O3>)",
            "add_compile_options($<$<BOOL:${UNIX}>:-Wextra>)",
            "add_library(one k.cu)\ntarget_compile_options(one PRIVATE -O3)",
            'set(MY_FLAGS "" CACHE STRING "Try -fopenmp")\n#[[\nadd_compile_options(-O3)\n]]',
        ):
            with self.subTest(body):
                self.write("CMakeLists.txt", body)
                self.assertEqual(self.findings(), [])

    def test_the_dropin_covers_the_files_at_and_below_the_one_that_adopts_it(self):
        faults = "add_compile_options(-g)\nadd_library(a SHARED a.c)\ntarget_link_libraries(a m)\n"
        faults += "set(CMAKE_CUDA_ARCHITECTURES 60)\n"
        adopts = 'if(WIN32)\n  include("${CMAKE_CURRENT_LIST_DIR}/cuport/adopt.cmake")\nendif()\n'
        self.write("in/CMakeLists.txt", adopts + faults)
        self.write("in/below/CMakeLists.txt", faults)
        self.write("inner/CMakeLists.txt", faults)
        found = [(each["file"], each["cure"]) for each in self.findings()]
        self.assertEqual(found, [("inner/CMakeLists.txt", "dropin")] * 4)

    def test_random_branches_are_reported_if_cmake_takes_them_on_both_platforms(self):
        chooser = random.Random(23)
        atoms = ["WIN32", "MSVC", "UNIX", "APPLE", "HELD", "${SWITCHED}"]
        atoms += [
            'CMAKE_SYSTEM_NAME STREQUAL "Linux"',
            '"${CMAKE_CXX_COMPILER_ID}" MATCHES "GNU|Cl"',
        ]

        def test(depth):
            if depth == 0:
                return chooser.choice(["", "NOT "]) + chooser.choice(atoms)
            form = chooser.choice(["NOT ({})", "({}) AND {}", "{} AND {}", "{} OR {}"])
            return form.format(test(depth - 1), test(depth - 1))

        top = "if(UNIX)\nset(HELD ON)\nendif()\n"
        top += "set(SWITCHED ON)\nif(MSVC)\nset(SWITCHED 0)\nendif()\n"
        below = ""
        for number in range(0, 600, 3):
            first, second, third = (f"list(APPEND F -Wx{number + i})\n" for i in range(3))
            below += f"if({test(2)})\n{first}elseif({test(2)})\n{second}else()\n{third}endif()\n"

        def flags_on(**variables):
            script = self.outside / "script.cmake"
            settings = "".join(f"set({name} {value})\n" for name, value in variables.items())
            head = "cmake_minimum_required(VERSION 3.24)\n"
            script.write_text(head + settings + top + below + 'message("${F}")')
            run = subprocess.run([shutil.which("cmake"), "-P", script], capture_output=True)
            self.assertEqual(run.returncode, 0, run.stderr)
            return set(re.findall(r"-Wx\d+", run.stderr.decode()))

        shared = flags_on(CMAKE_SYSTEM_NAME="Linux", CMAKE_CXX_COMPILER_ID="GNU") & flags_on(
            WIN32=1, MSVC=1, UNIX=0, CMAKE_SYSTEM_NAME="Windows", CMAKE_CXX_COMPILER_ID="MSVC"
        )
        self.write("CMakeLists.txt", top + "add_subdirectory(below)\n")
        self.write("below/CMakeLists.txt", below + "add_compile_options(${F})\n")
        self.assertGreater(len(shared), 20)
        self.assertEqual({each["message"].split("`")[1] for each in self.findings()}, shared)


class Unread(CheckTest):
    def test_a_build_file_that_was_not_read_is_part_of_the_verdict(self):
        self.write("a.cpp", "")
        self.write("docs/Makefile", "html:\n\tsphinx-build . out\n")
        self.write("train.py", "import torch\n")
        self.assertIn("nothing found", self.check().stderr)
        unread = {
            "Makefile.am": "AM_CXXFLAGS = -O3\n",
            "gpu/Makefile": "a:\n\tnvcc -Xcompiler -Wextra a.cu\n",
            "meson.build": "executable('a', 'a.cpp')\n",
            "pyproject.toml": "[project\n",
            "old.py": "import os\nprint 'a'\n",
            "BUILD": "cc_library(name = 'a')\n",
            "rust/build.rs": "fn main() { cc::Build::new(); }\n",
            "setup.py": "flags = ['-fopenmp'\n",
        }
        for name, content in unread.items():
            self.write(name, content)
        result = self.check()
        self.assertNotIn("nothing found", result.stderr)
        report = self.report()
        self.assertEqual({gap["file"] for gap in report["not_checked"]}, set(unread))
        gaps = {gap["file"]: gap for gap in report["not_checked"]}
        self.assertIn("`cuport verify` runs it", gaps["gpu/Makefile"]["message"])
        self.assertRegex(gaps["old.py"]["message"], r"Python 3\.\d+ cannot parse it")
        self.assertEqual(gaps["old.py"]["line"], 2)
        self.assertEqual((report["complete"], report["findings"]), (False, []))
        [run] = json.loads(self.check("--format=sarif").stdout)["runs"]
        notifications = run["invocations"][0]["toolExecutionNotifications"]
        self.assertEqual(len([each for each in notifications if each["level"] == "warning"]), 8)
        self.assertIn("::notice title=cuport::BUILD: ", self.check("--format=github").stdout)

    def test_without_a_working_python_each_script_is_named_with_the_cause(self):
        self.write("setup.py", "import fcntl\n")
        broken = self.outside / "python"
        broken.write_text("#!/bin/sh\necho no standard library >&2\nexit 1\n")
        broken.chmod(0o755)
        for python, cause in (("", "there is no Python"), (broken, "no standard library")):
            result = self.cuport("check", "--no-toolkit", PATH="", CUPORT_PYTHON=str(python))
            self.assertRegex(result.stderr, f"not checked: setup.py: .*{cause}")

    def test_modules_of_pythons_own_library_are_all_read(self):
        modules = sorted(Path(ast.__file__).parent.glob("*.py"))
        for module in random.Random(23).sample(modules, 20):
            self.write(module.name, module.read_bytes() + b"\nimport cupy  # cuport: ignore\n")
        result = self.cuport("check", "--no-toolkit", "--format=json", CUPORT_PYTHON=sys.executable)
        gaps = json.loads(result.stdout)["not_checked"]
        self.assertEqual([gap for gap in gaps if gap["kind"] == "build-file"], [])

    def test_the_projects_modules_are_never_run(self):
        for name in ("setup", "ast", "json", "sitecustomize", "facts"):
            self.write(f"{name}.py", "import os\nos.mkdir('ran')\n")
        result = self.cuport("check", "--no-toolkit", PYTHONPATH=str(self.folder))
        self.assertIn("nothing found", result.stderr)
        self.assertFalse((self.folder / "ran").exists())


class Damaged(CheckTest):
    def test_of_random_tokens_just_those_that_python_refuses_are_not_read(self):
        chooser = random.Random(5)
        python = "x = += [ ] ( ) { } : , ; . \n \n if else for in def return append '-g' 'cxx'"
        python += " extra_compile_args os \\\n"
        cmake = 'set( if( else() endif() add_compile_options( ) ) -g "-g $< > : ${x} x , " \n'
        cmake += " MATCHES WIN32 AND NOT return() check_c_flag( ${ [[ DEFINED"
        for number in range(150):
            for name, pieces in (("setup.py", python), ("CMakeLists.txt", cmake)):
                words = chooser.choices(pieces.split(" "), k=chooser.randrange(1, 14))
                self.write(f"{number}/{name}", " ".join(words).encode())
        refused = {f"{n}/setup.py" for n in range(150) if not is_python(self.read(f"{n}/setup.py"))}
        self.write("deep/setup.py", "x = " + "[" * 20000 + "'-fPIC'" + "]" * 20000)
        self.write("long/setup.py", "x = " + "a + " * 200000 + "a")
        self.write("deep/CMakeLists.txt", "if(" + "(NOT " * 20000 + ")" * 20001 + "\nendif()")
        result = self.cuport("check", "--no-toolkit", "--format=json", CUPORT_PYTHON=sys.executable)
        gaps = {gap["file"] for gap in json.loads(result.stdout)["not_checked"]}
        unread = {name for name in gaps if name.endswith(".py")}
        self.assertEqual(unread, {*refused, "deep/setup.py", "long/setup.py"})


def is_python(text):
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True
