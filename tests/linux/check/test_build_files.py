"""The edits of setup scripts and CMake files. Python and CMake themselves say what they give."""

import importlib
import json
import random
import shlex
import shutil
import subprocess
import sys
import textwrap
import types
from pathlib import Path

from harness import ROOT, CheckTest

HEAD = "from setuptools import setup\nfrom torch.utils.cpp_extension import *\n\n"

# Runs setup.py as on the given system, and prints each extension's arguments.
RUNNER = """
import json, os, sys, types
source = open("setup.py", "rb").read()
for name in ("setuptools", "torch", "torch.utils", "torch.utils.cpp_extension"):
    sys.modules[name] = types.ModuleType(name)
sys.modules["setuptools"].setup = lambda ext_modules, **_: print(json.dumps(ext_modules))
for kind in ("CppExtension", "CUDAExtension"):
    setattr(sys.modules["torch.utils.cpp_extension"], kind, lambda *_, **given: given)
os.name, sys.platform = sys.argv[1:]
exec(compile(source, "setup.py", "exec"), {})
"""


def translator(folder):
    """BuildExtension's own translator, without the compiled part of the package."""
    (folder / "share").mkdir()
    (folder / "share/cuport").symlink_to(ROOT / "math")
    for name in ("cuport", "cuport.torch"):
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = [str(ROOT / "python" / name.replace(".", "/"))]
    sys.modules["cuport"].get_prefix = lambda: folder
    return importlib.import_module("cuport.torch._msvc").Translator()


