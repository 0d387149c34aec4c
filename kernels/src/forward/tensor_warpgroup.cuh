// Hopper's matrix instruction, which four warps issue together. It reads the weights from shared
// memory by itself and runs beside other work, and needs code for sm_90a.
//
// Values and sums lie in the lanes as they do for the instructions of tensor_products.cuh. A
// fragment is cut by 32-bit words: first every lane's first word, then every lane's second.
#pragma once

#include <cstdint>
#include <cstring>

#include "forward/tensor_products.cuh"

namespace cuport::detail::forward {

/// One instruction makes this many tiles of a hidden layer.
inline constexpr int warpgroup_tiles = 8;
/// The bytes of one 32-bit word of every lane, which PTX calls a core matrix.
inline constexpr int core_bytes = 4 * warp_size;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define CUPORT_ON_HOPPER(...) asm volatile(__VA_ARGS__)
#elif CUPORT_DEVICE_PASS
#define CUPORT_ON_HOPPER(...) __trap()
#else
#define CUPORT_ON_HOPPER(...) static_cast<void>(0)
#endif

template <class Word>
__device__ __forceinline__ void stage_for_warpgroup(Word* part, int lane, const Word& own) {
  unsigned words[sizeof own / 4];
  memcpy(words, &own, sizeof own);
  CUPORT_UNROLL
  for (int i = 0; i < int{sizeof own / 4}; ++i)
    reinterpret_cast<unsigned*>(part)[i * warp_size + lane] = words[i];
}

/// Comes between a thread's staging and the block's barrier.
__device__ __forceinline__ void show_weights_to_warpgroups() {
  CUPORT_ON_HOPPER("fence.proxy.async.shared::cta;" :: : "memory");
}

// clang-format off
#define CUPORT_TILE(t) "+f"(to(t).at[0]), "+f"(to(t).at[1]), "+f"(to(t).at[2]), "+f"(to(t).at[3])
#define CUPORT_FACTORS "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "l"(weights)
#define CUPORT_MULTIPLY_ADD(depth_and_types, last_operands)                                      \
  if constexpr (Tiles == 1) {                                                                    \
    CUPORT_ON_HOPPER("wgmma.mma_async.sync.aligned.m64n8" depth_and_types                        \
                     " {%0,%1,%2,%3}, {%4,%5,%6,%7}, %8, " last_operands ";"                     \
                     : CUPORT_TILE(0) : CUPORT_FACTORS);                                         \
  } else {                                                                                       \
    CUPORT_ON_HOPPER("wgmma.mma_async.sync.aligned.m64n64" depth_and_types                       \
                     " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,"  \
                     "%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, {%32,%33,%34,%35}, %36, " \
                     last_operands ";"                                                           \
                     : CUPORT_TILE(0), CUPORT_TILE(1), CUPORT_TILE(2), CUPORT_TILE(3),           \
                       CUPORT_TILE(4), CUPORT_TILE(5), CUPORT_TILE(6), CUPORT_TILE(7)            \
                     : CUPORT_FACTORS);                                                          \
  }
// clang-format on

/// The sums of one strip, in one tile or in a multiple of eight.
template <class Product, int Tiles>
class warpgroup_product {
 public:
  using running = typename Product::running;
  using operand = typename Product::operand;

  __device__ explicit warpgroup_product(running (&sums)[Tiles][1]) : sums_(sums) {}

