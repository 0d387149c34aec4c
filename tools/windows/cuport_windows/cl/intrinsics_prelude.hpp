// Comes before the definitions that intrinsics.py writes. They are C++ because clang's own
// intrinsics then have mangled names, which leaves the plain ones free.

// clang declares these two as extern "C".
#define _addcarryx_u32 addcarryx_u32_of_clang
#define _addcarryx_u64 addcarryx_u64_of_clang

// With this macro, clang 19 leaves out the instruction sets that its command line does not enable.
#undef _MSC_VER
#include <immintrin.h>

/// A vector as a function takes and returns it where it is declared as cl.exe's union.
template <int bytes>
struct alignas(bytes) Union {
  char lanes[bytes];
};

// LLVM 22 swaps two operands when it folds a load into a scalar FMA that has a zeroing mask. The
// empty assembly keeps the mask in an instruction of its own.
#define MASKED_APART(name, kind, mask, first, ...)        \
  __extension__({                                         \
    auto fused = _mm_##name##_##kind(first, __VA_ARGS__); \
    __asm__("" : "+v"(fused));                            \
    _mm_maskz_move_##kind(mask, first, fused);            \
  })
#define _mm_maskz_fmadd_ss(...) MASKED_APART(fmadd, ss, __VA_ARGS__)
#define _mm_maskz_fmsub_ss(...) MASKED_APART(fmsub, ss, __VA_ARGS__)
#define _mm_maskz_fnmadd_ss(...) MASKED_APART(fnmadd, ss, __VA_ARGS__)
#define _mm_maskz_fnmsub_ss(...) MASKED_APART(fnmsub, ss, __VA_ARGS__)
#define _mm_maskz_fmadd_sd(...) MASKED_APART(fmadd, sd, __VA_ARGS__)
#define _mm_maskz_fmsub_sd(...) MASKED_APART(fmsub, sd, __VA_ARGS__)
#define _mm_maskz_fnmadd_sd(...) MASKED_APART(fnmadd, sd, __VA_ARGS__)
#define _mm_maskz_fnmsub_sd(...) MASKED_APART(fnmsub, sd, __VA_ARGS__)
