// Chooses between an instruction and a loop of compare-and-swap, for each type and operation.
#ifndef CUPORT_DETAIL_ATOMIC_UPDATE_HPP
#define CUPORT_DETAIL_ATOMIC_UPDATE_HPP

#include <cuport/config.hpp>
#include <cuport/detail/atomic_word.hpp>
#include <cuport/detail/bits.hpp>
#include <cuport/detail/convert.hpp>
#include <cuport/detail/host_extras.hpp>
#include <cuport/detail/native.hpp>

namespace cuport {
namespace detail {

template <class T>
using word_t = conditional_t<sizeof(T) == 2, unsigned short,
                             conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>;

/// How a T is made from any number, and the built-in type that it is computed in.
template <class T>
struct atomic_value {
  using number = arithmetic_t<T>;
  using compute = compute_t<number>;
  static_assert(
      sizeof(T) == 4 || sizeof(T) == 8 || (sizeof(T) == 2 && !is_integer<T>::value),
      "cuport: an atomic operation takes a pointer to an integer of 32 or 64 bits, or to a "
      "real of 16, 32 or 64 bits.");

  template <class U>
  static CUPORT_DETAIL_FUNCTION T make(U value) {
    return T(detail::convert<number>(value));
  }
  static CUPORT_DETAIL_FUNCTION compute read(T value) { return detail::convert<compute>(value); }
};

/// Replaces *p with Step::apply(*p, value), and returns what *p was.
template <class Step, class T>
CUPORT_DETAIL_FUNCTION T update_in_a_loop(T* p, T value) {
  using kind = atomic_value<T>;
  word_t<T>* const word = reinterpret_cast<word_t<T>*>(p);
  // The bits are compared, since a NaN equals nothing and would loop for ever.
  for (word_t<T> seen = detail::load_word(word);;) {
    const T old = detail::same_bits<T>(seen);
    const auto wanted =
        detail::same_bits<word_t<T>>(kind::make(Step::apply(kind::read(old), kind::read(value))));
    if (wanted == seen) return old;
    const word_t<T> found = detail::compare_and_swap(word, seen, wanted);
    if (found == seen) return old;
    seen = found;
  }
}

struct sum_step {
  template <class T>
  static CUPORT_DETAIL_FUNCTION T apply(T x, T y) {
    return x + y;
  }
};

template <bool Larger>
struct extreme_step {
  template <class T, enable_if_t<is_integer<T>::value, int> = 0>
  static CUPORT_DETAIL_FUNCTION T apply(T x, T y) {
    return (x < y) == Larger ? y : x;
  }
  template <class T, enable_if_t<!is_integer<T>::value, int> = 0>
  static CUPORT_DETAIL_FUNCTION T apply(T x, T y) {
    return Larger ? native::larger(x, y) : native::smaller(x, y);
  }
};

/// T is a built-in integer, whichever of int, long and long long the platform calls it.
template <class T>
using is_plain_integer = boolean<is_integer<T>::value && is_same<T, arithmetic_t<T>>::value>;

/// The primary template loops. Its specialisations are the instructions.
template <class Step, class T, class = void>
struct atomic_update {
  static CUPORT_DETAIL_FUNCTION T apply(T* p, T value) {
    return detail::update_in_a_loop<Step>(p, value);
  }
};

template <class T>
struct atomic_update<sum_step, T, enable_if_t<is_plain_integer<T>::value>> {
  static CUPORT_DETAIL_FUNCTION T apply(T* p, T value) {
    return static_cast<T>(
        detail::fetch_add(reinterpret_cast<word_t<T>*>(p), static_cast<word_t<T>>(value)));
  }
};

#if CUPORT_DEVICE_PASS

template <bool Larger, class T>
struct atomic_update<extreme_step<Larger>, T, enable_if_t<is_plain_integer<T>::value>> {
  // CUDA has no overloads for long.
  using spelled =
      conditional_t<(T(-1) > T(0)), word_t<T>, conditional_t<sizeof(T) == 4, int, long long>>;

  static CUPORT_DETAIL_FUNCTION T apply(T* p, T value) {
    spelled* const word = reinterpret_cast<spelled*>(p);
    return Larger ? ::atomicMax(word, spelled(value)) : ::atomicMin(word, spelled(value));
  }
};

template <class T>
struct atomic_update<sum_step, T,
                     enable_if_t<is_same<T, float>::value ||
                                 (is_same<T, double>::value && CUPORT_DEVICE_PASS >= 600)>> {
  static CUPORT_DETAIL_FUNCTION T apply(T* p, T value) { return ::atomicAdd(p, value); }
};

/// The half types, and classes such as c10::Half. The bits of 1.5 show whose encoding a class has.
template <class T>
struct atomic_update<sum_step, T, enable_if_t<sizeof(T) == 2>> {
  template <class Half>
  static CUPORT_DETAIL_FUNCTION bool is_encoded_as() {
    if (is_half<T>::value) return is_same<T, Half>::value;
    return detail::same_bits<unsigned short>(atomic_value<T>::make(1.5F)) ==
           encoding<Half>::one + encoding<Half>::smallest_normal / 2;
  }

  static CUPORT_DETAIL_FUNCTION T apply(T* p, T value) {
    auto bits = detail::same_bits<unsigned short>(value);
    if (is_encoded_as<__half>()) {
      asm volatile("atom.add.noftz.f16 %0, [%1], %0;" : "+h"(bits) : "l"(p) : "memory");
      return detail::same_bits<T>(bits);
    }
#if CUPORT_DEVICE_PASS >= 900
    if (is_encoded_as<__nv_bfloat16>()) {
      asm volatile("atom.add.noftz.bf16 %0, [%1], %0;" : "+h"(bits) : "l"(p) : "memory");
      return detail::same_bits<T>(bits);
    }
#endif
    return detail::update_in_a_loop<sum_step>(p, value);
  }
};

#endif  // CUPORT_DEVICE_PASS

}  // namespace detail
}  // namespace cuport

#endif  // CUPORT_DETAIL_ATOMIC_UPDATE_HPP