  /// Adds the products of `Count` groups, whose operands group(g) gives, and waits for them.
  template <int Count, class Group>
  __device__ __forceinline__ void add(const Group& group, const void* fragments) const {
    decltype(Product::prepare(operand{})) factors[Count];
    CUPORT_UNROLL
    for (int g = 0; g < Count; ++g) factors[g] = Product::prepare(group(g));
    if constexpr (Product::kind != product::half) pin(factors);
    pin(sums_);
    const std::uint64_t first =
        descriptor_of(static_cast<unsigned>(__cvta_generic_to_shared(fragments)));
    CUPORT_ON_HOPPER("wgmma.fence.sync.aligned;" : : : "memory");
    CUPORT_UNROLL
    for (int t = 0; t < Count * Tiles; t += Tiles == 1 ? 1 : warpgroup_tiles)
      add_tiles(t % Tiles, factors[t / Tiles], first + t * bytes / 16);
    CUPORT_ON_HOPPER("wgmma.commit_group.sync.aligned;");
    CUPORT_ON_HOPPER("wgmma.wait_group.sync.aligned 0;" : : : "memory");
    pin(sums_);
  }

 private:
  using T = typename Product::element;
  static constexpr int bytes = fragment_bytes(Product::kind);

  /// The address, the step to the next inputs and the step to the next tile, in units of 16 bytes.
  __device__ __forceinline__ static std::uint64_t descriptor_of(unsigned address) {
    return std::uint64_t{bytes / 16} << 32 | (core_bytes / 16 << 16 | address % (1U << 18) / 16);
  }

  /// Keeps the compiler from moving work on these registers in among the instructions.
  template <class Registers>
  __device__ __forceinline__ static void pin([[maybe_unused]] Registers& all) {
    CUPORT_UNROLL
    for (int i = 0; i < int{sizeof all / 4}; ++i)
      CUPORT_ON_HOPPER("" : "+f"(reinterpret_cast<float*>(&all)[i]));
  }

  template <class Factor>
  __device__ __forceinline__ void add_tiles(int first, const Factor& x,
                                            std::uint64_t weights) const {
    const auto sums = [&](int t) -> tile_sums& { return sums_[first + t][0].sums; };
    if constexpr (Product::kind == product::half) {
      issue(sums, {x.rows[0].x, x.rows[1].x, x.rows[0].y, x.rows[1].y}, weights);
    } else if constexpr (Product::kind == product::tf32) {
      issue_twice(sums, x, weights);
    } else {
      const auto rest = [&](int t) -> tile_sums& { return sums_[first + t][0].corrections; };
      issue_twice(rest, x.high, weights + bytes / 2 / 16);
      issue_twice(sums, x.high, weights);
      issue_twice(rest, x.low, weights);
    }
  }

  /// An instruction takes eight floats of each row.
  template <class Sums>
  __device__ __forceinline__ static void issue_twice(const Sums& to, const group_values& x,
                                                     std::uint64_t weights) {
    CUPORT_UNROLL
    for (int i = 0; i < 4; i += 2) {
      issue(to,
            {__float_as_uint(x.at[0][i]), __float_as_uint(x.at[1][i]),
             __float_as_uint(x.at[0][i + 1]), __float_as_uint(x.at[1][i + 1])},
            weights + i * core_bytes / 16);
    }
  }

  template <class Sums>
  __device__ __forceinline__ static void issue([[maybe_unused]] const Sums& to,
                                               [[maybe_unused]] const uint4& x,
                                               [[maybe_unused]] std::uint64_t weights) {
    // NOLINTBEGIN(bugprone-branch-clone): they differ only in code for sm_90a.
    if constexpr (std::is_same_v<T, float16>) {
      CUPORT_MULTIPLY_ADD("k16.f32.f16.f16", "1, 1, 1, 0")
    } else if constexpr (std::is_same_v<T, bfloat16>) {
      CUPORT_MULTIPLY_ADD("k16.f32.bf16.bf16", "1, 1, 1, 0")
    } else {
      CUPORT_MULTIPLY_ADD("k8.f32.tf32.tf32", "1, 1, 1")
    }
    // NOLINTEND(bugprone-branch-clone)
  }

  running (&sums_)[Tiles][1];
};

#undef CUPORT_MULTIPLY_ADD
#undef CUPORT_FACTORS
#undef CUPORT_TILE
#undef CUPORT_ON_HOPPER

}  // namespace cuport::detail::forward
