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


if __name__ == "__main__":
    unittest.main()
