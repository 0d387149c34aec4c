// How a call is laid over the GPU. A warp takes one network and a tile of its samples; the lanes
// that the samples leave free share out the nodes of each level.
#pragma once

#include <cuport/detail/gpu_sizes.hpp>
#include <cuport/detail/neat_packed.hpp>
#include <cuport/detail/rounding.hpp>

#include <algorithm>
#include <cstdint>

namespace cuport::detail::neat {

inline constexpr int most_warps_per_block = 4;

struct gpu_plan {
  int tile;  ///< Samples, a power of two up to warp_size.
  std::int64_t tiles_per_network;
  int room;        ///< Values that each warp has in shared memory.
  int spill_room;  ///< The same in global memory, if one sample of some network exceeds `room`.
  int warps_per_block;
  unsigned blocks;
};

inline gpu_plan plan_activation(const packed_population& networks, std::int64_t batch,
                                int value_bytes, int multiprocessors) {
  // More warps hide more latency than wider tiles save, so a warp gets no more than this unless a
  // single sample needs it.
  constexpr int warp_bytes = 8 * 1024;
  constexpr std::int64_t most_blocks = 1 << 20;
  constexpr int spilling_blocks_per_multiprocessor = 4;  // Bounds the memory borrowed.

  gpu_plan plan{};
  plan.tile = 1;
  while (plan.tile < warp_size && plan.tile < batch) plan.tile *= 2;
  plan.tiles_per_network = divide_up(batch, plan.tile);

  // The room follows the typical network. Larger ones take their tile a few samples at a time.
  const int largest = networks.inputs + networks.largest_node_count;
  const int typical = networks.inputs + static_cast<int>(networks.total_nodes / networks.size);
  const int wanted = std::min(std::min(largest, 2 * typical) * plan.tile, warp_bytes / value_bytes);
  plan.room = std::min(std::max(wanted, largest), shared_bytes_unasked / value_bytes);
  plan.spill_room = largest > plan.room ? largest : 0;

  plan.warps_per_block =
      std::min(most_warps_per_block, shared_bytes_unasked / (plan.room * value_bytes));
  const std::int64_t warps = networks.size * plan.tiles_per_network;
  const std::int64_t limit =
      plan.spill_room > 0 ? std::int64_t{multiprocessors} * spilling_blocks_per_multiprocessor
                          : most_blocks;
  plan.blocks = static_cast<unsigned>(std::min(divide_up(warps, plan.warps_per_block), limit));
  return plan;
}

}  // namespace cuport::detail::neat
