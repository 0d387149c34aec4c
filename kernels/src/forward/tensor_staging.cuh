// What the tensor cores' kernel is given, and how it lays the parameters out in shared memory.
#pragma once

#include <cstdint>

#include "forward/tensor_warpgroup.cuh"

namespace cuport::detail::forward {

template <class T>
struct tensor_job {
  int rows;
  int rows_at_once;  ///< Those of a network that all its blocks take in one round.
  matrices<const T> input;
  matrices<T> output;
  /// Whether four floats or two 16-bit values can be read at once, and two of either written.
  bool reads_whole, writes_pairs;
  bool input_is_dense;
  int depth;
  int fragments;
  struct {
    layer_arrays<T> arrays;
    tensor_layer chip;
  } layers[most_fused_layers];
};

/// A lane's place in its block, and in a group of values.
struct tensor_lane {
  __device__ static int lane() { return static_cast<int>(threadIdx.x % warp_size); }
  __device__ static int row() { return lane() / 4; }
  __device__ static int quarter() { return lane() % 4; }
  __device__ static int warps() { return static_cast<int>(blockDim.x / warp_size); }
  __device__ static std::int64_t network() { return blockIdx.x; }

  /// The shuffle shows the compiler that all lanes agree, so that branches need not guard against
  /// their parting.
  const int warp = __shfl_sync(whole_warp, static_cast<int>(threadIdx.x / warp_size), 0);
};

/// Compiles `body` once more for a stride of 1, whose addresses need no arithmetic.
template <class Body>
__device__ __forceinline__ void with_stride(std::int64_t stride, const Body& body) {
  if (stride == 1) return body(1);
  body(stride);
}

/// Copies a block's network into shared memory. A barrier must follow.
template <class Product, int Groups, int Team>
class tensor_stager : tensor_lane {
 public:
  using T = typename Product::element;
  using word = typename Product::word;
  static constexpr int fragment_words = fragment_bytes(Product::kind) / sizeof(word);

  __device__ tensor_stager(const tensor_job<T>& work, word* fragments, float* biases)
      : work_(work), fragments_(fragments), biases_(biases) {}

  /// The warps take turns across the layers, so that a large block waits for memory only once.
  __device__ __forceinline__ void run() const {
    int first = warp * batch;
#pragma unroll 1
    for (int l = 0; l < work_.depth; ++l) {
      const int fragments = work_.layers[l].chip.fragments;
#pragma unroll 1
      for (; first < fragments; first += batch * warps()) {
        if (l + 1 == work_.depth) {
          stage_batch<true>(l, first);
        } else {
          stage_batch<false>(l, first);
        }
      }
      first -= (fragments + batch - 1) & -batch;
    }
    if constexpr (Team > 1) show_weights_to_warpgroups();
  }

 private:
  using loaded = decltype(load_alone(static_cast<const T*>(nullptr)));
  static constexpr int batch = staging_batch(Groups);

  struct position {
    int tile, group;
  };

  template <bool IsLast>
  __device__ __forceinline__ static position position_of(unsigned fragment) {
    if constexpr (IsLast)
      return {static_cast<int>(fragment / Groups), static_cast<int>(fragment % Groups)};
    else
      return {static_cast<int>(fragment % (2 * Groups)), static_cast<int>(fragment / (2 * Groups))};
  }

  /// In a hidden layer two tiles take turns, so that a lane's four outputs are neighbours.
  template <bool IsLast>
  __device__ __forceinline__ static int output_of(int tile, int row) {
    return IsLast ? tile * tile_width + row
                  : tile / 2 * group_width + tile % 2 * 2 + row / 2 * 4 + row % 2;
  }

  /// `first` is a multiple of the batch, so the batch's positions are those of the first batch
  /// moved by a fixed amount.
  template <bool IsLast>
  __device__ __forceinline__ void stage_batch(int l, int first) const {
    const layer_arrays<T>& layer = work_.layers[l].arrays;
    const tensor_layer& chip = work_.layers[l].chip;
    const position start = position_of<IsLast>(first);
    const int output = output_of<IsLast>(start.tile, row());
    const int input = start.group * group_width + 4 * quarter();
    loaded weights[batch][4] = {};
    with_stride(layer.weights.column_stride, [&](auto stride) {
      const T* const corner = layer.weights.row(network(), output) + input * stride;
      CUPORT_UNROLL
      for (int b = 0; b < batch; ++b) {
        const position within = position_of<IsLast>(b);
        const int down = output_of<IsLast>(within.tile, 0);
        const int across = within.group * group_width;
        const int count = output + down < layer.outputs ? layer.inputs - input - across : 0;
        const T* const from = corner + down * layer.weights.row_stride + across * stride;
        CUPORT_UNROLL
        for (int i = 0; i < 4; ++i) {
          if (i < count) weights[b][i] = load_alone(from + i * stride);
        }
      }
    });
    // Each of a row's four lanes takes the bias of one fragment, if that is the first of its tile.
    const position own = position_of<IsLast>(quarter());
    const int own_output = output + output_of<IsLast>(own.tile, 0);
    const bool has_bias =
        quarter() < batch && start.group + own.group == 0 && first + quarter() < chip.fragments;
    const T bias =
        has_bias && own_output < layer.outputs ? layer.bias_of(network(), own_output) : T{};

    word* const to = fragments_ + (chip.first_fragment + first) * fragment_words;
    CUPORT_UNROLL
    for (int b = 0; b < batch; ++b) {
      if (IsLast && first + b >= chip.fragments) break;
      CUPORT_UNROLL
      for (int part = 0; part < fragment_words / warp_size; ++part) {
        word* const words = to + b * fragment_words + part * warp_size;
        if constexpr (Team > 1) {
          stage_for_warpgroup(words, lane(), Product::stored(weights[b], part));
        } else {
          words[lane()] = Product::stored(weights[b], part);
        }
      }
    }
    if (!has_bias) return;
    float* const twice = biases_ + chip.first_bias + (start.tile + own.tile) * tile_biases +
                         row() / 2 * 4 + row() % 2;
    twice[0] = twice[2] = widen(bias);
  }

  const tensor_job<T>& work_;
  word* fragments_;
  float* biases_;
};

}  // namespace cuport::detail::forward
