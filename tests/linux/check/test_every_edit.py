"""Seeded programs with a fault of each rule that edits, behind typedefs, templates and macros. GCC
builds and runs each before and after --fix, in both of its configurations."""

import os
import random
import re

from harness import ROOT, CheckTest

# More seeds: CUPORT_SEEDS=200 python3 -m unittest test_every_edit
SEEDS = int(os.environ.get("CUPORT_SEEDS", "3"))

PREAMBLE = """
#include <stdio.h>
#include <vector>
#ifdef _WIN32
#include <windows.h>
#endif
#define TEXT_(x) #x
#define TEXT(x) TEXT_(x)
#define SAME(...) __VA_ARGS__
#define SHOW(x) printf("%.17g\\n", (double)(x))
"""
# Each declares the type $, of which the first is the plainest.
TYPES = [
    "#define $ float",
    "typedef float $;",
    "#ifdef OPTION\ntypedef double $;\n#else\ntypedef float $;\n#endif",
    "#ifdef OPTION\n#define $ double\n#else\n#define $ float\n#endif",
    "template <class T> struct Pick@ { typedef T type; };\ntypedef Pick@<float>::type $;",
]
# What stands around a function's body, which is % here.
FUNCTIONS = [
    "void part@(int n) {\n%\n}",
    "template <class T> void inner@(T n) {\n%\n}\n"
    "void part@(int n) { inner@(n), inner@(short(n)); }",
    "void part@(int count) { [](int n) {\n%\n}(count); }",
]
# For each rule, some of (what stands before the function, its body). @ is a number of its own.
CXX_FAULTS = {
    "bit-field-layout": [
        (
            "struct B@ {\n  unsigned char a : 2;\n  unsigned b : 30;\n};",
            "B@ b = {1, 2}; b.b += n; SHOW(b.a - b.b + sizeof b);",
        ),
        (
            "struct B@ {\n  bool a : 1;\n  unsigned b : 31;\n};",
            "B@ b = {bool(n), 2}; SHOW(sizeof(b.a + 0)); SHOW(b.a);",
        ),
    ],
    "class-struct": [
        ("class C@;\nint weigh@(C@*);\nstruct C@ { $ x; };", "C@ c = {1}; SHOW(c.x);")
    ],
    "directive-in-macro": [
        ("", "SHOW(\n#ifdef OPTION\n  n +\n#else\n  $(0.1) *\n#endif\n  2);"),
        ("", "puts(TEXT_(\n#ifdef OPTION\n  on\n#endif\n  off));"),
    ],
    "division-by-zero": [
        ("", "$ x = 1.0f / 0.0f; SHOW(x > n);"),
        ("", "SHOW(0.0 / 0.0); puts(TEXT(1.0 / 0.0));"),
    ],
    "empty-bases": [
        ("struct P@ {};\nstruct Q@ {};\nstruct E@ : P@, Q@ { $ x; };", "SHOW(sizeof(E@));")
    ],
    "gnu-attribute": [
        ("struct __attribute__((aligned(16))) A@ { $ x; };", "SHOW(alignof(A@));"),
        ("typedef $ __attribute__((aligned(32))) A@;", "SHOW(alignof(A@));"),
    ],
    "gnu-extension": [
        ("struct D@ { $ a; int b, c; };", "D@ d = {.a = 1, .c = n}; SHOW(d.b + d.c);"),
        ("struct D@ { $ a; int b = 4, c; };", "D@ d = {.a = 1, .c = n}; SHOW(d.b + d.c);"),
        ("struct D@ { $ a; };", "SHOW(((D@){2}).a); puts(TEXT((D@){2}));"),
        ("#define SAY@(args...) printf(args)", 'SAY@("%d\\n", n);'),
    ],
    "long-format": [("", 'printf("%lu\\n", sizeof($) * n);')],
    "long-string": [("", 'SHOW(sizeof "' + 17000 * "a" + '");')],
    "long-width": [("typedef long L@;", "L@ x = 1L << (n + 33); SHOW(x); SHOW(SAME(sizeof(L@)));")],
    "missing-include": [("", "SHOW(std::to_string(n).size());")],
    "narrowing-in-braces": [("", "double x = n / 3.0; std::vector<$> v = {x, 1}; SHOW(v[0]);")],
    "restrict-mismatch": [
        ("$ get@($* p);\n$ get@($* __restrict p) { return *p; }", "$ x = n; SHOW(get@(&x));")
    ],
    "windows-macro": [("$ span@($ near, $ far) { return far - near; }", "SHOW(span@(1, n));")],
}
C_FAULTS = {
    "openmp-in-c": [
        (
            "",
            "$ a[4];\n#pragma omp parallel for\n"
            "for (int i = 0; i < 4; ++i) a[i] = n + i;\nSHOW(a[3]);",
        ),
        (
            "#define EACH@ for (int c = 0; c < 2; ++c)",
            "$ a[4] = {0};\nfor (int k = 0; k < 2; ++k)\n#pragma omp parallel for\n"
            "for (int i = 0; i < 4; ++i) EACH@ { a[i] += c; }\nSHOW(a[3]);",
        ),
    ],
    "variable-length-array": [
        ("", "const int size = 4; $ a[size]; a[n] = 1; SHOW(a[n] + sizeof a);"),
        ("", "const int size = 4; $ a[size]; a[n] = 1; SHOW(a[n] + *&size);"),
    ],
}
# These rules edit CUDA, PyTorch or what CUDA 13 removed, so only the text can be compared: the mark
# <before|after> must become `after`, and all else must stay.
LIBRARY_FAULTS = {
    "cccl-change": ["__device__ void f@() { SAME(<cub::CTA_SYNC|__syncthreads>()); }"],
    "const-float-in-device": [
        "<const|constexpr> $ k@ = 0.5f;\n__global__ void f@($* x) { *x = SAME(k@); }"
    ],
    "missing-template-keyword": [
        "struct B@ { template <class U> U* get() const; };\n"
        "namespace p@ { B@ take(int); B@ take(); }\n"
        "template <class T> $* f@(T) { auto b = p@::take(4); return b.<|template >get<$>(); }"
    ],
    "pytorch-change": [
        "typedef at::Tensor A@;\n"
        "template <class T> T* f@(A@ x) { return SAME(x.<data|data_ptr><T>()); }",
        "struct A@ { template <class T> T* data(); };\n$* f@(A@ x) { return x.data<$>(); }",
    ],
    "toolkit-change": [
        "#define WAIT@ <cudaThreadSynchronize|cudaDeviceSynchronize>\nvoid f@() { WAIT@(); }"
    ],
}
MARK = re.compile(r"<([\w:]*)\|([\w ]+)>")


