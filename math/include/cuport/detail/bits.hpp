// The encodings of the IEEE types, for the questions that arithmetic in another type cannot answer.
#ifndef CUPORT_DETAIL_BITS_HPP
#define CUPORT_DETAIL_BITS_HPP

#include <cuport/config.hpp>
#include <cuport/detail/convert.hpp>

#if CUPORT_HAS_STANDARD_HEADERS
#include <string.h>
#endif

namespace cuport {
namespace detail {

template <class Bits, int FractionBits>
struct ieee_encoding {
  using bits = Bits;
  static constexpr Bits sign = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));
  static constexpr Bits smallest_normal = static_cast<Bits>(Bits{1} << FractionBits);
  static constexpr Bits infinity = static_cast<Bits>(sign - smallest_normal);
  static constexpr Bits quiet_nan = static_cast<Bits>(infinity + smallest_normal / 2);
  static constexpr Bits one = static_cast<Bits>(sign / 2 - smallest_normal);
  static constexpr Bits epsilon = static_cast<Bits>(one - FractionBits * smallest_normal);
};

template <class T>
struct encoding;
template <>
struct encoding<__half> : ieee_encoding<unsigned short, 10> {};
template <>
struct encoding<__nv_bfloat16> : ieee_encoding<unsigned short, 7> {};
template <>
struct encoding<float> : ieee_encoding<unsigned, 23> {};
template <>
struct encoding<double> : ieee_encoding<unsigned long long, 52> {};

template <class T>
using bits_t = typename encoding<T>::bits;

/// To and From have the same size.
template <class To, class From>
CUPORT_DETAIL_FUNCTION To same_bits(From from) {
  To to;
  ::memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

template <class T>
CUPORT_DETAIL_FUNCTION bits_t<T> to_bits(T x) {
  return detail::same_bits<bits_t<T>>(x);
}

template <class T>
CUPORT_DETAIL_FUNCTION T from_bits(bits_t<T> bits) {
  return detail::same_bits<T>(bits);
}

/// The bits without the sign. They grow with the magnitude, and NaNs lie above infinity.
template <class T>
CUPORT_DETAIL_FUNCTION bits_t<T> magnitude_bits(T x) {
  return static_cast<bits_t<T>>(detail::to_bits(x) & (encoding<T>::sign - 1));
}

}  // namespace detail
}  // namespace cuport

#endif  // CUPORT_DETAIL_BITS_HPP
