// Stand-in. In cl.exe the vector types are unions and structs, which have no operators.
// toolchain/intrinsics.py writes intrin_simd.h, and cl/intrinsics.py defines what it declares.
#pragma once

#include <intrin0.h>
#include <malloc.h>

#define _CUPORT_VECTOR(bytes) __declspec(intrin_type) __declspec(align(bytes))
#define _CUPORT_INTEGER_LANES(prefix, bytes) \
  char prefix##_i8[bytes];                   \
  short prefix##_i16[bytes / 2];             \
  int prefix##_i32[bytes / 4];               \
  __int64 prefix##_i64[bytes / 8];           \
  unsigned char prefix##_u8[bytes];          \
  unsigned short prefix##_u16[bytes / 2];    \
  unsigned prefix##_u32[bytes / 4];          \
  unsigned __int64 prefix##_u64[bytes / 8];
#define _CUPORT_VECTORS(name, bytes, more_lanes)     \
  typedef union _CUPORT_VECTOR(bytes) __##name {     \
    float name##_f32[bytes / 4];                     \
    more_lanes                                       \
  } __##name;                                        \
  typedef struct _CUPORT_VECTOR(bytes) __##name##d { \
    double name##d_f64[bytes / 8];                   \
  } __##name##d;                                     \
  typedef union _CUPORT_VECTOR(bytes) __##name##i {  \
    _CUPORT_INTEGER_LANES(name##i, bytes)            \
  } __##name##i;

_CUPORT_VECTORS(m128, 16, _CUPORT_INTEGER_LANES(m128, 16))
_CUPORT_VECTORS(m256, 32, )
_CUPORT_VECTORS(m512, 64, )
typedef union _CUPORT_VECTOR(8) __m64 {
  unsigned __int64 m64_u64;
  float m64_f32[2];
  char m64_i8[8];
  short m64_i16[4];
  int m64_i32[2];
  __int64 m64_i64;
  unsigned char m64_u8[8];
  unsigned short m64_u16[4];
  unsigned m64_u32[2];
} __m64;
typedef unsigned char __mmask8;
typedef unsigned short __mmask16;
typedef unsigned __mmask32;
typedef unsigned __int64 __mmask64;

#define _mm_malloc _aligned_malloc
#define _mm_free _aligned_free
#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttss_si64x _mm_cvttss_si64
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _MM_ALIGN16 __declspec(align(16))
#define _MM_EXTRACT_FLOAT(destination, vector, lane) ((destination) = (vector).m128_f32[lane])

_CRT_BEGIN_C_HEADER
void _mm_prefetch(const char*, int), _mm_sfence(void), _mm_lfence(void), _mm_clflush(const void*),
    _mm_setcsr(unsigned);
unsigned _mm_getcsr(void);
unsigned __int64 _xgetbv(unsigned);
#include <intrin_simd.h>
_CRT_END_C_HEADER