class SetupScripts(CheckTest):
    def arguments(self, system):
        names = {"linux": ["posix", "linux"], "windows": ["nt", "win32"]}[system]
        run = subprocess.run(
            [sys.executable, "-S", "-c", RUNNER, *names], cwd=self.folder, capture_output=True
        )
        self.assertEqual(run.returncode, 0, (run.stderr, self.read("setup.py")))
        return json.loads(run.stdout)

    def fix(self, body):
        """Returns what Windows gets afterwards. Linux must get what it did."""
        self.write("setup.py", HEAD + textwrap.dedent(body).lstrip("\n"))
        before = self.arguments("linux")
        self.check("--fix")
        self.assertEqual(self.arguments("linux"), before, self.read("setup.py"))
        self.assertEqual(self.check("--diff").stdout, "")
        return self.arguments("windows")

    def assert_left(self, body, reason):
        self.fix(body)
        self.assertEqual(self.read("setup.py"), HEAD + textwrap.dedent(body).lstrip("\n"))
        self.assertIn(reason, self.findings()[0]["advice"])

    def test_neighbouring_statements_share_one_branch(self):
        self.assert_fixed(
            "setup.py",
            """
            '''A docstring.'''
            import glob

            def options():
                cxx = ["-O3", "-fopenmp", "-DN=1"]  # Fast.
                cxx.append("-fPIC")
                cxx.append("-Ofast")
                return cxx

            CppExtension("x", [], extra_compile_args=options())
            """,
            """
            '''A docstring.'''
            import os
            import glob

            def options():
                if os.name == "nt":
                    cxx = ["/O2", "/openmp", "-DN=1"]
                    cxx.extend(["/O2", "/fp:fast"])
                else:
                    cxx = ["-O3", "-fopenmp", "-DN=1"]  # Fast.
                    cxx.append("-fPIC")
                    cxx.append("-Ofast")
                return cxx

            CppExtension("x", [], extra_compile_args=options())
            """,
        )

    def test_lists_in_a_call_are_chosen_where_they_stand(self):
        [windows] = self.fix(
            """
            setup(ext_modules=[CUDAExtension(
                "x", ["k.cu"], libraries=["m", "cublas"], extra_link_args=["-lgomp", "-lcuda"],
                extra_compile_args={"cxx": ["-g"] + ["-O0" if False else "-O3"],
                                    "nvcc": ["-O3", "-Xptxas", "-O3", "-Xcompiler", "-mavx2,-g"]})])
            """
        )
        compiling = {"cxx": ["/Z7", "/O2"], "nvcc": ["-O3", "-Xptxas", "-O3", "-Xcompiler=/Z7"]}
        self.assertEqual(windows["extra_compile_args"], compiling)
        self.assertEqual(windows["libraries"], ["cublas"])
        self.assertEqual(windows["extra_link_args"], ["cuda.lib"])
        self.assertEqual(self.read("setup.py").count("os.name"), 1)

    def test_a_list_that_nvcc_shares_is_reported_and_left(self):
        call = 'setup(ext_modules=[CUDAExtension("x", ["k.cu"], extra_compile_args={})])\n'
        both = call.format('{"cxx": cxx, "nvcc": nvcc}')
        for body in (
            call.format('["-O3", "-std=c++17"]'),
            'cxx = ["-O3"]\nnvcc = ["-lineinfo"]\nnvcc += cxx\n' + both,
            'cxx = ["-O3"]\nnvcc = [*cxx]\n' + both,
            'cxx = ["-O3"]\nnvcc = []\nnvcc.extend(list(cxx))\n' + both,
            'cxx = ["-O3"]\ndef more(given):\n    return given + ["-G"]\nnvcc = more(cxx)\n' + both,
            'cxx = nvcc = ["-O3"]\n' + both,
            'nvcc = cxx = []\ncxx.append("-O3")\n' + both,
            'nvcc = []\ncxx = nvcc\ncxx += ["-O3"]\n' + both,
            'c = []\na = {"cxx": c, "nvcc": c}\na["cxx"] += ["-O3"]\n' + call.format("a"),
            'a = {"cxx": [], "nvcc": []}\nfor k in a:\n    a[k] += ["-O3"]\n' + call.format("a"),
            'cxx = ["-O3"]\nnvcc = [each for each in cxx]\n' + both,
        ):
            with self.subTest(body):
                self.assert_left(body, "nvcc gets the same list")

    def test_a_list_that_the_script_looks_into_is_left(self):
        call = 'setup(ext_modules=[CppExtension("x", [], extra_compile_args=cxx)])\n'
        for use, reason in {
            'cxx.remove("-fopenmp")': "looks for options",
            'assert "-fopenmp" in cxx': "looks for options",
            'line = f"cc {cxx}"': "formatted string",
            "first = cxx[0]": "looks for options",
            'line = " ".join(cxx)': "what `join` does",
        }.items():
            with self.subTest(use):
                self.assert_left(f'cxx = ["-fopenmp", "-O3"]\n{use}\n{call}', reason)

    def test_the_scripts_own_os_is_not_taken_for_the_module(self):
        call = 'setup(ext_modules=[CppExtension("x", [], extra_compile_args=cxx())])\n'
        for body in (
            'os = "mine"\ndef cxx():\n    return ["-fopenmp"]\n',
            'def cxx():\n    flags = ["-fopenmp"]\n    import os\n    return flags\n',
            'import json as os\ndef cxx():\n    return ["-fopenmp"]\n',
            'def cxx(os=None):\n    return ["-fopenmp"]\n',
        ):
            with self.subTest(body):
                self.assertEqual(self.fix(body + call), [{"extra_compile_args": ["/openmp"]}])
        self.assert_left(f'os = sys = 1\ndef cxx():\n    return ["-fopenmp"]\n{call}', "its own")

    def test_a_script_that_is_ported_gets_no_finding(self):
        call = "CppExtension('x', [], extra_compile_args=cxx)\n"
        for body in (
            "cxx = ['-O3']\nif sys.platform.startswith('win'): cxx = ['/O2']\n",
            "w = os.name == 'nt'\ncxx = []\nif not w and more:\n    cxx += ['-O3']\n",
            "cxx = {'cxx': ['-O3']}\nif IS_WINDOWS:\n    cxx['cxx'] = []\n",
            "def f():\n    if os.name == 'nt':\n        return []\n    return ['-g']\ncxx = f()\n",
            "gcc_flags = ['-O3']\ncxx = ['/O2'] if os.name == 'nt' else gcc_flags\n",
            "cxx = {'msvc': ['/O2'], 'unix': ['-O3']}[kind]\n",
            "cxx = []\nif sys.platform == 'darwin':\n    cxx += ['-stdlib=libc++']\n",
            "cxx = []\nrun(['git', '-g', '--all', '-f'])\nif '-g' in sys.argv: pass\n",
            "from cuport.torch import BuildExtension\ncxx = ['-fopenmp', '-Wno-unused']\n",
        ):
            with self.subTest(body):
                self.write("setup.py", body + call)
                self.assertEqual(self.findings(), [])

    def test_a_branch_that_windows_shares_with_linux_is_reported(self):
        body = "if sys.platform == 'darwin':\n    cxx = ['-g']\nelse:\n    cxx = ['-fopenmp']\n"
        self.write("setup.py", body + "CppExtension('x', [], extra_compile_args=cxx)\n")
        self.assertEqual([finding["line"] for finding in self.findings()], [4])

    def test_a_silenced_option_stays_on_windows(self):
        [windows] = self.fix(
            """
            cxx = [
                "-fopenmp",  # cuport: ignore(gcc-flag)
                "-O3",
            ]
            setup(ext_modules=[CppExtension("x", [], extra_compile_args=cxx)])
            """
        )
        self.assertEqual(windows["extra_compile_args"], ["-fopenmp", "/O2"])

    def test_random_scripts_give_windows_what_build_extension_would(self):
        chooser = random.Random(13)
        oracle = translator(self.outside)
        for_cxx = "-O3 -O2 -g -std=c++2a -ffast-math -mfma -mavx -mavx512f -Wall -Wextra -fPIC"
        for_cxx += " -fopenmp -march=native -DA=1 -Iinc -Ofast -pthread -Wno-unused -isystem|inc"
        for_nvcc = "-O3 -std=c++17 -lineinfo -Xcompiler|-fPIC -Xcompiler=-O3,-mavx2 -Xptxas|-O3"
        shapes = (
            "c = {0}\nn = {1}\nargs = {{'cxx': c, 'nvcc': n}}",
            "args = {{'cxx': {0},\n  'nvcc': {1}}}",
            "args = dict(cxx={0}, nvcc={1})",
            "args = {{'cxx': []}}; args['cxx'] += {0}; args['nvcc'] = {1}",
            "if True:\n\tc = [] + {0}\n\n\t# Why.\n\tn = \\\n{1}\nargs = {{'cxx': c, 'nvcc': n}}",
            "def make(c, n={1}):\n    return {{'cxx': c, 'nvcc': n}}\nargs = make({0})",
        )
        for number in range(24):
            cxx = "|".join([*chooser.sample(for_cxx.split(), 5), "-fopenmp"]).split("|")
            nvcc = "|".join([*chooser.sample(for_nvcc.split(), 3), "-Xcompiler=-g"]).split("|")
            lists = [json.dumps(each, indent=chooser.choice([None, 2])) for each in (cxx, nvcc)]
            body = shapes[number % len(shapes)].format(*lists)
            body += "\nsetup(ext_modules=[CUDAExtension('x', [], extra_compile_args=args)])"
            if number % 5 == 0:
                body = body.replace("\n", "\r\n")
            wanted = {"cxx": oracle.compiler_options(cxx), "nvcc": oracle.nvcc_options(nvcc)}
            self.assertEqual(self.fix(body), [{"extra_compile_args": wanted}], body)


