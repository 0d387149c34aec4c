// The per-channel arrays, which hold S, or else the data's own 16-bit type.
#pragma once

#include <cuport/config.hpp>
#include <cuport/detail/element.hpp>

#include <cstdint>

#if CUPORT_CUDA
#include "gpu_elements.cuh"
#endif

namespace cuport::detail::bn {

CUPORT_HOST_DEVICE CUPORT_INLINE bool is_narrow(element type) {
  return type == element::f16 || type == element::bf16;
}

template <class Narrow>
CUPORT_HOST_DEVICE CUPORT_INLINE float value_of(std::uint16_t bits) {
  Narrow held;
  held.bits = bits;
#if CUPORT_DEVICE_PASS
  return widen(held);
#else
  return static_cast<float>(held);
#endif
}

template <class Narrow>
CUPORT_HOST_DEVICE CUPORT_INLINE std::uint16_t narrowed(float value) {
#if CUPORT_DEVICE_PASS
  Narrow held;
  narrow(value, held);
  return held.bits;
#else
  return Narrow(value).bits;
#endif
}

CUPORT_HOST_DEVICE CUPORT_INLINE float value_of(std::uint16_t bits, element type) {
  return type == element::f16 ? value_of<float16>(bits) : value_of<bfloat16>(bits);
}

/// A null array gives `absent`.
template <class Held>
CUPORT_HOST_DEVICE CUPORT_INLINE Held entry_of(const void* array, std::int64_t channel,
                                               Held absent = 0) {
  return array != nullptr ? static_cast<const Held*>(array)[channel] : absent;
}

template <class S>
CUPORT_HOST_DEVICE CUPORT_INLINE void set_entry(void* array, element type, std::int64_t channel,
                                                S value) {
  if constexpr (sizeof(S) == sizeof(float)) {
    if (is_narrow(type)) {
      static_cast<std::uint16_t*>(array)[channel] =
          type == element::f16 ? narrowed<float16>(value) : narrowed<bfloat16>(value);
      return;
    }
  }
  static_cast<S*>(array)[channel] = value;
}

}  // namespace cuport::detail::bn