def numbered(text, number):
    return text.replace("$", "Real@").replace("@", str(number))


def program(chooser, faults, is_plain, types=TYPES, functions=FUNCTIONS):
    """A part for each rule. A plain program has the first of every choice."""
    choose = (lambda choices: choices[0]) if is_plain else chooser.choice
    parts = []
    for number, choices in enumerate(faults.values()):
        before, body = choose(choices)
        function = choose(functions).replace("%", body)
        parts.append(numbered(f"{choose(types)}\n{before}\n{function}\n", number))
    calls = "".join(f"part{number}(count); " for number in range(len(parts)))
    return "".join([*parts, f"int main(int count, char** words) {{ {calls}}}\n"])


class EveryEdit(CheckTest):
    def rules(self):
        return {finding["rule"] for finding in self.findings()}

    def assert_unharmed(self, name, faults, preamble, **choices):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                self.write(
                    name,
                    (
                        preamble + program(random.Random(seed), faults, seed == 0, **choices)
                    ).encode(),
                )
                flags = [("-fopenmp", option) for option in ("-DOPTION", "-UOPTION")]
                before = [self.output_on_linux(name, *each) for each in flags]
                found = self.rules()
                self.check("--fix")
                self.assertEqual([self.output_on_linux(name, *each) for each in flags], before)
                self.assertEqual(self.check("--diff").stdout, "")
                # A --fix that edited nothing would pass the above.
                if seed == 0:
                    self.assertEqual(found - self.rules(), set(faults))

    def test_cxx_keeps_its_answers(self):
        self.assert_unharmed(
            "a.cpp", CXX_FAULTS, PREAMBLE.replace("<vector>", "<vector>\n#include <stdexcept>")
        )

    def test_c_keeps_its_answers(self):
        preamble = PREAMBLE.replace("#include <vector>\n", "")
        self.assert_unharmed("a.c", C_FAULTS, preamble, types=TYPES[:-1], functions=FUNCTIONS[:1])

    def test_the_libraries_names_change_and_no_others(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                chooser = random.Random(seed)
                source = "#include <ATen/ATen.h>\n#define SAME(...) __VA_ARGS__\n"
                for number, choices in enumerate(LIBRARY_FAULTS.values()):
                    source += numbered(
                        f"{chooser.choice(TYPES)}\n{chooser.choice(choices)}\n", number
                    )
                self.assert_fixed("a.cu", MARK.sub(r"\1", source), MARK.sub(r"\2", source))

    def test_no_rule_that_edits_is_left_out(self):
        editing = {
            path.stem.replace("_", "-")
            for path in (ROOT / "tools/src/check/rules").glob("*.cpp")
            if re.search(r"\.edits\b|propose_replacement|report_removals", path.read_text())
        }
        self.assertEqual(editing, {*CXX_FAULTS, *C_FAULTS, *LIBRARY_FAULTS})
