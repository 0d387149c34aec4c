// What the batch-norm functions take. A default-constructed view leaves an optional array out.
#ifndef CUPORT_BATCH_NORM_ARGUMENTS_HPP
#define CUPORT_BATCH_NORM_ARGUMENTS_HPP

#include <cuport/buffer.hpp>
#include <cuport/float16.hpp>
#include <cuport/place.hpp>
#include <cuport/view.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace cuport::batch_norm {

/// The type of the per-channel arrays for data of type T: double for double, else float.
template <class T>
using statistic_t = std::conditional_t<std::is_same_v<const T, const double>, double, float>;

/// How training updates the running statistics, with m the momentum.
enum class convention {
  pytorch,        ///< (1 - m) running + m batch; variance over n - 1; m is 0.1 unless given.
  sparseconvnet,  ///< m running + (1 - m) batch; variance over n - 1; m is 0.9 unless given.
  onnx,           ///< m running + (1 - m) batch; variance over n; m is 0.9 unless given.
};

/// What follows the normalisation, and the residual if there is one.
enum class activation {
  leaky_relu,  ///< With options::negative_slope, which also gives ReLU and no activation.
  relu6,       ///< min(max(z, 0), 6)
  silu,        ///< z / (1 + e^-z)
  gelu,        ///< z (1 + erf(z / sqrt 2)) / 2
  hard_swish,  ///< z relu6(z + 3) / 6
};

struct options {
  /// Added to the variance. Positive; inference also takes 0.
  double epsilon = 1e-5;
  batch_norm::convention convention = batch_norm::convention::pytorch;
  /// From 0 to 1.
  std::optional<double> momentum;
  /// Leaky ReLU multiplies negative outputs by this: 1 is no activation, 0 is ReLU.
  /// With any other activation it must be 1.
  double negative_slope = 1;
  batch_norm::activation activation = batch_norm::activation::leaky_relu;
};

/// One value for each channel in each array. Without `weight` it is 1, and without `bias` 0.
/// Training updates the running statistics when both are given; inference needs both.
/// Functions that only read them take parameters<const S>, to which parameters<S> converts.
/// S is statistic_t; beside 16-bit data, a forward pass also takes the data's own type.
template <class S>
struct parameters {
  view<const S> weight;
  view<const S> bias;
  view<S> running_mean;
  view<S> running_variance;

  template <class U, class = std::enable_if_t<std::is_same_v<U, const S>>>
  operator parameters<U>() const {
    return {weight, bias, running_mean, running_variance};
  }
};

/// What the forward pass normalised with, and the backward pass needs again.
template <class S>
struct saved_statistics {
  view<S> mean;
  view<S> inverse_deviation;  ///< 1 / sqrt(variance + epsilon)
  /// Optional, and contiguous [4, C]: the forward pass copies the weight, bias, running mean and
  /// running variance into it, as it found them. Those rows can be backward's `layer`.
  view<S, 2> layer = {};
};

/// Overwritten, not added to. Each is optional. S is statistic_t, or the data's own type.
template <class S>
struct parameter_gradients {
  view<S> d_weight;
  view<S> d_bias;
};

/// What a backward pass needs when the forward pass added a residual. Each has the input's shape.
template <class T, int Rank>
struct residual_tensors {
  view<const T, Rank> residual = {};
  /// Overwritten with the residual's gradient. It may be `d_output` or `output`.
  view<T, Rank> d_residual = {};
  /// The forward pass's output, which can stand in for `residual` with ReLU6, or with a
  /// `negative_slope` of 0 or more. The next layer usually keeps it anyway.
  view<const T, Rank> output = {};
};

/// Scratch memory, aligned to 16 bytes, of any content. Calls that run at once need one each.
using workspace = view<std::byte>;

/// The bytes of workspace that suffice for every type and row count, up to `channels` channels.
std::int64_t workspace_size(const place& where, std::int64_t channels);

inline buffer<std::byte> make_workspace(const place& where, std::int64_t channels) {
  return {where, workspace_size(where, channels)};
}

}  // namespace cuport::batch_norm

#endif  // CUPORT_BATCH_NORM_ARGUMENTS_HPP
