// A layer and a network, evaluated by a team of threads: one thread, a warp or a block.
#ifndef CUPORT_DETAIL_DENSE_TEAM_HPP
#define CUPORT_DETAIL_DENSE_TEAM_HPP

#include <cuport/config.hpp>
#include <cuport/dense/shape.hpp>
#include <cuport/detail/dense_arithmetic.hpp>
#include <cuport/detail/gpu_sizes.hpp>

#include <cstdint>

namespace cuport::detail::forward {

/// One output of a layer. `weights` is its row; `bias` may be null.
template <arithmetic Mode, class T>
CUPORT_HOST_DEVICE CUPORT_INLINE T neuron(const T* weights, const T* bias, activation function,
                                          const T* input, int inputs) {
  T sum = 0;
  for (int i = 0; i < inputs; ++i) sum = add_product<Mode>(sum, weights[i], input[i]);
  return activate<Mode>(function, bias != nullptr ? add<Mode>(sum, *bias) : sum);
}

/// Where a layer puts its results on the way to the next: the halves of `scratch`, in turn.
template <class T>
CUPORT_HOST_DEVICE T* hidden_values(const dense::shape& form, T* scratch, int layer) {
  return layer % 2 == 0 ? scratch : scratch + form.widest_hidden();
}

#if CUPORT_CUDA

__device__ inline int rank_in_block() {
  return static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}
__device__ inline int block_size() {
  return static_cast<int>(blockDim.x * blockDim.y * blockDim.z);
}

/// The sum over each run of `lanes` lanes, a power of two. The whole warp calls it.
template <class T>
__device__ T sum_over_lanes(T value, int lanes) {
  for (int step = lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(whole_warp, value, step);
  return value;
}

/// log2 of the number of neighbouring threads that share one output's sum.
template <arithmetic Mode>
__device__ int lanes_shift(int team_size, int inputs, int outputs) {
  if (Mode == arithmetic::reproducible || team_size % warp_size != 0) return 0;
  // Rows longer than this are split so that neighbours read neighbouring weights; shorter ones
  // only to give idle threads work.
  constexpr int long_row = 16;
  int shift = 0;
  while ((2 << shift) <= warp_size && (2 << shift) <= inputs &&
         ((inputs >> shift) > long_row || outputs <= team_size >> (shift + 1))) {
    ++shift;
  }
  return shift;
}

/// Thread `rank` of `team_size` does its share of a layer. It does not wait for the others.
template <arithmetic Mode, class T>
__device__ void share_of_layer(int rank, int team_size, const T* weights, const T* bias,
                               activation function, const T* input, int inputs, T* output,
                               int outputs) {
  const int shift = lanes_shift<Mode>(team_size, inputs, outputs);
  const int lanes = 1 << shift;
  const int lane = rank & (lanes - 1);
  // Every thread makes the same number of passes, since all take part in the shuffles.
  for (int first = 0; first < outputs; first += team_size >> shift) {
    const int mine = first + (rank >> shift);
    T sum = 0;
    if (mine < outputs) {
      const T* row = weights + std::int64_t{mine} * inputs;
      for (int i = lane; i < inputs; i += lanes) sum = add_product<Mode>(sum, row[i], input[i]);
    }
    sum = sum_over_lanes(sum, lanes);
    if (mine < outputs && lane == 0) {
      output[mine] = activate<Mode>(function, bias != nullptr ? add<Mode>(sum, bias[mine]) : sum);
    }
  }
}

struct warp_team {
  __device__ static int rank() { return rank_in_block() % warp_size; }
  __device__ static int size() { return warp_size; }
  __device__ static void wait() { __syncwarp(); }
};

struct block_team {
  __device__ static int rank() { return rank_in_block(); }
  __device__ static int size() { return block_size(); }
  __device__ static void wait() { __syncthreads(); }
};

template <class Team, arithmetic Mode, class T>
__device__ void team_layer(const T* weights, const T* bias, activation function, const T* input,
                           int inputs, T* output, int outputs) {
  Team::wait();
  share_of_layer<Mode>(Team::rank(), Team::size(), weights, bias, function, input, inputs, output,
                       outputs);
  Team::wait();
}

template <class Team, arithmetic Mode, class T>
__device__ void team_network(const dense::shape& form, const T* parameters, const T* input,
                             T* output, T* scratch) {
  Team::wait();
  for (int l = 0; l < form.layers(); ++l) {
    const T* bias = parameters + std::int64_t{form.inputs(l)} * form.outputs(l);
    T* results = l + 1 == form.layers() ? output : hidden_values(form, scratch, l);
    share_of_layer<Mode>(Team::rank(), Team::size(), parameters, bias, form.activation_of(l), input,
                         form.inputs(l), results, form.outputs(l));
    Team::wait();
    input = results;
    parameters = bias + form.outputs(l);
  }
}

#endif  // CUPORT_CUDA

}  // namespace cuport::detail::forward

#endif  // CUPORT_DETAIL_DENSE_TEAM_HPP
