"""The language that `cuport windows cl` takes. The verdicts are from Microsoft's documentation."""

import os
import unittest

from marked import MarkedTest

LATER_STANDARDS = """
    struct Flags { unsigned dirty : 1 = 0; };  // C7582
    int sum(int (&v)[2]) { for (int n = 0; int x : v) return n + x; return 0; }  // C7585
    auto generic = []<class T>(T x) { return x; };  // C7563
    template <class... T> auto pack(T... x) { return [... y = x] {}; }  // C7566
    auto packed = pack(1);
    enum class Colour { red }; void paint() { using enum Colour; }  // C7572
    namespace outer::inline inner {}  // C2429
    struct Pair { int a, b; }; Pair pair = {.a = 1, .b = 2};  // C7555
    struct Call { static int operator()() { return 0; } };  // C2429
    void labelled() { goto end; end: }  // C2143
    struct Switch { explicit(true) Switch(int); };
    int likely(int n) { if (n) [[likely]] return 1; return 0; }
    int captured(Pair p) { auto [a, b] = p; return [&] { return a + b; }(); }
"""

TYPES = """
    #include <string>
    #include <vector>
    struct Packet { int n; char data[0]; };
    struct Frame { Packet head; int sum; };  // C2229
    struct Last { int sum; Packet tail; };
    struct Early { char data[0]; int n; };  // C2229
    Packet several[2];  // C2233
    struct alignas(128) Wide { float scale[32]; };
    struct Large { float scale[32]; };
    struct alignas(64) Fine { float scale[32]; };
    float by_value(Wide wide) { return wide.scale[0]; }  // C2719
    float others(const Wide& wide, Large large, Fine fine) { return 0; }
    extern "C" std::vector<short> weights();  // C2526
    extern "C" std::string name();
    struct Plain { int a; double b; };
    struct Size { Size(int, int); };
    void takes(std::vector<long long>);
    void narrow(double x, size_t n, Plain* plains) {
      std::vector<float> list{x, 1};  // C2398
      auto size = Size{1, n};  // C2398
      char letter{513};  // C2397
      plains[0] = {x, 2.0};  // C2397
      int array[] = {1, x};
      Plain plain{x, 2};
      takes({n * 4});
    }
"""

C_ALONE = """
    #include <assert.h>
    #include <stddef.h>
    struct pair { int a, b; };
    static const int width = 28;
    static const int pixels = width * width;  // C2099
    static const int* const address = &width;
    static const size_t sizes[] = {sizeof(width), offsetof(struct pair, b)};
    int local(void) { const int twice = 2 * width; return twice; }
    int chosen(int n) { switch (n) { case width: return 1; } return 0; }  // C2057
    _Atomic int counter;  // C2061
    const char* words = "_Generic * restrict p";
    __declspec(restrict) void* allocate(int* __restrict size);
    static_assert(1, "cl.exe has it in every mode");
"""
C11 = """
    static _Alignas(16) float a[4];  // C2061
    void add(float* restrict x);  // C2146
    int kind = _Generic(1, int: 1, default: 0);  // C2061
"""

OPENMP = """
    #include <vector>
    template <class Index> void fill(float* v, Index n) {
    #pragma omp parallel for
      for (Index i = 0; i < n; ++i) v[i] = 0;  // C3016
    }
    template <class Index> void never_instantiated(Index n) {
    #pragma omp task
      ;
    }
    void loops(std::vector<float>& v, int n, float sum) {
      fill(v.data(), 1), fill(v.data(), v.size());
    #pragma omp parallel for
      for (auto it = v.begin(); it < v.end(); ++it) *it *= 2;  // C3016
    #pragma omp parallel for
      for (int i = 0; i != n; ++i) v[i] += 1;  // C3017
    #pragma omp parallel for
      for (float& x : v) x += 1;  // C3015
      unsigned k;
      __pragma(omp parallel for) for (k = 0; k < 9; ++k) v[k] = 0;  // C3016
    #pragma omp parallel for reduction(max : sum)  // C3036
      for (int i = 0; i < n; ++i) sum = v[i];
    #pragma omp simd  // C7660
      for (int i = 0; i < n; ++i) v[i] = 0;
    #pragma omp task  // C7660
      sum = 0;
    #pragma omp atomic write  // C3005
      sum = 0;
      if (n)
    #pragma omp parallel for collapse(2) reduction(+ : sum) schedule(dynamic, (n + 1) / 2) if (n)
        for (long long i = n; i >= 0; i -= 2)
          for (unsigned j = 0; j != 4; ++j) if (j) sum += 1;
      else
    #pragma omp critical(name)
        sum = 1;
    }
"""

PERMISSIVE = """
    #include <cstdio>
    struct S { int x = 1; ~S() { x = -1; } void add(int, S& other) { x += other.x; } };
    int twice(const char*, S& s) { return s.x *= 2; }
    int by_default(S& s = S()) { return s.x; }
    S make() { return {}; }
    int main() {
      S& kept = make();
      kept.add(0, S());
      std::printf("%d %d %d\\n", kept.x, twice("a, b", make()), by_default());
    }
"""


def without_marks(text):
    return text.replace("// C", "// ")


