// Small layers in one kernel. A block copies one network's weights to shared memory, and takes
// tiles of rows through every layer there.
#include <cuport/detail/runtime/gpu.hpp>

#include <algorithm>

#include "forward/gpu_launch.hpp"
#include "forward/gpu_overlap.cuh"
#include "forward/gpu_tiles.cuh"
#include "gpu_shared_memory.cuh"

namespace cuport::detail::forward {
namespace {

template <class T>
struct fused_job {
  std::int64_t rows;
  matrices<const T> input;
  matrices<T> output;
  int depth;
  int tile_rows;
  int values_at[2];
  struct {
    layer_arrays<T> arrays;
    chip_layer chip;
  } layers[most_fused_layers];
};

/// One layer's operands in shared memory.
template <class T>
struct chip_operands {
  const T* weights;
  const T* bias;
  const T* values;
  T* results;
  int inputs;
  int outputs;
  activation function;
};

/// Zeros where a bias is missing, and in its padding. Needs no global memory, so it can overlap the
/// kernel before, and brings the job into the constant cache meanwhile.
template <class T>
__device__ void clear_biases(T* chip, const fused_job<T>& work) {
#pragma unroll 1
  for (int l = 0; l < work.depth; ++l) {
    const layer_arrays<T>& layer = work.layers[l].arrays;
    const int given = layer.bias != nullptr ? layer.outputs : 0;
#pragma unroll 1
    for (unsigned o = given + threadIdx.x; o < whole_packets<T>(layer.outputs); o += blockDim.x) {
      chip[work.layers[l].chip.bias_at + o] = 0;
    }
  }
}

template <class T>
__device__ void stage_parameters(T* chip, const fused_job<T>& work, std::int64_t network) {
#pragma unroll 1
  for (int l = 0; l < work.depth; ++l) {
    const layer_arrays<T>& layer = work.layers[l].arrays;
    stage(chip + work.layers[l].chip.weights_at, pitch<T>(layer.inputs),
          layer.weights.row(network, 0), layer.weights.row_stride, layer.weights.column_stride,
          layer.outputs, layer.inputs);
    if (layer.bias == nullptr) continue;
    T* to = chip + work.layers[l].chip.bias_at;
    const T* from = layer.bias + network * layer.weights.network_stride;
#pragma unroll 1
    for (unsigned o = threadIdx.x; o < layer.outputs; o += blockDim.x) {
      __pipeline_memcpy_async(to + o, from + o * layer.bias_stride, sizeof(T));
    }
  }
}

/// For few rows: a thread for each output. The last layer goes straight to `output`.
template <arithmetic Mode, class T>
__device__ void layer_by_outputs(const chip_operands<T>& layer, int rows, bool last,
                                 const matrices<T>& output) {
  const int from_pitch = pitch<T>(layer.inputs);
  const int to_pitch = pitch<T>(layer.outputs);
  for_each_cell(rows, whole_packets<T>(layer.outputs), [&](int row, int o) {
    T result = 0;
    if (o < layer.outputs) {
      T sum[1][1] = {};
      accumulate<Mode>(sum, layer.values + row * from_pitch, 0, layer.weights + o * from_pitch, 0,
                       layer.inputs);
      result = finish<Mode>(layer.function, sum[0][0], layer.bias[o]);
      if (last) output.row(0, row)[o * output.column_stride] = result;
    }
    layer.results[row * to_pitch + o] = result;
  });
}

/// The bare products, a tile of thread_rows by Columns for each thread. Rows and columns past the
/// matrix's own hold anything, and reach no result.
template <arithmetic Mode, int Columns, class T>
__device__ void multiply_by_tiles(const chip_operands<T>& layer, int tile_rows) {
  constexpr int stored = Columns < packet_size<T> ? Columns : packet_size<T>;
  const int from_pitch = pitch<T>(layer.inputs);
  const int to_pitch = pitch<T>(layer.outputs);
  // A thread's rows are `spacing` apart, so that neighbouring threads read different banks.
  const int spacing = tile_rows / thread_rows;
  const int shift = log2_above(spacing);
  const int tiles = divide_up(layer.outputs, Columns) << shift;
#pragma unroll 1
  for (auto tile = static_cast<int>(threadIdx.x); tile < tiles;
       tile += static_cast<int>(blockDim.x)) {
    const int row = tile & (spacing - 1);
    const int first = (tile >> shift) * Columns;
    T sums[thread_rows][Columns] = {};
    accumulate<Mode>(sums, layer.values + row * from_pitch, spacing * from_pitch,
                     layer.weights + first * from_pitch, from_pitch, layer.inputs);
#pragma unroll
    for (int c = 0; c < Columns; c += stored) {
      const int column = first + c;
      if (column >= layer.outputs) break;
#pragma unroll
      for (int r = 0; r < thread_rows; ++r) {
        packet<T, stored> part;
#pragma unroll
        for (int i = 0; i < stored; ++i) part.at[i] = sums[r][c + i];
        part.store(layer.results + (row + r * spacing) * to_pitch + column);
      }
    }
  }
}

/// Adds the bias to Count packets, a block apart, and applies the activation. Their work overlaps.
/// Packets are numbered down the tile's 2^shift rows first.
template <arithmetic Mode, int Count, class T>
__device__ __forceinline__ void finish_packets(activation function, const chip_operands<T>& layer,
                                               int shift, int index) {
  T* cells[Count];
  packet<T> parts[Count];
#pragma unroll
  for (int p = 0; p < Count; ++p, index += static_cast<int>(blockDim.x)) {
    const int first = (index >> shift) * packet_size<T>;
    cells[p] = layer.results + (index & ((1 << shift) - 1)) * pitch<T>(layer.outputs) + first;
    const packet<T> bias = packet<T>::load(layer.bias + first);
    parts[p] = packet<T>::load(cells[p]);
#pragma unroll
    for (int i = 0; i < packet_size<T>; ++i) {
      parts[p].at[i] = finish<Mode>(function, parts[p].at[i], bias.at[i]);
    }
  }
#pragma unroll
  for (int p = 0; p < Count; ++p) parts[p].store(cells[p]);
}

/// Turns the bare products into the next layer's inputs, padding included.
template <arithmetic Mode, class T>
__device__ __forceinline__ void finish_in_place(activation function, const chip_operands<T>& layer,
                                                int tile_rows) {
  const int to_pitch = pitch<T>(layer.outputs);
  const int shift = log2_above(tile_rows);
  const int packets = divide_up(layer.outputs, packet_size<T>) << shift;
  const auto threads = static_cast<int>(blockDim.x);
  auto index = static_cast<int>(threadIdx.x);
#pragma unroll 1
  for (; index + threads < packets; index += 2 * threads)
    finish_packets<Mode, 2>(function, layer, shift, index);
  if (index < packets) finish_packets<Mode, 1>(function, layer, shift, index);

  if (layer.outputs % packet_size<T> == 0) return;
  __syncthreads();
  for_each_cell(
      tile_rows, whole_packets<T>(layer.outputs) - layer.outputs,
      [&](int row, int extra) { layer.results[row * to_pitch + layer.outputs + extra] = 0; });
}

template <arithmetic Mode, int MostColumns, class T>
__device__ void layer_by_tiles(const chip_operands<T>& layer, int columns, int tile_rows, int rows,
                               bool last, const matrices<T>& output) {
  if (MostColumns == 8 && columns == 8) {
    multiply_by_tiles<Mode, MostColumns>(layer, tile_rows);
  } else if (columns >= 4) {
    multiply_by_tiles<Mode, 4>(layer, tile_rows);
  } else {
    multiply_by_tiles<Mode, 2>(layer, tile_rows);
  }
  __syncthreads();
  if (last) {
    const int to_pitch = pitch<T>(layer.outputs);
    for_each_cell(rows, layer.outputs, [&](int row, int o) {
      output.row(0, row)[o * output.column_stride] =
          finish<Mode>(layer.function, layer.results[row * to_pitch + o], layer.bias[o]);
    });
  } else if (Mode == arithmetic::fast && layer.function == activation::sigmoid) {
    // With the function a constant, a packet's sigmoids overlap instead of taking turns.
    finish_in_place<Mode>(activation::sigmoid, layer, tile_rows);
  } else {
    finish_in_place<Mode>(layer.function, layer, tile_rows);
  }
}

// Two blocks of the most threads leave each thread 64 registers, which small tiles fit in.
template <int MostColumns, class T>
constexpr int fewest_blocks = MostColumns * sizeof(T) <= packet_bytes ? 2 : 1;

template <arithmetic Mode, int MostColumns, class T>
__global__ void __launch_bounds__(most_fused_threads, fewest_blocks<MostColumns, T>)
    fused_layers(const fused_job<T> work) {
  extern __shared__ __align__(packet_bytes) unsigned char shared_bytes[];
  T* chip = reinterpret_cast<T*>(shared_bytes);
  const std::int64_t network = blockIdx.x;
  clear_biases(chip, work);
  wait_for_earlier_kernels();
  stage_parameters(chip, work, network);

  for (std::int64_t first = std::int64_t{blockIdx.y} * work.tile_rows; first < work.rows;
       first += std::int64_t{gridDim.y} * work.tile_rows) {
    const int rows =
        work.rows - first < work.tile_rows ? static_cast<int>(work.rows - first) : work.tile_rows;
    const int inputs = work.layers[0].arrays.inputs;
    stage(chip + work.values_at[0], pitch<T>(inputs), work.input.row(network, first),
          work.input.row_stride, work.input.column_stride, rows, inputs);
    finish_staging();

    const matrices<T> output{work.output.row(network, first), 0, work.output.row_stride,
                             work.output.column_stride};
#pragma unroll 1
    for (int l = 0; l < work.depth; ++l) {
      const layer_arrays<T>& arrays = work.layers[l].arrays;
      const chip_layer& where = work.layers[l].chip;
      const chip_operands<T> layer{chip + where.weights_at,
                                   chip + where.bias_at,
                                   chip + work.values_at[l & 1],
                                   chip + work.values_at[~l & 1],
                                   arrays.inputs,
                                   arrays.outputs,
                                   arrays.function};
      const bool last = l + 1 == work.depth;
      if constexpr (MostColumns == 1) {
        layer_by_outputs<Mode>(layer, rows, last, output);
      } else {
        layer_by_tiles<Mode, MostColumns>(layer, where.columns, work.tile_rows, rows, last, output);
      }
      __syncthreads();
    }
  }
}

template <class T>
auto kernel_for(arithmetic mode, int columns) {
  // Wider tiles take more registers, so they have a kernel of their own.
  if (mode == arithmetic::reproducible) {
    return columns == 1 ? fused_layers<arithmetic::reproducible, 1, T>
                        : fused_layers<arithmetic::reproducible, 4, T>;
  }
  if (columns == 1) return fused_layers<arithmetic::fast, 1, T>;
  return columns <= 4 ? fused_layers<arithmetic::fast, 4, T> : fused_layers<arithmetic::fast, 8, T>;
}

}  // namespace

template <class T>
void launch_fused(const place& where, const job<T>& work, const fused_plan& plan) {
  fused_job<T> packed{work.rows,  work.input,     work.output,
                      work.depth, plan.tile_rows, {plan.values_at[0], plan.values_at[1]},
                      {}};
  for (int l = 0; l < work.depth; ++l) packed.layers[l] = {work.layers[l], plan.layers[l]};

  const auto kernel = kernel_for<T>(work.mode, plan.columns);
  allow_shared_bytes(kernel, plan.shared_bytes, limits_of(where.device()).shared_bytes_per_block);
  const dim3 grid(static_cast<unsigned>(work.networks),
                  static_cast<unsigned>(plan.blocks_per_network));
  launch_overlapped(kernel, grid, static_cast<unsigned>(plan.threads),
                    static_cast<std::size_t>(plan.shared_bytes), where.stream(), packed);
}

template void launch_fused(const place&, const job<float>&, const fused_plan&);
template void launch_fused(const place&, const job<double>&, const fused_plan&);

}  // namespace cuport::detail::forward