class CMakeFiles(CheckTest):
    HEAD = "cmake_minimum_required(VERSION 3.24)\nproject(p CXX)\nadd_library(t OBJECT a.cpp)\n"

    def options(self, msvc, configuration=""):
        """What the compiler of each source is given. With `msvc`, CMake takes that branch."""
        build = self.outside / "build"
        command = [shutil.which("cmake"), "-S.", f"-B{build}", "-GNinja", f"-DMSVC={msvc}"]
        command += ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CXX_COMPILER_WORKS=ON"]
        command += [f"-DCMAKE_BUILD_TYPE={configuration}"]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stderr + self.read("CMakeLists.txt"))
        entries = json.loads((build / "compile_commands.json").read_text())
        return {Path(e["file"]).name: shlex.split(e["command"])[1:-4] for e in entries}

    def fix(self, body):
        self.write("a.cpp", "")
        self.write("CMakeLists.txt", self.HEAD + body)
        before = self.options(msvc=False)
        self.check("--fix")
        self.assertEqual(self.options(msvc=False), before)
        self.assertEqual(self.check("--diff").stdout, "")
        return self.options(msvc=True)["a.cpp"]

    def test_linux_keeps_its_command_line_and_msvc_gets_its_own(self):
        for body, wanted in {
            "target_compile_options(t PRIVATE -Wextra -fPIC -O3 -DA) # Why.": "/W4 /O2 -DA",
            'set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Ofast -pthread")': "/O2 /fp:fast",
            "set(CMAKE_CXX_FLAGS -Ofast)": "/O2 /fp:fast",
            'string(APPEND CMAKE_CXX_FLAGS " -fPIC -g")': "/Z7",
            'set(W "-Wall;-Ofast")\nlist(APPEND W -fPIC)\ntarget_compile_options(t PUBLIC ${W})': (
                "/W3 /O2 /fp:fast"
            ),
            'target_compile_options(t PRIVATE\n  "-fPIC"\n  -mavx2 -mavx\n  "-DA=x\\\n y"\n)': (
                "/arch:AVX2 '-DA=x y'"
            ),
            "target_compile_options(t PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fPIC -g>)": "/Z7",
            'target_compile_options(t PRIVATE "$<IF:$<CONFIG:Debug>,-O0,-O3>")': "/O2",
        }.items():
            with self.subTest(body):
                self.assertEqual(self.fix(body), shlex.split(wanted))

    def test_a_debug_build_is_not_optimised_since_cl_refuses_that_beside_its_checks(self):
        for body in (
            "target_compile_options(t PRIVATE -O3 -fopenmp)",
            "set(F -O3 -fopenmp)\ntarget_compile_options(t PRIVATE ${F})",
            "add_definitions(-O3 -fopenmp)",
            'string(APPEND CMAKE_CXX_FLAGS_DEBUG " -O3 -fopenmp")',
        ):
            with self.subTest(body):
                self.fix(body)
                options = self.options(msvc=True, configuration="Debug")["a.cpp"]
                self.assertEqual([each for each in options if each != "-g"], ["/openmp"])

    def test_an_expression_that_is_left_empty_goes(self):
        self.fix("target_compile_options(t PRIVATE\n  $<$<CONFIG:Debug>:-fPIC>\n  -g\n)")
        self.assertIn("(t PRIVATE\n    /Z7\n  )\nelse()", self.read("CMakeLists.txt"))

    def test_neighbouring_commands_share_one_branch(self):
        self.assert_fixed(
            "CMakeLists.txt",
            """
            add_compile_options(-g -Wextra)
            # For the library.
            add_compile_options(-fPIC)
            add_library(t a.cpp)
            target_compile_options(t PRIVATE -fPIC)  # Again.
            """,
            """
            if(MSVC)
              add_compile_options(/Z7 /W4)
            else()
              add_compile_options(-g -Wextra)
              # For the library.
              add_compile_options(-fPIC)
            endif()
            add_library(t a.cpp)
            if(NOT MSVC)
              target_compile_options(t PRIVATE -fPIC)  # Again.
            endif()
            """,
        )

    def test_nvcc_never_gets_cls_spelling(self):
        self.write("k.cu", "")
        start = """
            add_library(one k.cu)
            target_compile_options(one PRIVATE -O3)
            add_library(two k.cu a.cpp)
            target_compile_options(two PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo -O3>)
            """
        self.assert_fixed(
            "CMakeLists.txt",
            start
            + """target_compile_options(two PRIVATE -std=c++17 -g)
            set(CMAKE_CUDA_FLAGS "-O3 -Xcompiler -fPIC,-fopenmp")
            """,
            start
            + """if(MSVC)
              target_compile_options(two PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:/std:c++17;/Z7>" \
"$<$<COMPILE_LANGUAGE:CUDA>:-std=c++17;-g>")
              set(CMAKE_CUDA_FLAGS "-O3 -Xcompiler=/openmp")
            else()
              target_compile_options(two PRIVATE -std=c++17 -g)
              set(CMAKE_CUDA_FLAGS "-O3 -Xcompiler -fPIC,-fopenmp")
            endif()
            """,
        )

    def test_a_target_may_get_cuda_sources_in_another_file(self):
        self.write("gpu/CMakeLists.txt", "target_sources(t PRIVATE k.cu)\nenable_language(CUDA)")
        self.write("CMakeLists.txt", "add_library(t a.cpp)\ntarget_compile_options(t PRIVATE -g)")
        self.check("--fix")
        self.assertIn("$<$<COMPILE_LANGUAGE:C,CXX>:/Z7>", self.read("CMakeLists.txt"))

    def test_what_cannot_be_changed_safely_is_reported_and_left(self):
        for body, reason in {
            "add_compile_options(-fno-rtti)\nlist(REMOVE_ITEM o -fno-rtti)": "looks for",
            "add_compile_options(-O3)\nproject(p CXX)": "before project()",
            "project(p CUDA CXX)\nset(F -O3)\nadd_compile_options(${F})": "nvcc gets the same",
            "set(F -O3)\nadd_compile_options(${F})\nadd_custom_target(g ${F})": "add_custom_target",
            'set_target_properties(t PROPERTIES COMPILE_FLAGS "-O3")': "in a property",
            "set(MY_FLAGS -fopenmp)": "which compiler",
        }.items():
            with self.subTest(body):
                self.assert_fixed("CMakeLists.txt", body, body)
                self.assertIn(reason, self.findings()[0]["advice"])

    def test_a_file_that_is_ported_gets_no_finding(self):
        for body in (
            'set(F "-Wextra")\nif(MSVC)\n  set(F "/W4")\nendif()\nadd_compile_options(${F})',
            "set(F_FLAGS -Wextra)\nif(UNIX AND X)\n  add_compile_options(${F_FLAGS})\nendif()",
            'if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")\n  add_compile_options(-O3)\nendif()',
            'if(CMAKE_SYSTEM_PROCESSOR MATCHES "ppc64")\n  add_compile_options(-O3)\nendif()',
            "if(WIN32)\n  return()\nendif()\nadd_compile_options(-O3)",
            "check_cxx_compiler_flag(-fPIC OK)\nif(OK)\n  add_compile_options(-fPIC)\nendif()",
            "add_compile_options($<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wextra -O3>)",
            'set(MY_FLAGS "" CACHE STRING "Try -fopenmp")\n#[[\nadd_compile_options(-O3)\n]]',
        ):
            with self.subTest(body):
                self.write("CMakeLists.txt", body)
                self.assertEqual(self.findings(), [])


