// The forward pass as grids that a kernel launches, one for each layer. For CUDA files, in a
// program that is linked with cuport_link_device_code.
#ifndef CUPORT_DENSE_LAUNCH_HPP
#define CUPORT_DENSE_LAUNCH_HPP

#include <cuport/dense/shape.hpp>
#include <cuport/detail/dense_request.hpp>
#include <cuport/detail/dense_team.hpp>
#include <cuport/tail_launch.hpp>
#include <cuport/view.hpp>

#include <cstdint>

namespace cuport::detail::forward {

/// One layer for every sample. Each matrix has a row for each sample.
template <class T>
struct stage {
  const T* weights;
  std::int64_t parameter_stride;  ///< 0 when the samples share one network.
  activation function;
  view<const T, 2> input;
  view<T, 2> output;
};

inline constexpr int stage_warps = 4;

/// A warp takes 32 outputs of one sample at a time.
CUPORT_HOST_DEVICE inline std::int64_t pieces_of(std::int64_t outputs) {
  return (outputs + warp_size - 1) / warp_size;
}

template <arithmetic Mode, class T>
__global__ void run_stage(stage<T> layer) {
  const auto inputs = static_cast<int>(layer.input.extent(1));
  const auto outputs = static_cast<int>(layer.output.extent(1));
  const std::int64_t pieces = pieces_of(outputs);
  const std::int64_t step = std::int64_t{gridDim.x} * stage_warps;
  for (std::int64_t task = std::int64_t{blockIdx.x} * stage_warps + threadIdx.x / warp_size;
       task < layer.input.extent(0) * pieces; task += step) {
    const std::int64_t sample = task / pieces;
    const std::int64_t first = task % pieces * warp_size;
    const T* weights = layer.weights + sample * layer.parameter_stride;
    const T* bias = weights + std::int64_t{inputs} * outputs;
    const int count = outputs - first < warp_size ? static_cast<int>(outputs - first) : warp_size;
    share_of_layer<Mode>(warp_team::rank(), warp_size, weights + first * inputs, bias + first,
                         layer.function, &layer.input(sample, 0), inputs,
                         &layer.output(sample, first), count);
  }
}

template <class T>
__device__ bool has_rows_of(view<T, 2> array, std::int64_t rows, std::int64_t columns) {
  return array.extent(0) == rows && array.extent(1) == columns &&
         (columns <= 1 || array.stride(1) == 1);
}

}  // namespace cuport::detail::forward

namespace cuport::dense {

/// Called by one thread. Queues the layers as tail launches, so `output` is ready for the next
/// tail launch that this grid makes, and not for the caller itself.
///
/// `input` is [samples, form.inputs()] and `output` [samples, form.outputs()]. `parameters` is
/// [samples, form.parameter_count()], or has one row for all samples. `scratch` holds
/// samples * form.scratch_size() elements. All are in global memory, with contiguous rows.
/// Returns false on failure, which `log` keeps; a wrong shape is cudaErrorInvalidValue.
template <arithmetic Mode = arithmetic::fast, class T>
__device__ bool tail_launch_network(launch_log log, const shape& form,
                                    detail::forward::source<T, 2> parameters,
                                    detail::forward::source<T, 2> input, view<T, 2> output,
                                    view<T> scratch) {
  namespace forward = detail::forward;
  const std::int64_t samples = input.extent(0);
  const bool one_network = parameters.extent(0) == 1;
  const bool fits =
      samples >= 0 &&
      forward::has_rows_of(parameters, one_network ? 1 : samples, form.parameter_count()) &&
      forward::has_rows_of(input, samples, form.inputs()) &&
      forward::has_rows_of(output, samples, form.outputs()) &&
      scratch.extent(0) >= samples * form.scratch_size() &&
      (scratch.extent(0) <= 1 || scratch.stride(0) == 1);
  if (!fits) return log.record(cudaErrorInvalidValue);

  constexpr std::int64_t most_blocks = 1 << 20;  // Enough to fill any GPU; warps then loop.
  for (int l = 0; l < form.layers() && samples > 0; ++l) {
    const view<T, 2> results = l + 1 == form.layers()
                                   ? output
                                   : matrix(forward::hidden_values(form, scratch.data(), l),
                                            samples, form.outputs(l), form.scratch_size());
    const forward::stage<T> layer{parameters.data() + form.weights_offset(l),
                                  one_network ? 0 : parameters.stride(0), form.activation_of(l),
                                  input, results};
    const std::int64_t blocks =
        (samples * forward::pieces_of(form.outputs(l)) - 1) / forward::stage_warps + 1;
    const launch_size size{static_cast<unsigned>(blocks < most_blocks ? blocks : most_blocks),
                           forward::stage_warps * detail::warp_size};
    if (!tail_launch<forward::run_stage<Mode, T>>(log, size, layer)) return false;
    input = results;
  }
  return true;
}

}  // namespace cuport::dense

#endif  // CUPORT_DENSE_LAUNCH_HPP
