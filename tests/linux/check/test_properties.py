"""Seeded programs, built and run before and after --fix. GCC is the judge of Linux, and clang with
MSVC's target of Windows."""

import os
import random

from harness import CheckTest

# More seeds: CUPORT_SEEDS=200 python3 -m unittest test_properties
SEEDS = int(os.environ.get("CUPORT_SEEDS", "6"))
PARTS = 14

LIBRARY = """
inline void lib_fill(long* out) { *out = 41; }
inline long lib_get() { return 42; }
struct LibPair { long a, b; };
"""
PREAMBLE = """
#include <stdio.h>
#include <library.h>
#define TEXT_(x) #x
#define TEXT(x) TEXT_(x)
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define BYTES(x) int(sizeof(x))
template <class T> T most(T a, T b) { return a < b ? b : a; }
"""
SPELLINGS = ["long", "long int", "signed long", "int long"]
# Each is (what stands before a function, the function's body). @ is a number of its own, and $ a
# way to write `long`: the keyword, a typedef or a macro.
VALUES = ["x", "x + 1L", "x * n", "most(x, 3L)", "-x", "n ? x : 2L", "x << 2"]
LONGS = [
    ("", 'printf("%ld\\n", VALUE);'),
    ("", 'printf("%d %6ld|%lx\\n", n, VALUE, x);'),
    ("", 'printf(n ? "%ld\\n" : "none %ld\\n", VALUE);'),
    ("", 'const char* how = "%ld\\n"; printf(how, VALUE);'),
    ('#define SHOW@(v) printf("%ld\\n", v)', "SHOW@(VALUE);"),
    ('#define SAY@(...) printf(__VA_ARGS__)', 'SAY@("%ld\\n", VALUE);'),
    ("", 'auto y = VALUE; auto* p = &y; $* q = p; printf("%d\\n", int(*q));'),
    ("", 'lib_fill(&x); printf("%ld\\n", VALUE);'),
    ("", 'printf("%d\\n", int(most(VALUE, lib_get())));'),
    ("", 'LibPair pair{VALUE, 1}; printf("%ld\\n", pair.a);'),
    ("", 'sscanf("17", "%ld", &x); printf("%ld\\n", VALUE);'),
    ("int pick@(int) { return 1; }\nint pick@($) { return 2; }",
     'printf("%d %d\\n", pick@(VALUE), pick@(4L));'),
    ("void bump@($& r) { ++r; }", 'bump@(x); printf("%ld\\n", VALUE);'),
    (
        "template <class T> int kind@(T) { return 0; }\ntemplate <> int kind@($) { return 1; }",
        'printf("%d %d\\n", kind@(VALUE), kind@(1L));',
    ),
    ("struct Cell@ { char c; $ v; };",
     'Cell@ cell{1, VALUE}; printf("%ld %d\\n", cell.v, BYTES(cell));'),
    ("", 'printf("%s %d\\n", TEXT($), int(VALUE));'),
    ("#define WORD@ long\nint JOIN(f@_, WORD@)(WORD@) { return 5; }",
     'printf("%d\\n", f@_long(VALUE));'),
    ("", '\n#ifdef OPTION\nlib_fill(&x);\n#endif\nprintf("%ld\\n", VALUE);'),
]  # fmt: skip
ARRAY_USES = [
    "a[0]",
    "*a",
    "BYTES(a)",
    "int(sizeof a)",
    "int(sizeof a[0])",
    "(a + 1)[-1]",
    "BYTES(*&a)",
]
ATTRIBUTES = ["packed", "aligned(16)", "aligned(2)", "packed, aligned(8)"]
MEMBERS = ["int i;", "double d;", "short s[3];", "Made m;", "int i alignas(8);", "int b : 3;"]


def long_part(chooser):
    before, body = chooser.choice(LONGS)
    spelling = chooser.choice(SPELLINGS)
    alias = chooser.choice(["", "", f"typedef {spelling} T@;\n", f"#define T@ {spelling}\n"])
    body = "$ x = n + 6; " + body.replace("VALUE", chooser.choice(VALUES))
    return [text.replace("$", "T@" if alias else spelling) for text in (alias + before, body)]


def array_part(chooser):
    declaration = chooser.choice(
        ["int a[n];", "\n#ifdef OPTION\nint a[4];\n#else\nint a[n];\n#endif\n"]
    )
    uses = "".join(f'printf("%d\\n", {use});' for use in chooser.sample(ARRAY_USES, 2))
    return "", f"{declaration} a[0] = 9; {uses}"


def layout_part(chooser):
    attribute = f"__attribute__(({chooser.choice(ATTRIBUTES)}))"
    members = f"{{ char c; {chooser.choice(MEMBERS)} char last; }}"
    forms = [
        f"struct {attribute} S@ {members};",
        f"struct S@ {members} {attribute};",
        f"typedef struct {members} {attribute} S@;",
        f"typedef struct {members} S@ {attribute};",
    ]
    body = 'S@ s; printf("%d %d %d\\n", BYTES(s), int(alignof(S@)), int(&s.last - &s.c));'
    return "namespace { struct Made@ { Made@() {} float f; }; }\n" + chooser.choice(forms).replace(
        "Made", "Made@"
    ), body


def program(chooser, makers):
    lines = [PREAMBLE]
    for number in range(PARTS):
        before, body = chooser.choice(makers)(chooser)
        separator = chooser.choice([" ", "\n  "])
        body = body.replace("; ", ";" + separator)
        lines.append(f"{before}\nvoid part@(int n) {{ {body} }}".replace("@", str(number)))
    calls = "".join(f"part{number}(count + 1); " for number in range(PARTS))
    return "\n".join([*lines, f"int main(int count, char**) {{ {calls}}}\n"])


class Properties(CheckTest):
    def outputs(self):
        options = ("-DOPTION", "-UOPTION")
        return [self.output_on_linux("a.cpp", each, f"-I{self.outside}") for each in options]

    def assert_unharmed(self, makers, evidence, builds_on_windows):
        (self.outside / "library.h").write_text(LIBRARY)
        edits = 0
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                self.write("a.cpp", program(random.Random(seed), makers).encode())
                before = self.outputs()
                if builds_on_windows:
                    self.assertEqual(self.windows_errors("a.cpp"), "")
                self.check("--fix", f"-I{self.outside}")
                self.assertEqual(self.outputs(), before)
                if builds_on_windows:
                    self.assertEqual(self.windows_errors("a.cpp"), "")
                self.assertEqual(self.check("--diff", f"-I{self.outside}").stdout, "")
                edits += sum(self.read("a.cpp").count(word) for word in evidence)
        # A --fix that edited nothing would pass all of the above.
        self.assertGreater(edits, 2 * SEEDS)

    def test_longs_keep_their_answers_on_linux_and_still_build_for_windows(self):
        self.assert_unharmed([long_part], ["int64_t"], builds_on_windows=True)

    def test_arrays_and_attributes_keep_their_sizes_and_answers(self):
        makers = [array_part, layout_part, layout_part, long_part]
        evidence = ["std::vector", "struct alignas", "pack(pop)"]
        self.assert_unharmed(makers, evidence, builds_on_windows=False)
