// The population's kernels. gpu_plan.hpp says how the work is shared out.
#include <cuport/detail/neat_formulas.hpp>
#include <cuport/detail/runtime/gpu.hpp>
#include <cuport/detail/runtime/launch.hpp>

#include <cuda_runtime.h>

#include <algorithm>

#include "gpu_loan.hpp"
#include "gpu_plan.hpp"
#include "job.hpp"

namespace cuport::detail::neat {
namespace {

/// One lane's part in a network: the lanes that have the same sample form a team.
template <class T>
struct team_member {
  std::int64_t network;
  std::int64_t sample;
  bool has_sample;  ///< If not, the lane only keeps in step.
  int rank;
  int team_size;
  T* values;  ///< The sample's slot s is at values[s * stride].
  int stride;
};

template <class T>
__device__ void load_values(const job<T>& work, const graph<T>& net, const team_member<T>& me) {
  const int count = net.recurrent ? net.slots() : net.inputs;
  CUPORT_DETAIL_KEEP_LOOP
  for (int i = me.rank; me.has_sample && i < count; i += me.team_size) {
    me.values[i * me.stride] = i < net.inputs
                                   ? work.x(me.network, me.sample, i)
                                   : work.state(net.first_state + i - net.inputs, me.sample);
  }
  __syncwarp();
}

/// A recurrent network is one level, whose results go straight to the state.
template <class Math, class T>
__device__ void evaluate_levels(const job<T>& work, const graph<T>& net, const team_member<T>& me) {
  T* const results =
      net.recurrent ? &work.state(net.first_state, me.sample) : me.values + net.inputs * me.stride;
  const std::int64_t result_stride = net.recurrent ? work.state.row_stride : me.stride;
  for (int level = 0; level < net.node_count;) {
    const int level_end = net.nodes[level].level_end;
    for (int i = level + me.rank; me.has_sample && i < level_end; i += me.team_size) {
      const packed_node<T> node = net.nodes[i];
      const int first = i == 0 ? 0 : net.nodes[i - 1].connections_end;
      Math::store(results + i * result_stride,
                  formulas<Math>::evaluate(net, node, first, me.values, me.stride));
    }
    level = level_end;
    __syncwarp();
  }
}

template <class T>
__device__ void store_outputs(const job<T>& work, const graph<T>& net, const team_member<T>& me) {
  CUPORT_DETAIL_KEEP_LOOP
  for (int i = me.rank; me.has_sample && i < net.outputs; i += me.team_size) {
    const int from = net.output_slots[i];
    work.y(me.network, me.sample, i) =
        net.recurrent ? work.state(net.first_state + from - net.inputs, me.sample)
                      : me.values[from * me.stride];
  }
  __syncwarp();
}

template <class Math, class T>
__global__ void __launch_bounds__(most_warps_per_block* warp_size)
    activate_kernel(const job<T> work, const gpu_plan plan, T* spill) {
  extern __shared__ double shared_values[];
  const int lane = static_cast<int>(threadIdx.x) % warp_size;
  const int warp_in_block = static_cast<int>(threadIdx.x) / warp_size;
  const std::int64_t warp = std::int64_t{blockIdx.x} * plan.warps_per_block + warp_in_block;
  const std::int64_t warps = std::int64_t{gridDim.x} * plan.warps_per_block;
  const std::int64_t tiles = work.networks.size * plan.tiles_per_network;

  for (std::int64_t tile = warp; tile < tiles; tile += warps) {
    const std::int64_t network = tile / plan.tiles_per_network;
    const graph<T> net = work.networks.template network<T>(network);
    int width = plan.tile;
    while (width > 1 && width * net.slots() > plan.room) width /= 2;
    T* const room = net.slots() <= plan.room
                        ? reinterpret_cast<T*>(shared_values) + warp_in_block * plan.room
                        : spill + warp * plan.spill_room;

    const int column = lane % width;
    const std::int64_t begin = (tile - network * plan.tiles_per_network) * plan.tile;
    for (std::int64_t first = begin; first < begin + plan.tile && first < work.batch;
         first += width) {
      const std::int64_t sample = first + column;
      const team_member<T> me{
          network,       sample, work.runs(network, sample), lane / width, warp_size / width,
          room + column, width};
      if (work.active.data != nullptr && __ballot_sync(whole_warp, me.has_sample) == 0) continue;
      load_values(work, net, me);
      evaluate_levels<Math>(work, net, me);
      store_outputs(work, net, me);
    }
  }
}

template <class T>
__global__ void reset_kernel(const reset_job<T> work) {
  const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t episode = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
       episode < work.networks.size * work.batch; episode += threads) {
    work.reset(episode / work.batch, episode % work.batch);
  }
}

}  // namespace

template <class T>
void activate_on_gpu(const place& where, const job<T>& work, bool reproducible) {
  const device_guard guard(where.device());
  gpu_plan plan = plan_activation(work.networks, work.batch, sizeof(T),
                                  limits_of(where.device()).multiprocessors);
  const std::size_t block_values_bytes = sizeof(T) * static_cast<std::size_t>(plan.warps_per_block);
  const stream_loan loan(block_values_bytes * plan.blocks * plan.spill_room, where);

  const auto kernel =
      reproducible ? activate_kernel<reproducible_math<T>, T> : activate_kernel<fast_math<T>, T>;
  job<T> copy = work;
  void* spill = loan.data();
  void* arguments[] = {&copy, &plan, static_cast<void*>(&spill)};
  CUPORT_DETAIL_CHECK(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(plan.blocks),
                                       dim3(plan.warps_per_block * warp_size), arguments,
                                       block_values_bytes * plan.room, where.stream()));
}

template <class T>
void reset_on_gpu(const place& where, const reset_job<T>& work) {
  constexpr int block = 128;
  constexpr std::int64_t most_blocks = 1 << 16;
  const device_guard guard(where.device());
  const std::int64_t blocks = divide_up(work.networks.size * work.batch, block);
  launch(reset_kernel<T>, static_cast<unsigned>(std::min(blocks, most_blocks)), block,
         where.stream(), work);
}

template void activate_on_gpu<float>(const place&, const job<float>&, bool);
template void activate_on_gpu<double>(const place&, const job<double>&, bool);
template void reset_on_gpu<float>(const place&, const reset_job<float>&);
template void reset_on_gpu<double>(const place&, const reset_job<double>&);

}  // namespace cuport::detail::neat
