// A checked batch-norm call, in the form that the CPU and GPU code take.
#pragma once

#include <cuport/detail/batch_norm_request.hpp>

#include <cstddef>
#include <cstdint>

namespace cuport::detail::bn {

/// Strides count elements.
struct tensor {
  void* data = nullptr;
  std::int64_t sample_stride = 0;
  std::int64_t channel_stride = 0;
  std::int64_t position_stride = 0;
};

/// Everything that has one value for each channel, and the settings that act on it.
/// Null stands for an array that this call does not use.
template <class S>
struct channel_arrays {
  const void* weight = nullptr;  // These four hold `layer_type`.
  const void* bias = nullptr;
  void* running_mean = nullptr;
  void* running_variance = nullptr;
  S* saved_mean = nullptr;
  S* saved_inverse_deviation = nullptr;
  S* saved_layer = nullptr;  // Four rows, `row_stride` apart.
  void* d_weight = nullptr;  // These two hold `gradient_type`.
  void* d_bias = nullptr;
  double* totals = nullptr;  // Written by a job that reduces, read by one that does not.
  std::int64_t row_stride = 0;
  std::int64_t* batches = nullptr;  // One counter for all channels.
  element layer_type = element_of<S>();
  element gradient_type = element_of<S>();

  double count = 0;  // Values in each channel.
  S epsilon = 0;
  S batch_share = 0;  // Of the new running statistics.
  S running_share = 0;
  S negative_slope = 1;
  batch_norm::activation activation = batch_norm::activation::leaky_relu;
  bool gates_by_output = false;  // The third input is the output, and not the residual.
  bool unbiased = true;
  bool inference = false;
};

enum class pass_kind { forward, backward };

/// What is fused with the normalisation. Each has its own code, so that the simpler ones stay lean.
enum class fusion {
  slope,     ///< Leaky ReLU, ReLU or nothing.
  curve,     ///< Any other activation.
  residual,  ///< A residual, and any activation. Backward, the job always reduces.
};

/// Reduces over each channel, then applies a formula to each element, or does one of the two.
template <class S>
struct job {
  pass_kind pass = pass_kind::forward;
  fusion fused = fusion::slope;
  bool reduces = false;
  bool applies = false;

  std::int64_t samples = 0;
  std::int64_t channels = 0;
  std::int64_t positions = 1;
  bool by_rows = false;  // One position, and neighbouring channels, in every tensor.

  tensor inputs[3];   // Forward: input, residual. Backward: input, d_output, residual or output.
  tensor outputs[2];  // output or d_input, d_residual
  channel_arrays<S> arrays;
  std::byte* workspace = nullptr;
};

/// Visits the tensors that the job has.
template <class Job, class Visit>
void for_each_tensor(Job& work, const Visit& visit) {
  for (auto& each : work.inputs) {
    if (each.data != nullptr) visit(each);
  }
  for (auto& each : work.outputs) {
    if (each.data != nullptr) visit(each);
  }
}

/// `call` has passed check().
template <class S>
job<S> make_job(const request& call);

/// Throws argument_error for any fault in the request. `where` is resolved.
void check(const place& where, const request& call);

/// Merges [parts, 3, channels] into [3, channels], by the rule of the given pass.
struct merge_job {
  pass_kind pass;
  const double* parts;
  std::int64_t part_count;
  std::int64_t channels;
  double* totals;
};

template <class T>
void run_on_cpu(const place& where, const job<batch_norm::statistic_t<T>>& work);
void merge_on_cpu(const merge_job& work);
std::int64_t cpu_workspace_size(std::int64_t channels);

template <class T>
void run_on_gpu(const place& where, const job<batch_norm::statistic_t<T>>& work);
/// Each type is compiled in a file of its own, so that a build can use several cores.
template <class T, fusion Fused>
void launch_on_gpu(const place& where, const job<batch_norm::statistic_t<T>>& work);
void merge_on_gpu(const place& where, const merge_job& work);

}  // namespace cuport::detail::bn
