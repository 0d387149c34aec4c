"""`cuport verify` runs a project's own build for Windows, or else compiles its files."""

import json
import unittest

from building import state_of
from project import CUPORT, ProjectTest

# It compiles only with the build's own folder, macro and standard.
NEEDS_FLAGS = """\
    #include <config.h>
    static_assert(sizeof(TEXT) == sizeof("a b") && _MSVC_LANG == 202002L, "");
    """
START = "cmake_minimum_required(VERSION 3.24)\n"
FLAGGED = {"inc dir/config.h": "", "a.cpp": NEEDS_FLAGS, "k.cu": NEEDS_FLAGS}


class Database(ProjectTest):
    def test_flags_for_linux_are_translated(self):
        self.write(FLAGGED)
        common = """-I/usr/include -isystem '../inc dir' '-DTEXT="a b"' -O3"""
        gcc = f"ccache g++ {common} -std=gnu++2a -fPIC -Wextra -MD -MF a.d -o a.o -c ../a.cpp"
        nvcc = (
            "nvcc -forward-unknown-to-host-compiler -ccbin g++ --options-file flags.rsp -pthread "
            "-gencode arch=compute_60,code=sm_60 -Xcompiler=-fPIC,-Wshadow -x cu -c ../k.cu"
        )
        folder = str(self.folder / "build")
        entries = [
            {"directory": folder, "file": "../a.cpp", "command": gcc},
            {"directory": folder, "file": "../k.cu", "arguments": nvcc.split()},
            {"directory": folder, "file": "made.cpp", "command": "g++ -c made.cpp"},
        ]
        rsp = r'-I"../inc dir" -DTEXT="\"a b\"" -std=c++20'
        self.write({"build/compile_commands.json": json.dumps(entries), "build/flags.rsp": rsp})
        report = self.verify(status=2)
        self.assertEqual(report["files"], ["a.cpp", "k.cu"])
        self.assertEqual([each["file"] for each in report["not_checked"]], ["build/made.cpp"])
        self.write({"build/made.cpp": ""})
        self.verify()

    def test_each_compiler_keeps_its_language_and_its_widest_instruction_set(self):
        needs = '#include "config.h"\n#if {}\n#error wrong options\n#endif\n'
        files = {
            "a.c": ("g++ -mavx512f -mfma", "!defined(__cplusplus) || !defined(__AVX512F__)"),
            "b.c": ("cc -std=c++17 -std=gnu11", "__STDC_VERSION__ != 201112L"),
            "c.cpp": ("cl.exe /MT /Fogone\\c.obj", "defined(_DLL)"),
            "d.cpp": ("clang++ -x cuda --cuda-gpu-arch=sm_90", "!defined(__NVCC__)"),
            "e.f90": ("gfortran", "1"),
        }
        self.write({name: needs.format(wrong) for name, (_, wrong) in files.items()})
        entries = [
            {"directory": "gone", "file": f"../{name}", "command": f"{words} -I../inc -c ../{name}"}
            for name, (words, _) in files.items()
        ]
        self.write({"inc/config.h": "", "compile_commands.json": json.dumps(entries)})
        self.assertEqual(self.verify()["files"], list(files)[:4])

    def test_a_file_may_be_compiled_for_the_device_alone_or_for_link_time_optimisation(self):
        # Only OptiX's own compiler can resolve this call.
        optix = '__global__ void k() { asm volatile("call _optix_terminate_ray, ();"); }\n'
        plain = "__global__ void k(float* x) { *x = 1; }\n"
        files = {"-ptx": optix, "--optix-ir": optix, "-fatbin": plain, "-dc -dlto": plain}
        entries = []
        for index, (words, text) in enumerate(files.items()):
            name = f"k{index}.cu"
            self.write({name: text})
            command = f"nvcc {words} -arch=sm_80 {name}"
            entries.append({"directory": str(self.folder), "file": name, "command": command})
        self.write({"compile_commands.json": json.dumps(entries)})
        self.assertEqual(len(self.verify()["files"]), len(files))
        self.write({"k0.cu": "__global__ void k(double* x) { *x = M_PI; }\n"})
        self.assertEqual(self.findings(), [("k0.cu", 1, "compile-error")])