class Unread(CheckTest):
    def test_a_build_file_that_was_not_read_is_part_of_the_verdict(self):
        self.write("a.cpp", "")
        self.write("docs/Makefile", "html:\n\tsphinx-build . out\n")
        self.write("train.py", "import torch\n")
        self.assertIn("nothing found", self.check().stderr)
        unread = {
            "Makefile.am": "AM_CXXFLAGS = -O3\n",
            "BUILD": "cc_library(name = 'a')\n",
            "rust/build.rs": "fn main() { cc::Build::new(); }\n",
            "setup.py": "flags = ['-fopenmp'\n",
        }
        for name, content in unread.items():
            self.write(name, content)
        result = self.check()
        self.assertNotIn("nothing found", result.stderr)
        self.assertIn("not checked: Makefile.am: It builds with make", result.stderr)
        report = self.report()
        self.assertEqual({gap["file"] for gap in report["not_checked"]}, set(unread))
        self.assertFalse(report["complete"])
        [run] = json.loads(self.check("--format=sarif").stdout)["runs"]
        notifications = run["invocations"][0]["toolExecutionNotifications"]
        self.assertEqual(len([each for each in notifications if each["level"] == "warning"]), 4)
        self.assertIn("::notice title=cuport::BUILD: ", self.check("--format=github").stdout)


