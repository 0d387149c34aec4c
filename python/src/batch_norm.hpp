// Batch norm's steps on PyTorch's tensors. Each runs where its input is, and allocates its results.
// Up to tens of megabytes a GPU finishes before the host does, so this work is not left to Python.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <tuple>

#include "pytorch.hpp"

namespace cuport::detail::python {

enum class step : std::uint8_t {
  train,
  infer,
  apply,
  backward,
  inference_backward,
  backward_reduce,
  backward_apply,
};

/// Epsilon, momentum, the negative slope and a batch_norm::activation.
using settings = std::tuple<double, double, double, int>;

// What a forward pass saves is one tensor, since each allocation costs microseconds. It has the
// mean and the inverse deviation, and may go on with the four rows of saved_statistics::layer.
constexpr int statistics_rows = 2;
constexpr int all_saved_rows = 6;

struct layer_arrays {
  tensor weight, bias, mean, variance;
};

layer_arrays layer_of(nanobind::handle weight, nanobind::handle bias, nanobind::handle mean,
                      nanobind::handle variance);

struct forward_extras {
  nanobind::handle count = nanobind::none();  ///< Of batches; the step adds 1.
  nanobind::handle residual = nanobind::none();
  int saved_rows = 0;
  nanobind::handle moments = nanobind::none();
  bool reuse_workspace = true;
};

struct forward_results {
  tensor output, saved;
};

forward_results forward(step which, const tensor& x, const place& where, const layer_arrays& layer,
                        const settings& chosen, const forward_extras& extras);

struct backward_extras {
  nanobind::handle residual = nanobind::none();
  nanobind::handle y = nanobind::none();  ///< The output, in the residual's place.
  nanobind::handle sums = nanobind::none();
  bool reuse_workspace = true;
  bool overwrite_x = false;  ///< With its gradient.
  bool overwrite_y = false;  ///< With the residual's gradient.
};

struct gradients {
  tensor d_x, d_weight, d_bias, d_residual;
};

/// `wanted` has a bool for x, the weight and the bias. The copies in `saved`, if it has them, stand
/// in for `layer`.
gradients backward(step which, const tensor& x, const tensor& d_y, const layer_arrays& layer,
                   const tensor& saved, const settings& chosen, const nanobind::tuple& wanted,
                   const backward_extras& extras);

}  // namespace cuport::detail::python