class Loose(ProjectTest):
    def test_flags_come_from_the_command_line(self):
        self.write(FLAGGED)
        self.verify("-I", "inc dir", '-DTEXT="a b"', "-std=c++20")

    def test_a_limit_that_wine_cannot_start_under_is_no_fault_of_the_projects(self):
        self.write({"k.cu": "", "built/Makefile": "k.o:\n\tnvcc -c ../k.cu\n"})
        limited = ("sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", CUPORT, "verify")
        for path in ("k.cu", "built"):
            self.assertIn("ulimit -v", self.call(*limited, path, status=2).stderr)

    def test_a_source_with_openmps_directives_is_compiled_with_openmp(self):
        loop = (
            "void f(int* v) {\n#  pragma omp parallel for\nfor (unsigned i = 0; i < 9; ++i) {}\n}"
        )
        self.write({"a.cpp": loop})
        self.assertEqual(
            [(file, rule) for file, _, rule in self.findings()], [("a.cpp", "compile-error")]
        )

    def test_a_source_that_another_includes_is_not_compiled_alone(self):
        self.write({"all.cpp": 'using T = int;\n#include "parts/p.cpp"\n', "parts/p.cpp": "T n;\n"})
        report = self.verify()
        self.assertEqual((report["files"], report["not_checked"]), (["all.cpp"], []))

    def test_a_program_that_a_test_includes_is_compiled_alone_too(self):
        program = "#ifndef TESTING\nint main(int n, char** v) { int a[n]; return 0; }\n#endif\n"
        self.write({"tool.c": program, "test.c": '#define TESTING\n#include "tool.c"\n'})
        self.assertEqual(self.findings(), [("tool.c", 2, "compile-error")])


