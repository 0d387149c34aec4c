"""/WX and its kin. The numbers and levels are from Microsoft's page on each warning."""

import re
import unittest

from cuport_windows.cl.options import OptionError, Options
from marked import MarkedTest

# The digit after a number is the lowest /W at which the stand-in gives the warning.
WARNED = r"""
    #include <cstdio>
    #include <vector>
    #define TWICE 1
    [[deprecated]] int old();
    [[nodiscard]] int needed();
    int from_size(std::vector<int>& v) { return v.size(); }  // C4267 3
    int from_wide(long long n) { return n; }  // C4244 3
    short from_int(int n) { return n; }  // C4244 4
    int from_real(double x) { return x; }  // C4244 2
    float rounded = 2.71828;  // C4305 1
    int deprecated() { return old(); }  // C4996 3
    bool less(int a, unsigned b) { return a < b; }  // C4018 3
    bool same(int a, unsigned b) { return a == b; }  // C4389 4
    void parameter(int unused) {}  // C4100 4
    void local() { int unused; }  // C4101 3
    void initialised() { int unused = 1; }  // C4189 4
    int uninitialised() { int n; return n; }  // C4700 1
    int sometimes(int n) { if (n) return 1; }  // C4715 1
    char escape = '\e';  // C4129 1
    [[gnu::cold]] void cold();  // C5030 3
    void label() { unused:; }  // C4102 3
    int* dangling() { int n = 0; return &n; }  // C4172 1
    long long shifted = 1L << 40;  // C4293 1
    void discarded() { needed(); }  // C4834 1
    void printed(size_t n) { std::printf("%d", n); }  // C4477 1
    int hidden(int n) { { int n = 1; if (n) return n; } return n; }  // C4456 4
    class Tag; struct Tag {};  // C4099 2
    #pragma GCC optimize  // C4068 1
    bool wider(int i, std::vector<int>& v) { return i < v.size(); }
    float exact = 0.5; float mixed(float x, int n) { return x * n; }
    static int never_used; namespace { int nor_this; }
    struct Made { int n = 1; }; void made() { Made unused; }
    int ordered(bool a, bool b, bool c) { return a && b || c; }
    struct Order { int a, b; Order() : b(1), a(2) {} };
    bool truth(double x) { return x; }
"""

PRAGMAS = """
    #pragma warning(push)
    #pragma warning(disable : 4996 4244; error : 4100)
    int off(double x) { return x; }
    void raised(int unused) {}  // C4100
    #pragma warning(pop)
    void lowered(int unused) {}
    int on(double x) { return x; }  // C4244
    #pragma warning(suppress : 4244)
    int once(double x) { return x; }
    int again(double x) { return x; }  // C4244
    #pragma warning(push, 1)
    int low(double x) { return x; }
    __pragma(warning(pop)) __pragma(warning(4 : 244))
    int high(double x) { return x; }
    #pragma warning(default : 4244)
    int usual(double x) { return x; }  // C4244
"""
LOSSY = "inline int lossy(double x) { return x; }\n"


class Warnings(MarkedTest):
    def test_each_is_an_error_from_its_level_under_wx(self):
        for level in range(5):
            with self.subTest(level):
                text = re.sub(rf"// C\d+ [{level + 1}-9]", "", WARNED)
                self.check("a.cpp", text, "-std:c++17", f"-W{level}", "-WX")
        self.assertEqual(self.said("a.cpp", "-std:c++17", "-W4", "-WX", "-WX-", status=0), {})

    def test_pragmas_change_them(self):
        self.check("a.cpp", PRAGMAS, "-W3", "-WX")

    def test_options_change_them(self):
        self.write({
            "a.cpp": LOSSY, "other/lossy.h": LOSSY, "b.cpp": "#include <lossy.h>\n",
            "old.c": "__declspec(deprecated) int old(void); int f(void) { return old(); }\n",
            "twice.c": "#define N 2\n",
        })  # fmt: skip
        for words, status in (
            ("-WX a.cpp", 0), ("-WX -w14244 a.cpp", 1), ("-we4244 a.cpp", 1),
            ("-W4 -WX -wd4244 a.cpp", 0), ("-W4 -WX -w a.cpp", 0), ("-W4 -WX -Iother b.cpp", 1),
            ("-W4 -WX -external:I other -external:W1 b.cpp", 0),
            ("-W4 -WX -external:I other -external:W2 b.cpp", 1),
            ("-W4 -WX -Iother -external:anglebrackets -external:W0 b.cpp", 0),
            ("-sdl old.c", 1), ("-sdl -wd4996 old.c", 0),
            ("-DN=1 -WX twice.c", 1), ("-DN=1 twice.c", 0), ("-DN=2 -WX twice.c", 0),
        ):  # fmt: skip
            with self.subTest(words):
                said = self.windows("cl", "-Zs", *words.split(), status=status)
                self.assertEqual(bool(said), bool(status), said)

    def test_clangs_own_can_take_their_place(self):
        self.write(
            {"a.cpp": "struct Order { int a, b; Order() : b(1), a(2) {} };\n", "b.cpp": LOSSY}
        )
        strictly = ("-Zs", "-clang:-Wall", "-clang:-Werror")
        self.assertIn("-Wreorder", self.windows("cl", *strictly, "a.cpp", status=1))
        self.windows("cl", *strictly, "b.cpp")

    def test_a_refused_file_leaves_no_object(self):
        self.write({"a.cpp": LOSSY})
        self.windows("cl", "-c", "-W2", "-WX", "a.cpp", status=1)
        self.assertFalse((self.folder / "a.obj").exists())


class Conflicts(unittest.TestCase):
    def test_incompatible_options_are_refused(self):
        for line in (
            "/O2 /RTC1", "/RTCsu /Od /O1", "/RTCc /Oxs", "/ZI /GL", "/Gy- /ZI",
            "/fp:fast /fp:except",
            "/fp:contract /fp:strict", "/Za /fp:fast", "/utf-8 /source-charset:utf-8",
        ):  # fmt: skip
            with self.subTest(line), self.assertRaisesRegex(OptionError, "D8016"):
                Options(line.split(), ".")

    def test_a_later_option_ends_the_conflict(self):
        for line in ("/O2 /Od /RTC1", "/Ob2 /RTC1", "/ZI /Zi /GL", "/ZI /GL /GL-", "/O1 /O2"):
            with self.subTest(line):
                self.assertEqual(Options(line.split(), ".").ignored, [])


if __name__ == "__main__":
    unittest.main()
