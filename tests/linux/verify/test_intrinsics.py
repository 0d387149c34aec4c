"""cl.exe's intrinsics give what GCC's give on Linux."""

from __future__ import annotations

import re

from project import INPUTS, ProjectTest

GUARDED = """
    #include <intrin.h>
    float twice(const float* values, int has_avx2) {
      if (!has_avx2) return values[1] * 2;
      __m256 all = _mm256_permute_ps(_mm256_loadu_ps(values), 1);
      return _mm256_fmadd_ps(all, _mm256_set1_ps(values[9]), all).m256_f32[0];
    }
"""
CONSTANTS = r"""
    #include <immintrin.h>
    #include <stdio.h>
    template <int a, int b> struct Sum { static const int value = a + b; };
    template <int n> int lane(__m128i all) { return _mm_extract_epi32(all, n); }
    constexpr int last() { return 3; }
    int main(int count, char**) {
      const __m128i all = _mm_setr_epi32(10, 11, 12, 13);
      printf("%d %d ", lane<0>(all), _mm_extract_epi32(all, Sum<1, 0>::value));
      printf("%d ", count == 1 ? _mm_extract_epi32(all, last()) : _mm_extract_epi32(all, 2));
      printf("%d", all.m128i_i32[2]);
    }
"""


class Intrinsics(ProjectTest):
    def test_simd_gives_gccs_results_in_c_and_cxx_whatever_arch_says(self):
        source = INPUTS / "simd.c"
        expected = self.output_on_linux(source, "-xc++", "-O1", "-ffp-contract=off")
        self.assertGreater(len(expected), 200)
        for options in (["/Od"], ["/O2", "/TP"], ["/O2", "/arch:AVX2"]):
            with self.subTest(options):
                self.assertEqual(self.output_on_windows("cl", source, *options), expected)
        self.write({"simd.cu": source.read_text()})
        self.assertEqual(self.output_on_windows("nvcc", "simd.cu", "-O2"), expected)

    def test_scalar_intrinsics_do_what_microsoft_documents(self):
        source = INPUTS / "scalar_intrinsics.cpp"
        expected = self.output_on_linux(source)
        for level in ("/Od", "/O2"):
            with self.subTest(level):
                self.assertEqual(self.output_on_windows("cl", source, level), expected)

    def test_an_immediate_operand_may_be_any_constant_expression(self):
        self.write({"a.cpp": CONSTANTS})
        self.assertEqual(self.output_on_windows("cl", "a.cpp"), ["10 11 13 12"])

    def test_refuses_an_immediate_operand_that_varies(self):
        text = "#include <immintrin.h>\nint f(__m128i a, int n) { return _mm_extract_epi16(a, n); }"
        self.write({"a.c": text})
        errors = self.windows("cl", "/c", "a.c", status=None)
        self.assertRegex(errors, r"a\.c.*error: .*'_mm_extract_epi16' must be a constant")

    def instructions_of_twice(self, *options):
        self.write({"a.c": GUARDED})
        self.windows("cl", "/c", "/O2", *options, "a.c")
        listing = self.call("objdump", "-d", "--no-show-raw-insn", "a.obj").stdout
        function = listing.partition("<twice>:")[2].partition("\n\n")[0]
        return set(re.findall(r":\t(\w+)", function))

    def test_inlines_what_arch_allows(self):
        instructions = " ".join(self.instructions_of_twice("/arch:AVX2"))
        self.assertIn("vfmadd", instructions)
        self.assertNotIn("call", instructions)

    def test_keeps_avx_out_of_the_function_that_guards_it(self):
        instructions = self.instructions_of_twice()
        self.assertIn("addss", instructions)
        self.assertEqual([each for each in instructions if each.startswith("v")], [])
