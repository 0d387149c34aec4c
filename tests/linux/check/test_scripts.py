"""Faults of Python and CMake, each beside sound code that looks like it."""

import ast
import json
import random

from harness import CheckTest


class Python(CheckTest):
    def test_what_windows_lacks_is_reported_unless_it_is_guarded(self):
        self.write(
            "run.py",
            """
            import json, fcntl  # expect: posix-python
            from resource import getrusage  # expect: posix-python
            from os import path, fork as split  # expect: posix-python
            import os, signal as signals, subprocess, sys
            import torch.distributed as dist
            import torch.multiprocessing as mp
            import pty
            from . import grp
            signals.signal(signals.SIGALRM, print)  # expect: posix-python
            dist.init_process_group(backend="cpu:gloo,cuda:nccl")  # expect: posix-python
            dist.init_process_group(dist.Backend.NCCL)  # expect: posix-python
            mp.get_context("fork")  # expect: posix-python
            subprocess.run("a", preexec_fn=lambda: 0)  # expect: posix-python
            mp.set_start_method("spawn")
            dist.init_process_group("nccl" if dist.is_nccl_available() else "gloo")
            repository.fork(), process.os.wait()
            user = os.getuid() if os.name == "posix" else 0
            try:
                import termios
                HAS_TERMIOS = True
            except ImportError:
                HAS_TERMIOS = False
            if HAS_TERMIOS:
                os.openpty()
            def limit():
                os.nice(1)
            if sys.platform != "win32": limit()
            if hasattr(os, "sync"):
                os.sync()
            def stop():
                if sys.platform == "win32":
                    raise OSError
                os.killpg(0, 9)
            @skipIf(sys.platform == "win32", "")
            def test_alarm():
                signals.alarm(1)
            if verbose:
                os.uname()  # expect: posix-python
            def train():
                model = build(getattr(options, "name"), sys.platform)
                if model.is_large:
                    os.nice(2)  # expect: posix-python
                for each in getattr(options, "stages"):
                    os.nice(3)  # expect: posix-python
                with suppress(AttributeError):
                    os.nice(4)
            """,
        )
        self.write("pty.py", "")
        self.assert_marked()

    def test_a_patch_of_the_unix_compiler_needs_a_test_of_its_type(self):
        self.write(
            "setup.py",
            """
            import setuptools
            def patch(tool):
                host = tool.compiler_so  # expect: posix-python
                if tool.compiler_type == "unix":
                    tool.linker_so.remove("-g")
            """,
        )
        self.assert_marked()

    def test_a_library_that_is_loaded_by_its_linux_name(self):
        self.write(
            "load.py",
            """
            import ctypes, sys, torch
            from ctypes import CDLL
            CDLL("libcudart.so.12")  # expect: linux-library
            name = HERE / "libkernels.so"  # expect: linux-library
            ctypes.cdll.LoadLibrary(str(name))
            torch.ops.load_library(f"{HERE}/ops.so")  # expect: linux-library
            if sys.platform == "linux":
                CDLL("libc.so.6")
            CDLL(find("a.solver"))
            print("other.so")
            """,
        )
        self.write("both.py", 'import ctypes\nctypes.CDLL({0: "a.so", 1: "a.dll"}[kind])\n')
        self.assert_marked()

    def test_numpys_long_is_told_from_pytorchs(self):
        self.write(
            "a.py",
            """
            import numpy as np, torch
            a = x.astype("long")  # expect: ctypes-long
            b = np.zeros(4, dtype=np.ulong)  # expect: ctypes-long
            c = np.arange(4, dtype="l")  # expect: ctypes-long
            d = np.int_(1 << 40)  # expect: ctypes-long
            e = torch.zeros(4, dtype=torch.long).long()
            f = isinstance(x, (np.int_, np.int64)) or x.dtype == np.int_
            g = describe("long", dtype="long"), np.longlong
            """,
        )
        self.assert_marked()

    def test_only_long_is_reported_in_a_kernel_that_is_compiled_at_run_time(self):
        self.write(
            "a.py",
            '''
            """A __global__ function that takes long."""
            import cupy
            KERNELS = {"twice": r"""
            extern "C" __global__ void twice(long* x) {  // expect: long-width
              ulong2 pair;  // expect: long-vector
              long long wide = M_PI;
              __attribute__((unused)) uint n = not wide;
            }
            """}
            cupy.ElementwiseKernel("T x", "T y", "y = (long)x", "cast")  # expect: long-width
            print("this takes long")
            ''',
        )
        self.assert_marked()
        report = self.report()
        self.assertEqual(report["not_checked"], [])
        self.assertIn("long long", report["findings"][0]["advice"])

    def test_long_is_reported_in_the_literals_of_a_project_that_calls_nvrtc(self):
        kernels = r"""
            const char* raw = R"(
            __global__ void twice(long* x) {}  // expect: long-width
            )";
            const char* joined = "__global__ void fill(\n"
                                 "  ulong2* x,\n"  // expect: long-vector
                                 "  long long n) {}";
            const char* message = "this takes long";
            """
        self.write("kernels.cpp", kernels)
        self.assertEqual(self.findings(), [])
        self.write("main.cpp", "int nvrtcCreateProgram();\n")
        self.assert_marked("--fix")

    def test_requirements_that_windows_gets_differently(self):
        self.write("requirements.txt", "torch\ntriton>=3.2  # expect: linux-requirement\n")
        toml = '[build-system]\nrequires = ["torch>=2"]  # {}\n[project]\ndependencies = ["torch"]'
        self.write("cpu/pyproject.toml", toml.format(""))
        self.write("cpu/setup.py", 'CppExtension("a", ["a.cpp"])\n')
        self.write("gpu/pyproject.toml", toml.format("expect: linux-requirement"))
        self.write("gpu/setup.py", 'CUDAExtension("a", ["a.cu"])\n')
        self.assert_marked()
        torch, triton = self.findings()
        self.assertEqual(torch["severity"], "warning")
        self.assertIn("triton-windows", triton["advice"])

    def test_formatted_strings_end_where_python_ends_them(self):
        fields = ["{a}", "{{", "}}", "{a:'>{w}}", "{a['k']}", "{a[1:2]!r}", r"\"", r"\N{DASH}", "("]
        generator = random.Random(1)
        lines = [f'v = f"{"".join(generator.choices(fields, k=4))}"' for _ in range(200)]
        lines = [line.replace("DASH", "EN DASH") for line in lines]
        ast.parse("\n".join(lines))
        lines.append('Extension("a", [], extra_compile_args=["-Wextra"])  # expect: gcc-flag')
        self.write("setup.py", "\n".join(lines))
        self.assert_marked()

    def test_the_toolkits_folder_is_reported_in_a_helper_and_not_edited(self):
        helper = 'import os\nos.path.join(cuda_home, "lib64")  # expect: library-folder\n'
        self.write("find_toolkit.py", helper)
        self.assert_marked("--fix")
        self.assertEqual(self.read("find_toolkit.py"), helper)