class Damaged(CheckTest):
    def test_random_tokens_end_quickly_and_leave_valid_python_valid(self):
        chooser = random.Random(5)
        python = "x = += [ ] ( ) { } : , ; . \n \n if else for in def return append '-g' 'cxx'"
        python += " extra_compile_args os \\\n"
        cmake = 'set( if( else() endif() add_compile_options( ) ) -g "-g $< > : ${x} x , " \n'
        for number in range(150):
            for name, pieces in (("setup.py", python), ("CMakeLists.txt", cmake)):
                words = chooser.choices(pieces.split(" "), k=chooser.randrange(1, 14))
                self.write(f"{number}/{name}", " ".join(words).encode())
        self.write("deep/setup.py", "x = " + "[" * 20000 + "'-fPIC'" + "]" * 20000)
        self.write("deep/CMakeLists.txt", "if(" + "(NOT " * 20000 + ")" * 20001 + "\nendif()")
        valid = [path for path in self.folder.rglob("setup.py") if is_python(path)]
        self.check("--fix")
        self.assertTrue(valid)
        self.assertEqual([path for path in valid if not is_python(path)], [])


def is_python(path):
    try:
        compile(path.read_bytes(), path, "exec")
    except (SyntaxError, MemoryError, RecursionError):
        return False
    return True
