// Prints what SIMD intrinsics give for seeded inputs. It is C, C++ and CUDA, for GCC and cl.exe.
#include <immintrin.h>
#include <stdio.h>
#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#define NEEDS(instruction_sets)
static int has_avx512(void) {
  int registers[4];
  __cpuidex(registers, 7, 0);
  return (registers[1] & 0xc0030000) == 0xc0030000 && (_xgetbv(0) & 0xe6) == 0xe6;
}
#else
#define NEEDS(instruction_sets) __attribute__((target(instruction_sets)))
static int has_avx512(void) { return __builtin_cpu_supports("avx512vl"); }
#endif

static float reals[48];
static int integers[48];

static void fill(void) {
  static unsigned state = 1;
  for (int i = 0; i < 48; ++i) {
    state = state * 1664525U + 1013904223U;
    integers[i] = (int)(state ^ state >> 15);
    reals[i] = (float)(integers[i] >> 8) / 4096;
  }
}

static void show(const char* expression, const void* value, size_t size) {
  printf("%s:", expression);
  for (size_t i = 0; i < size; ++i) printf(" %02x", ((const unsigned char*)value)[i]);
  printf("\n");
}

#define SHOW(Type, ...)                        \
  do {                                         \
    const Type value = __VA_ARGS__;            \
    show(#__VA_ARGS__, &value, sizeof(value)); \
  } while (0)

NEEDS("sse4.2") static void sse(void) {
  enum { reversed = _MM_SHUFFLE(0, 1, 2, 3) };
  const __m128 braced = {1.5F, -2, 3, 4};
  __m128 a = _mm_loadu_ps(reals), b = _mm_loadu_ps(reals + 4), c = braced, d = _mm_set1_ps(7);
  const __m128i i = _mm_loadu_si128((const __m128i*)integers);
  const __m128i j = _mm_loadu_si128((const __m128i*)(integers + 5));
  SHOW(__m128, _mm_div_ps(_mm_add_ps(a, braced), b));
  SHOW(__m128, _mm_shuffle_ps(a, b, reversed));
  SHOW(__m128, _mm_shuffle_ps(a, b, 0x4e));
  SHOW(__m128, _mm_insert_ps(a, b, 0x9c));
  SHOW(__m128, _mm_round_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC));
  SHOW(__m128, _mm_ceil_ps(a));
  SHOW(__m128d, _mm_hadd_pd(_mm_cvtps_pd(a), _mm_cvtepi32_pd(i)));
  SHOW(__m128i, _mm_shuffle_epi8(i, j));
  SHOW(__m128i, _mm_alignr_epi8(i, j, 5));
  SHOW(__m128i, _mm_slli_epi32(i, integers[9] & 31));
  SHOW(__m128i, _mm_insert_epi16(i, integers[9], 3));
  SHOW(__m128i, _mm_insert_epi16(i, -7, 3));
  SHOW(__m128i, _mm_insert_epi64(i, integers[9] * 1000003LL, 1));
  SHOW(__m128i, _mm_set_epi16(1, -2, 3, -4, 5, -6, 7, (short)integers[9]));
  SHOW(long long, _mm_extract_epi64(i, 1));
  SHOW(long long, _mm_cvtsi128_si64x(j));
  SHOW(int, _mm_extract_epi8(i, 13));
  SHOW(int, _mm_cmpistri(i, j, _SIDD_CMP_RANGES));
  SHOW(unsigned, _mm_crc32_u16(integers[0], (unsigned short)integers[1]));
  _MM_TRANSPOSE4_PS(a, b, c, d);
  SHOW(__m128, c);
}

NEEDS("avx2,fma,f16c,bmi,bmi2,lzcnt") static void avx2(void) {
  const __m256 a = _mm256_loadu_ps(reals), b = _mm256_loadu_ps(reals + 9);
  const __m256i i = _mm256_loadu_si256((const __m256i*)integers);
  const __m256i places = _mm256_and_si256(i, _mm256_set1_epi32(31));
  SHOW(__m256, _mm256_fmadd_ps(a, b, a));
  SHOW(__m256, _mm256_add_ps(_mm256_mul_ps(a, b), a));
  SHOW(__m256, _mm256_cmp_ps(a, b, _CMP_GE_OQ));
  SHOW(__m128, _mm_cmp_ps(_mm256_extractf128_ps(a, 1), _mm256_castps256_ps128(b), _CMP_GT_OQ));
  SHOW(__m256, _mm256_i32gather_ps(reals, places, 4));
  SHOW(__m256, _mm256_maskload_ps(reals, i));
  SHOW(__m256, _mm256_cvtph_ps(_mm256_cvtps_ph(a, _MM_FROUND_TO_ZERO)));
  SHOW(__m256i, _mm256_permute4x64_epi64(_mm256_mullo_epi32(i, places), 0x2d));
  SHOW(__m256i, _mm256_blend_epi32(i, places, 0xa5));
  SHOW(int, _mm256_movemask_epi8(i));
  SHOW(unsigned long long, _pdep_u64((unsigned)integers[0], 0xf0f0f0f0f0f0f0f0ULL));
  SHOW(unsigned, _bextr_u32(integers[0], 5, 9) + _blsmsk_u32(integers[1]));
  SHOW(unsigned, _lzcnt_u32(integers[0] & 0xff0) + 64 * _tzcnt_u32(integers[1] & 0x300));
}

NEEDS("avx512f,avx512vl,avx512bw,avx512dq,fma") static void avx512(void) {
  const __m512 a = _mm512_loadu_ps(reals), b = _mm512_loadu_ps(reals + 17);
  const __m512i i = _mm512_loadu_si512(integers), j = _mm512_loadu_si512(integers + 19);
  const __mmask16 mask = _mm512_cmplt_epi32_mask(i, j);
  SHOW(__m512, _mm512_mask_mul_round_ps(a, mask, a, b, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
  SHOW(__m512, _mm512_i32gather_ps(_mm512_srli_epi32(i, 27), reals, 4));
  SHOW(__m512i, _mm512_ternarylogic_epi32(i, j, _mm512_maskz_compress_epi32(mask, i), 0x96));
  SHOW(__mmask16, _mm512_kunpackb(mask, (__mmask16)integers[3]));
  SHOW(__m512, _mm512_setr4_ps(reals[0], 2, 3, reals[1]));
  SHOW(__mmask64, _mm512_cmpgt_epu8_mask(i, j));
  SHOW(__m128, _mm_maskz_fmadd_ss((__mmask8)mask, _mm_loadu_ps(reals), _mm_loadu_ps(reals + 4),
                                  _mm_loadu_ps(reals + 8)));
}

int main(void) {
  for (int round = 0; round < 8; ++round) {
    fill();
    sse();
    avx2();
    if (has_avx512()) avx512();
  }
  return 0;
}
