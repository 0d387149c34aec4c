// The matrix instructions, for each kind of product. tensor_plan.hpp has the vocabulary.
//
// Of 16 rows and 16 columns, a lane holds two rows, 8 apart, and four neighbouring columns. The
// instructions want other columns, but a sum does not care in which order its terms are numbered,
// as long as the weights are numbered alike.
#pragma once

#include <cuport/config.hpp>
#include <cuport/detail/gpu_sizes.hpp>
#include <cuport/float16.hpp>

#include <cfloat>
#include <type_traits>

#include "forward/tensor_plan.hpp"
#include "gpu_elements.cuh"

namespace cuport::detail::forward {

/// A lane's part of a group.
struct group_values {
  float at[2][4];
};

// An element as it is loaded. In a register of its own, a 16-bit one is not waited for at once.
__device__ __forceinline__ float load_alone(const float* from) { return *from; }
template <class Half>
__device__ __forceinline__ unsigned load_alone(const Half* from) {
  return from->bits;
}

/// Four neighbours.
__device__ __forceinline__ float4 word_of(const float (&w)[4]) { return {w[0], w[1], w[2], w[3]}; }
__device__ __forceinline__ uint2 word_of(const unsigned (&w)[4]) {
  return {w[0] | w[1] << 16, w[2] | w[3] << 16};
}

/// A lane's part of a tile: two columns of the upper row, and the same of the lower.
struct tile_sums {
  float at[4];
};

#if CUPORT_DEVICE_PASS >= 800
#define CUPORT_MULTIPLY_ADD(shape_and_types, sums, a0, a1, a2, a3, b0, b1)                         \
  asm("mma.sync.aligned." shape_and_types " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(sums.at[0]), "+f"(sums.at[1]), "+f"(sums.at[2]), "+f"(sums.at[3])                     \
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1))
#else
#define CUPORT_MULTIPLY_ADD(...) __trap()
#endif

/// The instruction ignores the low 13 bits of each float.
__device__ __forceinline__ void add_tf32([[maybe_unused]] tile_sums& sums,
                                         [[maybe_unused]] const group_values& x,
                                         [[maybe_unused]] const uint4& w) {
  CUPORT_MULTIPLY_ADD("m16n8k8.row.col.f32.tf32.tf32.f32", sums, __float_as_uint(x.at[0][0]),
                      __float_as_uint(x.at[1][0]), __float_as_uint(x.at[0][1]),
                      __float_as_uint(x.at[1][1]), w.x, w.y);
  CUPORT_MULTIPLY_ADD("m16n8k8.row.col.f32.tf32.tf32.f32", sums, __float_as_uint(x.at[0][2]),
                      __float_as_uint(x.at[1][2]), __float_as_uint(x.at[0][3]),
                      __float_as_uint(x.at[1][3]), w.z, w.w);
}

inline constexpr unsigned tf32_bits = 0xFFFFE000;

__device__ __forceinline__ float cut_to_tf32(float x) {
  return __uint_as_float(__float_as_uint(x) & tf32_bits);
}

/// Half a step more in the bits makes the instruction's cut a rounding.
__device__ __forceinline__ float with_half_a_step(float x) {
  return __uint_as_float(__float_as_uint(x) + 0x1000);
}

/// Nothing finite becomes infinite, and a NaN stays one.
__device__ __forceinline__ float ready_to_round(float x) {
  return fabsf(x) < 0x1.FFCp127F ? with_half_a_step(x) : x + 0.0F;
}

template <class Function>
__device__ __forceinline__ uint4 bits_after(const float (&w)[4], const Function& function) {
  return {__float_as_uint(function(w[0])), __float_as_uint(function(w[1])),
          __float_as_uint(function(w[2])), __float_as_uint(function(w[3]))};
}

// Each kind has these members:
//   operand   a group's values, as they are kept between layers; `keep` makes one
//   word      what a lane has of each part of a fragment; `stored` makes one, and `read` reads all
//   running   the sums of a tile; `add` adds the product of a prepared operand and a fragment

struct plain_sums {
  tile_sums sums;
  __device__ __forceinline__ float total(int i) const { return sums.at[i]; }
};

struct tf32_product {
  using element = float;
  using word = uint4;
  using operand = group_values;
  using running = plain_sums;
  static constexpr product kind = product::tf32;

  __device__ static word stored(const float (&w)[4], int /*part*/) {
    return bits_after(w, [](float x) { return ready_to_round(x); });
  }
  __device__ __forceinline__ static word read(const word* from) { return *from; }

  __device__ __forceinline__ static operand keep(group_values x) {
    CUPORT_UNROLL
    for (int i = 0; i < 8; ++i) x.at[i / 4][i % 4] = ready_to_round(x.at[i / 4][i % 4]);
    return x;
  }
  __device__ __forceinline__ static operand prepare(const operand& x) { return x; }

  __device__ __forceinline__ static void add(running& to, const operand& x, const word& w) {
    add_tf32(to.sums, x, w);
  }
};

/// x w is taken as high(x) high(w) + low(x) high(w) + high(x) low(w).
struct split_product {
  using element = float;
  using word = uint4;
  using operand = group_values;
  static constexpr product kind = product::split;
  /// The low parts are scaled, so that those of tiny values do not underflow.
  static constexpr float scale = 256;

  template <class T>
  struct parts {
    T high, low;
  };

  // The instruction rounds its sums towards zero. Kept apart, the small terms do not add to that.
  struct running {
    tile_sums sums;
    tile_sums corrections = {};

    /// An infinite factor has a NaN for its low part. fmaxf makes that finite, so the sum stands.
    __device__ __forceinline__ float total(int i) const {
      return fmaf(fmaxf(corrections.at[i], -FLT_MAX), 1 / scale, sums.at[i]);
    }
  };

  __device__ static word stored(const float (&w)[4], int part) {
    if (part == 0) return bits_after(w, [](float x) { return ready_to_round(x); });
    return bits_after(
        w, [](float x) { return with_half_a_step((x - cut_to_tf32(ready_to_round(x))) * scale); });
  }
  __device__ __forceinline__ static parts<word> read(const word* from) {
    return {from[0], from[warp_size]};
  }

  __device__ __forceinline__ static operand keep(const group_values& x) { return x; }
  __device__ __forceinline__ static parts<operand> prepare(const operand& x) {
    group_values low;
    CUPORT_UNROLL
    for (int i = 0; i < 8; ++i)
      low.at[i / 4][i % 4] = (x.at[i / 4][i % 4] - cut_to_tf32(x.at[i / 4][i % 4])) * scale;
    return {x, low};
  }

  __device__ __forceinline__ static void add(running& to, const parts<operand>& x,
                                             const parts<word>& w) {
    add_tf32(to.corrections, x.high, w.low);
    add_tf32(to.sums, x.high, w.high);
    add_tf32(to.corrections, x.low, w.high);
  }
};

template <class T>
struct half_product {
  using element = T;
  using word = uint2;
  using running = plain_sums;
  /// Each row's four values.
  struct operand {
    word rows[2];
  };
  static constexpr product kind = product::half;

  __device__ __forceinline__ static unsigned pair_of(float first, float second) {
    if constexpr (std::is_same_v<T, float16>) {
      const __half2_raw pair = __floats2half2_rn(first, second);
      return pair.x | static_cast<unsigned>(pair.y) << 16;
    } else {
      const __nv_bfloat162_raw pair = __floats2bfloat162_rn(first, second);
      return pair.x | static_cast<unsigned>(pair.y) << 16;
    }
  }
  __device__ __forceinline__ static word packed(const float (&w)[4]) {
    return {pair_of(w[0], w[1]), pair_of(w[2], w[3])};
  }

  __device__ static word stored(const unsigned (&w)[4], int /*part*/) { return word_of(w); }
  __device__ __forceinline__ static word read(const word* from) { return *from; }

  __device__ __forceinline__ static operand keep(const group_values& x) {
    return {{packed(x.at[0]), packed(x.at[1])}};
  }
  __device__ __forceinline__ static operand prepare(const operand& x) { return x; }

  __device__ __forceinline__ static void add([[maybe_unused]] running& to,
                                             [[maybe_unused]] const operand& x,
                                             [[maybe_unused]] const word& w) {
    // NOLINTNEXTLINE(bugprone-branch-clone): they differ only in the device pass.
    if constexpr (std::is_same_v<T, float16>) {
      CUPORT_MULTIPLY_ADD("m16n8k16.row.col.f32.f16.f16.f32", to.sums, x.rows[0].x, x.rows[1].x,
                          x.rows[0].y, x.rows[1].y, w.x, w.y);
    } else {
      CUPORT_MULTIPLY_ADD("m16n8k16.row.col.f32.bf16.bf16.f32", to.sums, x.rows[0].x, x.rows[1].x,
                          x.rows[0].y, x.rows[1].y, w.x, w.y);
    }
  }
};

#undef CUPORT_MULTIPLY_ADD

}  // namespace cuport::detail::forward
