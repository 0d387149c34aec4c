"""Symbols that link on Linux and not on Windows. The two systems' linkers are the oracles."""

import os
import unittest

from project import ProjectTest

# A declaration with a use of it, and a definition.
MISMATCHES = {
    "restricted": ("void restricted(float*); void u() { restricted(0); }",
                   "void restricted(float* __restrict) {}"),
    "keyed": ("class K; void keyed(K*); void u() { keyed(0); }",
              "struct K; void keyed(K*) {}"),
    "wide": ("template <class T> void wide(T); void u() { wide(1L); }",
             "template <class T> void wide(T) {} template void wide(int64_t);"),
    "constant": ("void constant(int*); void u() { constant(0); }",
                 "void constant(int* const) {}"),
    "variable": ('extern "C" int variable; int u() { return variable; }',
                 "int variable;"),
}  # fmt: skip


class Symbols(ProjectTest):
    def link_on_windows(self, *sources, status):
        return self.windows("cl", "/LD", *sources, status=status)

    def test_each_mismatch_is_found_at_the_definition(self):
        uses = (use.replace(" u(", f" use_{name}(") for name, (use, _) in MISMATCHES.items())
        definitions = (definition for _, definition in MISMATCHES.values())
        self.write(
            {
                "use.cpp": "\n".join(uses),
                "def.cpp": "\n".join(["#include <stdint.h>", *definitions]),
            }
        )
        self.call(os.environ["CXX"], "-shared", "-fPIC", "-Wl,--no-undefined", "use.cpp", "def.cpp")
        errors = self.link_on_windows("use.cpp", "def.cpp", status=None)
        self.assertEqual(errors.count("undefined symbol"), len(MISMATCHES))

        findings = self.verify(status=1)["findings"]
        found = [(each["file"], each["line"], each["rule"], each["severity"]) for each in findings]
        lines = range(2, 2 + len(MISMATCHES))
        self.assertEqual(found, [("def.cpp", line, "symbol-mismatch", "error") for line in lines])

    def test_a_launcher_in_cuda_is_compared_with_its_caller_in_cxx(self):
        self.write({
            "k.cu": "template <class T>\nvoid run(T* __restrict__ x) {}\n"
                    "template void run(float* __restrict__);\n",
            "m.cpp": "template <class T> void run(T*);\nvoid f(float* x) { run(x); }\n",
        })  # fmt: skip
        self.assertEqual(self.findings(), [("k.cu", 2, "symbol-mismatch")])

    def test_overloads_and_other_libraries_are_no_finding(self):
        self.write({
            "use.cpp": "void f(int); void f(char*); void elsewhere();"
                       "void u() { f(1); f((char*)0); elsewhere(); }",
            "def.cpp": "void f(int) {}",
            "c.c": "#include <math.h>\ndouble g(double x) { return acos(x); }",
            "cxx.cpp": "#include <cmath>\nfloat h(float x) { return std::acos(x); }",
        })  # fmt: skip
        self.assertEqual(self.verify()["findings"], [])


class Links(ProjectTest):
    def test_each_failed_link_of_a_build_is_explained_once(self):
        self.write({
            "CMakeLists.txt": """\
                cmake_minimum_required(VERSION 3.18)
                project(p CXX)
                add_library(silent SHARED silent.cpp)
                add_library(half SHARED half.cpp)
                add_executable(of_silent of_silent.cpp)
                target_link_libraries(of_silent silent)
                add_executable(of_half of_half.cpp keyed.cpp)
                target_link_libraries(of_half half)
                add_executable(twice twice.cpp silent.cpp)
                add_executable(of_linux twice.cpp)
                target_link_libraries(of_linux rt)
                """,
            "silent.cpp": "int answer() { return 42; }\n",
            "of_silent.cpp": "int answer();\nint main() { return answer(); }\n",
            "half.cpp": "__declspec(dllexport) void shown() {}\nvoid unshown() {}\n",
            "of_half.cpp": """\
                class K; void keyed(K*); void shown(); void unshown(); void nowhere(int);
                int main() {
                  shown();
                  unshown();
                  nowhere(1);
                  keyed(nullptr);
                }
                """,
            "keyed.cpp": "struct K;\nvoid keyed(K*) {}\n",
            "twice.cpp": "int main() {}\nint answer() { return 1; }\n",
        })  # fmt: skip
        findings = self.verify(status=1)["findings"]
        self.assertEqual(
            [(each["file"], each["line"], each["rule"]) for each in findings],
            [
                ("CMakeLists.txt", 3, "empty-dll"),
                ("CMakeLists.txt", 11, "link-error"),
                ("keyed.cpp", 2, "symbol-mismatch"),
                ("of_half.cpp", 4, "undefined-symbol"),
                ("of_half.cpp", 5, "undefined-symbol"),
                ("twice.cpp", 2, "link-error"),
            ],
        )
        self.assertIn("dllexport", findings[3]["advice"])
        self.assertNotIn("dllexport", findings[4]["advice"])

    def test_the_errors_of_device_code_and_of_cudas_libraries_are_at_their_lines(self):
        self.write({
            "Makefile": "all: a b c.o\na: a.cu\n\tnvcc -rdc=true a.cu -o a\n"
                        "b: b.cu\n\tnvcc b.cu -o b\nc.o: c.cu\n\tnvcc -arch=sm_75 -c c.cu\n",
            "a.cu": "__device__ int f();\n__global__ void k(int* x) { *x = f(); }\nint main() {}\n",
            "b.cu": "#include <cublas_v2.h>\nint main() {\n  return cublasCreate(nullptr);\n}\n",
            "c.cu": '__global__ void k() {\n  asm volatile("cp.async.commit_group;");\n}\n',
        })  # fmt: skip
        undefined = [("a.cu", 2, "undefined-symbol"), ("b.cu", 3, "undefined-symbol")]
        self.assertEqual(self.findings(), [*undefined, ("c.cu", 2, "compile-error")])

    def test_a_name_of_the_standard_library_is_ours_to_define_and_one_of_posix_is_not(self):
        self.write({
            "Makefile": "app: a.cpp\n\tg++ a.cpp -o app\n",
            "a.cpp": 'namespace std { void absent(); }\nextern "C" int fork();\n'
                     "int main() {\n  std::absent();\n  return fork();\n}\n",
        })  # fmt: skip
        report = self.verify(status=2)
        self.assertEqual(
            [(f["line"], f["rule"]) for f in report["findings"]], [(5, "undefined-symbol")]
        )
        self.assertEqual([(g["line"], g["kind"]) for g in report["not_checked"]], [(4, "stand-in")])


if __name__ == "__main__":
    unittest.main()
