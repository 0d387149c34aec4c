// GCC's builtins on integers. Each serves in a constant expression, and so in device code too.
#pragma once

#include <intrin0.h>

namespace std {

// The optimiser knows this idiom, and uses the processor's instruction where it may.
constexpr int __cuport_count_ones(unsigned long long __x) noexcept {
  __x -= (__x >> 1) & 0x5555555555555555;
  __x = (__x & 0x3333333333333333) + ((__x >> 2) & 0x3333333333333333);
  __x = (__x + (__x >> 4)) & 0x0f0f0f0f0f0f0f0f;
  return static_cast<int>((__x * 0x0101010101010101) >> 56);
}

// As with the builtins, the argument of the next two is not 0.
constexpr int __cuport_highest_one(unsigned long long __x) noexcept {
#ifndef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated()) {
    unsigned long __index = 0;
    _BitScanReverse64(&__index, __x);
    return static_cast<int>(__index);
  }
#endif
  for (int __shift = 1; __shift < 64; __shift *= 2) __x |= __x >> __shift;
  return std::__cuport_count_ones(__x) - 1;
}

constexpr int __cuport_lowest_one(unsigned long long __x) noexcept {
  return std::__cuport_highest_one(__x & (0 - __x));
}

template <class _Unsigned>
constexpr _Unsigned __cuport_swap_bytes(_Unsigned __x) noexcept {
  unsigned long long __swapped = 0;
  for (size_t __i = 0; __i < sizeof(__x); ++__i)
    __swapped = __swapped << 8 | (__x >> 8 * __i & 255);
  return static_cast<_Unsigned>(__swapped);
}

template <class _Unsigned>
constexpr bool __cuport_builtin_mul_overflow(_Unsigned __a, _Unsigned __b, _Unsigned* __product) {
  *__product = __a * __b;
  return __a != 0 && *__product / __a != __b;
}

}  // namespace std

#define __cuport_builtin_bswap16 ::std::__cuport_swap_bytes<unsigned short>
#define __cuport_builtin_bswap32 ::std::__cuport_swap_bytes<unsigned>
#define __cuport_builtin_bswap64 ::std::__cuport_swap_bytes<unsigned long long>
#define __cuport_builtin_clz(x) (31 - ::std::__cuport_highest_one(x))
#define __cuport_builtin_clzl __cuport_builtin_clz
#define __cuport_builtin_clzll(x) (63 - ::std::__cuport_highest_one(x))
#define __cuport_builtin_ctz ::std::__cuport_lowest_one
#define __cuport_builtin_ctzl __cuport_builtin_ctz
#define __cuport_builtin_ctzll __cuport_builtin_ctz
#define __cuport_builtin_popcount ::std::__cuport_count_ones
#define __cuport_builtin_popcountl __cuport_builtin_popcount
#define __cuport_builtin_popcountll __cuport_builtin_popcount