class Builds(CheckTest):
    def test_old_architectures_in_variables_and_in_pytorchs_list(self):
        stale = "  # expect: stale-option\n"
        torch = 'os.environ["TORCH_CUDA_ARCH_LIST"] = '
        self.write("a/setup.py", torch + '"7.5;6.1+PTX"' + stale)
        self.write("b/setup.py", 'archs = "Pascal Ampere"' + stale + torch + "archs\n")
        self.write("c/setup.py", torch + '"7.5 8.6+PTX 10.0 12.0a"\nversion = "1.2"\n')
        self.write("d/setup.py", 'if release < 13:\n    nvcc = ["-arch=sm_52"]\n')
        self.write("f/CMakeLists.txt", "set(ARCH 61)" + stale + "set(F -arch=sm_${ARCH})\n")
        properties = "set_target_properties(a PROPERTIES CUDA_ARCHITECTURES 80 CXX_STANDARD 17)\n"
        self.write("g/CMakeLists.txt", properties)
        self.assert_marked()

    def test_only_a_test_of_the_platform_or_the_compiler_hides_a_flag(self):
        self.write(
            "CMakeLists.txt",
            """
            project(a CXX)
            if(FP16_SUPPORT)
              add_compile_options(-Wextra)  # expect: gcc-flag
            endif()
            if(WITH_MAC_UNITS)
              add_compile_options(-Wextra)  # expect: gcc-flag
            endif()
            check_cxx_compiler_flag(-Wextra SUPPORTS_WEXTRA)
            if(${SUPPORTS_WEXTRA} OR APPLE)
              add_compile_options(-Wextra)
            endif()
            if(MY_OS_LINUX OR USE_GCC)
              add_compile_options(-Wextra)  # expect: gcc-flag
            endif()
            """,
        )
        self.assert_marked()

    def test_a_macro_counts_for_the_targets_that_get_it(self):
        self.write(
            "CMakeLists.txt",
            """
            add_executable(app app.cpp)
            add_executable(tests tests.cpp)
            target_compile_definitions(tests PRIVATE _USE_MATH_DEFINES)
            add_library(options INTERFACE)
            target_compile_definitions(options INTERFACE _USE_MATH_DEFINES)
            add_executable(user ${CMAKE_CURRENT_SOURCE_DIR}/user.cpp ${MORE})
            target_link_libraries(user PRIVATE options)
            """,
        )
        use = "#include <math.h>\ndouble pi = M_PI;"
        self.write("app.cpp", use + "  // expect: math-constant\n")
        for name in ("tests.cpp", "user.cpp", "unlisted.cpp"):
            self.write(name, use)
        self.assert_marked()
        (self.folder / "CMakeLists.txt").unlink()
        commands = [
            {"directory": ".", "file": name, "command": f"c++ {flag} -c {name}"}
            for name, flag in (("app.cpp", ""), ("tests.cpp", "-D_USE_MATH_DEFINES"))
        ]
        self.write("compile_commands.json", json.dumps(commands))
        self.assert_marked()

    def test_one_librarys_exports_do_not_count_for_another(self):
        self.write(
            "CMakeLists.txt",
            """
            add_library(core SHARED core.cpp)  # expect: dll-export
            add_library(marked SHARED marked.cpp)
            add_library(parts OBJECT marked.cpp)
            add_library(whole SHARED core.cpp)
            target_link_libraries(whole PRIVATE parts)
            add_library(globbed SHARED core.cpp ${SOURCES})
            """,
        )
        self.write("core.cpp", "int answer() { return 42; }\n")
        self.write("api.h", "#ifdef _WIN32\n#define API __declspec(dllexport)\n#endif\n")
        self.write("marked.cpp", '#include "api.h"\n')
        self.assert_marked()

    def test_a_flag_of_cls_must_not_reach_nvcc(self):
        self.write(
            "CMakeLists.txt",
            """
            project(a CXX CUDA)
            add_compile_options($<$<CXX_COMPILER_ID:MSVC>:/W4>)  # expect: msvc-flag
            add_library(options INTERFACE)
            add_library(fill fill.cu)
            add_library(host host.cpp)
            target_link_libraries(fill PRIVATE options host)
            if(MSVC)
              target_compile_options(options INTERFACE /wd4100)  # expect: msvc-flag
              target_compile_options(host PRIVATE /W4)
              target_compile_options(fill PRIVATE $<$<COMPILE_LANGUAGE:CXX>:/W4>
                                     $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/EHsc>
                                     "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-Xcompiler /bigobj>")
              add_compile_options(/MP)
            endif()
            """,
        )
        self.assert_marked()
