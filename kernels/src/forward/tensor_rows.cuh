// How a warp of the tensor cores' kernel walks through its rows of the input and the output.
#pragma once

#include <cstring>
#include <type_traits>

#include "forward/tensor_staging.cuh"

namespace cuport::detail::forward {

/// A turn is the Strips strips that a warp takes at once. The Team warps that multiply together
/// take neighbouring turns, and the next team's go to another block, so that the last round is
/// spread over all of them. The input runs one turn ahead of the output.
template <class T, int Strips, int Team>
class tensor_rows : tensor_lane {
 public:
  /// A lane's four columns of a group, in each of its rows.
  struct raw_group {
    std::conditional_t<sizeof(T) == 2, uint2, float4> rows[2 * Strips];
  };

  __device__ explicit tensor_rows(const tensor_job<T>& work) : work_(work) {
    const int team = warp / Team * static_cast<int>(gridDim.y) + static_cast<int>(blockIdx.y);
    const int first = (team * Team + warp % Team) * turn_rows;
    left_ = work.rows - first;
    from_ = work.input.row(network(), first + row()) + 4 * quarter() * work.input.column_stride;
    to_ = work.output.row(network(), first + row()) + 2 * quarter() * work.output.column_stride;
  }

  /// Whether any warp of the team has rows.
  __device__ __forceinline__ bool has_turn() const { return left_ + warp % Team * turn_rows > 0; }

  __device__ __forceinline__ void advance_input() {
    left_ -= step();
    from_ += step() * work_.input.row_stride;
  }
  __device__ __forceinline__ void advance_output() { to_ += step() * work_.output.row_stride; }

  /// Asks L2 for the whole of a turn.
  __device__ __forceinline__ void prefetch([[maybe_unused]] int turns_ahead) const {
#if CUPORT_DEVICE_PASS
    constexpr int piece = 64 / sizeof(T);
    if (left_ < turns_ahead * step() + turn_rows || !work_.input_is_dense) return;
    const T* const next = from_ + ((turns_ahead * step() - row()) * inputs() - 4 * quarter());
#pragma unroll 1
    for (int i = lane() * piece; i < turn_rows * inputs(); i += warp_size * piece)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(next + i));
#endif
  }

  /// What lies past the input's rows or columns is 0.
  __device__ __forceinline__ raw_group load(int group) const {
    const matrices<const T>& input = work_.input;
    const int count = inputs() - 4 * quarter() - group * group_width;
    const int rows = count > 0 ? left_ - row() : 0;
    raw_group read = {};
    if (work_.reads_whole) {
      const T* from = from_ + group * group_width;
      CUPORT_UNROLL
      for (int r = 0; r < 2 * Strips; ++r, from += row_step * input.row_stride) {
        if constexpr (sizeof(T) == 2) {
          // The instructions want the two words in registers apart. After one load of both, the
          // warp would wait at once, to move them.
          const auto* const words = reinterpret_cast<const unsigned*>(from);
          if (r * row_step < rows) read.rows[r].x = words[0];
          if (r * row_step < rows && count > 2) read.rows[r].y = words[1];
        } else if (r * row_step < rows) {
          read.rows[r] = *reinterpret_cast<const float4*>(from);
        }
      }
      return read;
    }
    decltype(load_alone(from_)) each[2 * Strips][4] = {};
    with_stride(input.column_stride, [&](auto stride) {
      const T* from = from_ + group * group_width * stride;
      CUPORT_UNROLL
      for (int r = 0; r < 2 * Strips; ++r, from += row_step * input.row_stride) {
        CUPORT_UNROLL
        for (int i = 0; i < 4; ++i) {
          if (r * row_step < rows && i < count) each[r][i] = load_alone(from + i * stride);
        }
      }
    });
    CUPORT_UNROLL
    for (int r = 0; r < 2 * Strips; ++r) read.rows[r] = word_of(each[r]);
    return read;
  }

  /// Takes the lane's two columns of a tile, in each of its rows.
  __device__ __forceinline__ void store(const float (&results)[4 * Strips], int first_column,
                                        int outputs) const {
    const matrices<T>& output = work_.output;
    const int count = outputs - first_column - 2 * quarter();
    const int rows = count > 0 ? left_ + step() - row() : 0;
    T* to = to_ + first_column * output.column_stride;
    CUPORT_UNROLL
    for (int r = 0; r < 2 * Strips; ++r, to += row_step * output.row_stride) {
      T pair[2];
      narrow(results[2 * r], pair[0]);
      narrow(results[2 * r + 1], pair[1]);
      std::conditional_t<sizeof(T) == 2, unsigned, float2> both;
      memcpy(&both, pair, sizeof both);
      const bool is_inside = r * row_step < rows;
      if (is_inside && work_.writes_pairs) *reinterpret_cast<decltype(both)*>(to) = both;
      if (is_inside && !work_.writes_pairs) *to = pair[0];
      if (is_inside && !work_.writes_pairs && count > 1) to[output.column_stride] = pair[1];
    }
  }

 private:
  static constexpr int turn_rows = Strips * strip_rows;
  /// A lane's rows are this far apart.
  static constexpr int row_step = strip_rows / 2;

  __device__ __forceinline__ int inputs() const { return work_.layers[0].arrays.inputs; }
  __device__ __forceinline__ int step() const { return work_.rows_at_once; }

  const tensor_job<T>& work_;
  int left_;  // The rows from the input's turn on.
  const T* from_;
  T* to_;
};

}  // namespace cuport::detail::forward
