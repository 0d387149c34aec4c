// Small layers in one kernel, on tensor cores. tensor_plan.hpp says how the work is cut.
#pragma once

#include <cstdint>
#include <cstring>

#include "forward/gpu_launch.hpp"
#include "forward/gpu_overlap.cuh"
#include "forward/tensor_activations.cuh"
#include "forward/tensor_rows.cuh"
#include "gpu_shared_memory.cuh"

namespace cuport::detail::forward {

/// One lane's part. Team is the number of warps that multiply together.
template <class Product, int Groups, int Team>
class tensor_worker : tensor_lane {
 public:
  using T = typename Product::element;

  __device__ tensor_worker(const tensor_job<T>& work, unsigned char* shared)
      : work_(work), rows_(work) {
    rows_.prefetch(0);
    auto* const fragments = reinterpret_cast<word*>(shared);
    auto* const biases = reinterpret_cast<float*>(fragments + work.fragments * fragment_words);
    tensor_stager<Product, Groups, Team>(work, fragments, biases).run();
    next_ = rows_.load(0);
    first_layer_ = {fragments, reinterpret_cast<const float4*>(biases) + quarter()};
    const layer_arrays<T>& own = work.layers[lane() % most_fused_layers].arrays;
    if (lane() < work.depth) description_ = own.outputs << 8 | static_cast<int>(own.function);
    __syncthreads();
  }

  __device__ __forceinline__ void run() {
#pragma unroll 1
    while (rows_.has_turn()) {
      rows_.prefetch(1);
      cursor at = first_layer_;
      group values[Groups];
      if (Team == 1 && work_.depth == 1) {
        values[0] = to_operands(next_);
        CUPORT_UNROLL
        for (int g = 1; g < Groups; ++g) values[g] = to_operands(rows_.load(g));
        finish(values, work_.layers[0].arrays.inputs, at);
      } else {
        const int width = run_hidden_layers(values, at);
        finish(values, width, at);
      }
    }
  }

 private:
  using word = typename Product::word;
  using running = typename Product::running;
  static constexpr bool is_half = Product::kind == product::half;
  static constexpr int strips = strips_of(Product::kind, Groups, Team);
  static constexpr int span = span_of(Groups);
  static constexpr int tiles = 2 * Groups;
  static constexpr int fragment_words = tensor_stager<Product, Groups, Team>::fragment_words;
  using raw_group = typename tensor_rows<T, strips, Team>::raw_group;

  struct group {
    typename Product::operand of_strip[strips];
  };

  /// The next fragment, and the lane's part of the next tile's biases.
  struct cursor {
    const word* fragments;
    const float4* biases;
  };

  struct layer_facts {
    int outputs;
    activation function;
  };

  /// Lane l keeps layer l's. The compiler would put a read of the kernel's arguments just before
  /// the branch that needs it, and the warp would wait there.
  __device__ __forceinline__ layer_facts facts_of(int l) const {
    const int description = __shfl_sync(whole_warp, description_, l);
    return {description >> 8, static_cast<activation>(description & 0xFF)};
  }

  /// Returns the last one's width.
  __device__ __forceinline__ int run_hidden_layers(group (&values)[Groups], cursor& at) {
    running sums[tiles][strips];
    layer_facts layer = facts_of(0);
    multiply_input(sums, at);
#pragma unroll 1
    for (int l = 1;; ++l) {
      activate(layer, sums, values);
      const int width = layer.outputs;
      if (l + 1 == work_.depth) return width;
      layer = facts_of(l);
      start(sums, at);
      multiply(sums, values, width, at.fragments);
      constexpr int span_width = span * group_width;
      at.fragments +=
          (width + span_width - 1) / unsigned{span_width} * span * tiles * fragment_words;
    }
  }