class Language(MarkedTest):
    def test_refuses_what_needs_a_later_standard(self):
        self.check("a.cpp", LATER_STANDARDS, "-std:c++17")
        sound = without_marks(LATER_STANDARDS).replace("end: }", "end:; }")
        self.check("a.cpp", sound, "-std:c++latest")

    def test_cxx14_ignores_later_attributes_and_can_be_given_if_constexpr(self):
        text = """
            [[nodiscard]] int f([[maybe_unused]] int n);
            inline int shared;  // C7525
            namespace a::b {}  // C2429
            void g() { if constexpr (true) {} }  // C4984
            #pragma warning(disable : 4984)
            void h() { if constexpr (true) {} }
            """
        self.check("a.cpp", text)

    def test_refuses_what_depends_on_types(self):
        self.check("a.cpp", TYPES, "-std:c++17")

    def test_refuses_a_parameter_that_is_too_aligned_in_nvccs_host_code(self):
        kernel = "struct alignas(N) P { float s[32]; };\n__global__ void k(P p, float* x) {}\n"
        self.write({"k.cu": kernel})
        errors = self.windows("nvcc", "-c", "-DN=128", "k.cu", status=None)
        self.assertRegex(errors, r"k\.cu:2:\d+: error: C2719")
        self.windows("nvcc", "-c", "-DN=64", "k.cu")

    def test_c_has_no_constant_variables_and_c11_only_when_asked(self):
        self.check("a.c", C_ALONE + C11)
        self.check("a.c", C_ALONE + without_marks(C11), "-std:c11")
        self.check("a.c", "_Atomic int counter;\n", "-std:c11", "-experimental:c11atomics")

    def test_has_cls_limits(self):
        def chain(length):
            return "if (n == 0) return 0;" + "".join(
                f" else if (n == {n}) {{ if (n) return 1; }}" for n in range(1, length)
            )

        fits, too_long = "\\n" * 16380, "x" * 16381
        text = (
            f"int two(int n) {{ {chain(100)} {chain(100)} return 0; }}\n"
            f"int one(int n) {{ {chain(140)} return 0; }}  // C1061\n"
            f'const char* pieces = "{fits}" "{fits}";\n'
            f'const char* whole = "{too_long}";  // C2026\n'
            f'const char* raw = R"a(  // C2026\n{too_long})a";\n'
        )
        self.check("a.cpp", text)
        self.check("a.cpp", text.replace("// C2026", ""), "--msvc=19.51")

    def test_refuses_gccs_ways_to_write_infinity(self):
        text = """
            #include <math.h>
            double infinite() { return -1.0 / 0.0; }  // C2124
            long double large = 1e400L;  // C2177
            double others(double x) { return x * 1.0 / 0.0 + 1 / 0.5 + INFINITY + NAN + HUGE_VAL; }
            """
        self.check("a.cpp", text)

    def test_ignores_gccs_attributes_escapes_and_pragmas(self):
        text = r"""
            struct [[gnu::packed]] Header { char kind; int size; };
            struct [[using gnu: aligned(16)]] Small { char kind; };
            static_assert(sizeof(Header) == 8 && alignof(Small) == 1);
            static_assert("\e["[0] == 'e' && '\E' == 'E' && sizeof("\\e") == 3 && 1'0 == 10);
            enum Lanes { full = 0xffffffff }; static_assert(full < 0 && sizeof(Lanes) == 4);
            #pragma GCC diagnostic error "-Wunused-parameter"
            #pragma GCC diagnostic ignored "-Wvla"
            void vla(int n, int unused) { int values[n]; }  // C2131
            static_assert(R"(
            "\e" [[gnu::packed]])"[2] == '\\' && "[[gnu::packed]]"[2] == 'g');
            """
        self.check("a.cpp", text, "-std:c++17")
        said = self.windows("cl", "-Zs", "-std:c++17", "a.cpp", status=1)
        self.assertRegex(said, r"(?s)a.cpp:5:\d+: warning: C4129.*a.cpp:2:\d+: warning: C5030")

    def test_openmp_is_version_2_unless_it_is_llvms(self):
        self.check("a.cpp", OPENMP, "-openmp")
        self.call(os.environ["CXX"], "-fopenmp", "-D__pragma(x)=", "-fsyntax-only", "a.cpp")
        self.check("a.cpp", without_marks(OPENMP), "-openmp:llvm")

    def test_a_checked_loop_still_runs_each_iteration(self):
        self.write({"a.c": """
            #include <stdio.h>
            int main(void) {
              int i, sum = 0;
            #pragma omp parallel for collapse(2) reduction(+ : sum)
              for (i = 0; i < 9; ++i)
                for (int j = 0; j < 7; ++j) if (j % 2) sum += i * j; else continue;
              printf("%d\\n", sum);
            }
            """})  # fmt: skip
        expected = self.output_on_linux("a.c", "-fopenmp")
        self.assertEqual(self.output_on_windows("cl", "a.c", "-openmp"), expected)

    def test_permissive_binds_a_temporary_of_a_class_to_any_reference(self):
        self.write({"a.cpp": PERMISSIVE, "b.cpp": "void f(int&);\nvoid g() { f(1); }\n"})
        self.assertEqual(self.output_on_windows("cl", "a.cpp"), ["2 2 1"])
        for option in ("-permissive-", "-Zc:referenceBinding"):
            self.assertEqual(set(self.said("a.cpp", option, status=1)), {5, 8, 9, 10})
        self.assertNotIn("cuport", self.windows("cl", "-Zs", "b.cpp", status=1))


if __name__ == "__main__":
    unittest.main()