class CMake(ProjectTest):
    def test_takes_the_branches_for_windows(self):
        self.write({**FLAGGED, "k.cu": NEEDS_FLAGS.replace("202002L", "201703L")})
        self.write({"posix.cpp": "#include <sys/mman.h>\n", "CMakeLists.txt": """\
            cmake_minimum_required(VERSION 3.24)
            project(p CXX CUDA)
            find_package(CUDAToolkit REQUIRED)
            add_library(p a.cpp k.cu)
            target_link_libraries(p CUDA::cudart CUDA::cublas)
            target_compile_features(p PRIVATE cxx_std_20 cuda_std_17)
            target_include_directories(p PRIVATE "inc dir")
            if(MSVC AND WANTED)
              target_compile_definitions(p PRIVATE "TEXT=\\"a b\\"")
            else()
              target_sources(p PRIVATE posix.cpp)
            endif()
            target_compile_options(p PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wshadow>)
            """})  # fmt: skip
        report = self.verify("--cmake-option=-DWANTED=ON", status=1)
        found = [(each["file"], each["line"], each["rule"]) for each in report["findings"]]
        self.assertEqual(found, [("CMakeLists.txt", 13, "build-option")])
        self.assertEqual(report["files"], ["a.cpp", "k.cu"])
        self.assertEqual([each["file"] for each in report["not_checked"]], ["posix.cpp"])

    def test_leaves_the_tree_alone_and_compiles_what_the_build_generates(self):
        self.write({"config.h": "Linux's\n", "build/a.o": "", "a.c": '#include "config.h"\n'})
        self.write({"CMakeLists.txt": START + """\
            project(p C)
            file(REMOVE_RECURSE ${CMAKE_SOURCE_DIR}/build)
            file(WRITE ${CMAKE_SOURCE_DIR}/config.h "")
            add_executable(generator generator.c)
            add_custom_command(OUTPUT made.h COMMAND generator > made.h DEPENDS generator)
            add_library(p a.c sub/b.c made.h)
            target_include_directories(p PRIVATE ${CMAKE_BINARY_DIR})
            """})  # fmt: skip
        self.write({"generator.c": '#include <stdio.h>\nint main(void) { puts("int made;"); }\n'})
        self.write({"sub/b.c": '#include "made.h"\nint f(void) { return made; }\n'})
        before = state_of(self.folder)
        self.assertEqual(self.verify()["files"], ["a.c", "generator.c", "sub/b.c"])
        # This file needs the generator, which is not among those that are named.
        self.assertIn("sub/b.c", self.verify("sub")["files"])
        self.assertEqual(state_of(self.folder), before)

    def test_goes_on_after_errors_and_compiles_what_debug_does(self):
        sources = "a.cpp b.cpp c.cpp old/d.cpp"
        self.write({
            "CMakeLists.txt": f"{START}project(p CXX)\nadd_executable(p {sources})",
            "a.cpp": '#include "debug.h"\nvoid f();\nint main() { f(); }\n',
            "debug.h": '#ifndef NDEBUG\n#include "only_there.h"\n#endif\n', "only_there.h": "",
            "b.cpp": "#error\n", "c.cpp": "#error\n", "old/d.cpp": "#error\n",
        })  # fmt: skip
        files = [file for file, _, _ in self.findings("-j1", "--exclude=old")]
        self.assertEqual(files, ["b.cpp", "c.cpp"])
        self.write({"b.cpp": "", "c.cpp": "", "old/d.cpp": "#error\nvoid f() {}\n"})
        self.verify("--exclude=old")
        self.write({"only_there.h": "#error\n"})
        self.assertEqual(self.findings("--exclude=old"), [("only_there.h", 1, "compile-error")])

    def test_a_build_file_may_spell_a_name_in_another_case(self):
        self.write({
            "CMakeLists.txt": START + "project(p C)\nadd_subdirectory(Parts)\n",
            "parts/CMakeLists.txt": "add_library(p Win/Timer.c A.c)\n",
            "parts/win/timer.c": "#error\n", "parts/a.c": "",
            "Makefile": "t.o: parts/WIN/timer.c\n\tgcc -c $< -o $@\n",
        })  # fmt: skip
        for build_file in ("CMakeLists.txt", "Makefile"):
            self.assertEqual(self.findings(build_file), [("parts/win/timer.c", 1, "compile-error")])

    def test_links_intrinsics_and_device_code_that_is_optimised_at_link_time(self):
        self.write({
            "Makefile": "p: a.cpp k.cu\n\tnvcc -rdc=true -dlto -arch=sm_90 a.cpp k.cu -o p\n",
            "k.cu": "__global__ void k(float* x) { *x = 1; }\n",
            "a.cpp": """\
                #include <immintrin.h>
                int main(int count, char**) {
                  unsigned long long sum;
                  return _addcarry_u64(0, count, 1, &sum) + _mm256_movemask_ps(_mm256_set1_ps(1));
                }
                """,
        })  # fmt: skip
        self.assertEqual(self.verify()["not_checked"], [])

    def test_an_architecture_that_findcuda_names_is_refused_at_its_line(self):
        lists = "cmake_minimum_required(VERSION 3.10)\nproject(p CXX)\nfind_package(CUDA)\n"
        lists += "cuda_add_executable(p k.cu OPTIONS -arch=sm_35)\n"
        self.write({"CMakeLists.txt": lists, "k.cu": "int main() {}\n"})
        self.assertEqual(self.findings(), [("CMakeLists.txt", 4, "build-option")])

    def test_compiles_every_architecture_that_the_build_names(self):
        lists = START + "project(p CUDA)\nadd_library(p k.cu)\n"
        lists += 'set_target_properties(p PROPERTIES CUDA_ARCHITECTURES "75;90")\n'
        self.write({"CMakeLists.txt": lists, "k.cu": "#if __CUDA_ARCH__ == 750\n#error\n#endif\n"})
        self.assertEqual(self.findings(), [("k.cu", 2, "compile-error")])


if __name__ == "__main__":
    unittest.main()