  __device__ __forceinline__ static group to_operands(const raw_group& read) {
    group result;
    if constexpr (is_half) {
      memcpy(&result, &read, sizeof read);
    } else {
      CUPORT_UNROLL
      for (int s = 0; s < strips; ++s) {
        group_values x;
        memcpy(&x, read.rows + 2 * s, sizeof x);
        // Adding 0 makes a signalling NaN quiet, which its high part would else not show.
        CUPORT_UNROLL
        for (int i = 0; i < 8; ++i) x.at[i / 4][i % 4] += 0.0F;
        result.of_strip[s] = Product::keep(x);
      }
    }
    return result;
  }

  template <int Tiles>
  __device__ __forceinline__ static void start(running (&sums)[Tiles][strips], cursor& at) {
    CUPORT_UNROLL
    for (int t = 0; t < Tiles; ++t, at.biases += tile_biases / 4) {
      const float4 bias = *at.biases;
      CUPORT_UNROLL
      for (int s = 0; s < strips; ++s) sums[t][s] = {{{bias.x, bias.y, bias.z, bias.w}}};
    }
  }

  template <int Count, int Tiles>
  __device__ __forceinline__ static void add_groups(running (&sums)[Tiles][strips], const group* x,
                                                    const word* fragments) {
    if constexpr (Team > 1) {
      warpgroup_product<Product, Tiles>(sums).template add<Count>(
          [x](int g) { return x[g].of_strip[0]; }, fragments);
    } else {
      CUPORT_UNROLL
      for (int i = 0; i < Count * Tiles; ++i) {
        const auto weights = Product::read(fragments + i * fragment_words + lane());
        CUPORT_UNROLL
        for (int s = 0; s < strips; ++s)
          Product::add(sums[i % Tiles][s], Product::prepare(x[i / Tiles].of_strip[s]), weights);
      }
    }
  }

  template <int Tiles>
  __device__ __forceinline__ static void multiply(running (&sums)[Tiles][strips],
                                                  const group (&values)[Groups], int width,
                                                  const word* fragments) {
    // A warpgroup waits after each batch, so it takes a whole layer where the registers allow that.
    if constexpr (Team > 1 &&
                  (Groups == most_groups ? Product::kind != product::split : Tiles == 1)) {
      if (width > (Groups - span) * group_width) return add_groups<Groups>(sums, values, fragments);
    }
    // The widest split kernel has no registers for the low parts of two groups.
    constexpr int count = Product::kind == product::split && Tiles == 2 * most_groups ? 1 : span;
    CUPORT_UNROLL
    for (int g = 0; g < Groups; g += count) {
      if (g > 0 && g % span == 0 && g * group_width >= width) break;
      add_groups<count>(sums, values + g, fragments + g * Tiles * fragment_words);
    }
  }

  /// Each group is loaded while the one before it is multiplied.
  __device__ __forceinline__ void multiply_input(running (&sums)[tiles][strips], cursor& at) {
    int g = 0;
    const auto add_next = [&] {
      const group x = to_operands(next_);
      const bool has_more = ++g * group_width < work_.layers[0].arrays.inputs;
      if (has_more) next_ = rows_.load(g);
      add_groups<1>(sums, &x, at.fragments);
      at.fragments += tiles * fragment_words;
      return has_more;
    };
    start(sums, at);
    if (!add_next()) return;
#pragma unroll 1
    while (add_next()) {
    }
  }

  __device__ __forceinline__ static void activate(const layer_facts& layer,
                                                  const running (&sums)[tiles][strips],
                                                  group (&values)[Groups]) {
    constexpr int count = span * strips * 8;
    CUPORT_UNROLL
    for (int first = 0; first < Groups; first += span) {
      // They go by group, strip, row and column, as the next layer takes them.
      float results[count];
      CUPORT_UNROLL
      for (int i = 0; i < count; ++i) {
        const int tile = 2 * (first + i / 8 / strips) + i % 4 / 2;
        results[i] = sums[tile][i / 8 % strips].total(i % 8 / 4 * 2 + i % 2);
      }
      const bool is_used = first == 0 || first * group_width < layer.outputs;
      activate_each<is_half ? accuracy::rough : accuracy::shorter>(
          is_used ? layer.function : activation::identity, results);
      // The padding's weights are 0, but that makes a NaN of an infinite input.
      if (is_used && (first + span) * group_width > layer.outputs) {
        CUPORT_UNROLL
        for (int i = 0; i < count; ++i) {
          if ((first + i / 8 / strips) * group_width + i % 4 >= layer.outputs - 4 * quarter())
            results[i] = 0;
        }
      }
      CUPORT_UNROLL
      for (int part = 0; part < span * strips; ++part) {
        group_values x;
        memcpy(&x, results + 8 * part, sizeof x);
        values[first + part / strips].of_strip[part % strips] = Product::keep(x);
      }
    }
  }

  /// The last layer, a tile at a time, while the next turn's first group is loaded.
  __device__ __forceinline__ void finish(const group (&values)[Groups], int width, cursor at) {
    const layer_facts layer = facts_of(work_.depth - 1);
    rows_.advance_input();
    next_ = rows_.load(0);
    int column = 0;
#pragma unroll 1
    do {
      running sums[1][strips];
      start(sums, at);
      multiply(sums, values, width, at.fragments);
      at.fragments += Groups * fragment_words;
      float results[4 * strips];
      CUPORT_UNROLL
      for (int i = 0; i < 4 * strips; ++i) results[i] = sums[0][i / 4].total(i % 4);
      activate_each<is_half ? accuracy::shorter : accuracy::full>(layer.function, results);
      rows_.store(results, column, layer.outputs);
      column += tile_width;
    } while (column < layer.outputs);
    rows_.advance_output();
  }

  const tensor_job<T>& work_;
  tensor_rows<T, strips, Team> rows_;
  raw_group next_;
  cursor first_layer_;
  int description_ = 0;
};

template <class Product, int Groups, int Team>
__global__ void __launch_bounds__(resident_threads(Product::kind, Groups, Team), 1) tensor_layers(
    [[maybe_unused]] const __grid_constant__ tensor_job<typename Product::element> work) {
#if !CUPORT_DEVICE_PASS || CUPORT_DEVICE_PASS >= 800
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  wait_for_earlier_kernels();
  tensor_worker<Product, Groups, Team>(work, shared_bytes).run();
#endif
}

template <class T>
bool moves_at_once(int count, const matrices<T>& array, int width) {
  return array.column_stride == 1 && width % count == 0 && array.row_stride % count == 0 &&
         array.network_stride % count == 0 &&
         reinterpret_cast<std::uintptr_t>(array.data) % (count * sizeof(T)) == 0;
}

template <class Product, int Team>
auto kernel_for(int groups) {
  if constexpr (Team == 1) {
    if (groups == 1) return tensor_layers<Product, 1, Team>;
    if (groups == 2) return tensor_layers<Product, 2, Team>;
  }
  return groups == 4 ? tensor_layers<Product, 4, Team> : tensor_layers<Product, most_groups, Team>;
}

template <class Product, int Team = 1, class T>
void launch_product(const place& where, const job<T>& work, const tensor_plan& plan) {
  tensor_job<T> packed{
      static_cast<int>(work.rows),
      plan.blocks_per_network * plan.threads / warp_size *
          strips_of(plan.kind, plan.groups, plan.team) * strip_rows,
      work.input,
      work.output,
      moves_at_once(sizeof(T) == 2 ? 2 : 4, work.input, work.layers[0].inputs),
      moves_at_once(2, work.output, work.layers[work.depth - 1].outputs),
      work.input.column_stride == 1 && work.input.row_stride == work.layers[0].inputs,
      work.depth,
      plan.fragments,
      {}};
  for (int l = 0; l < work.depth; ++l) packed.layers[l] = {work.layers[l], plan.layers[l]};
  const auto kernel = kernel_for<Product, Team>(plan.groups);
  allow_shared_bytes(kernel, plan.shared_bytes, limits_of(where.device()).shared_bytes_per_block);
  launch_overlapped(
      kernel,
      dim3(static_cast<unsigned>(work.networks), static_cast<unsigned>(plan.blocks_per_network)),
      static_cast<unsigned>(plan.threads), static_cast<std::size_t>(plan.shared_bytes),
      where.stream(), packed);
}

}  // namespace cuport::detail::forward
