// One call of a batch-norm layer, which can run now or later, with or without what follows it.
#pragma once

#include <cuport/batch_norm.hpp>

#include <nanobind/nanobind.h>

#include <optional>

#include "batch_norm.hpp"
#include "pytorch.hpp"

namespace cuport::detail::python {

struct activation {
  double slope = 1;
  batch_norm::activation kind = batch_norm::activation::leaky_relu;
  /// Whether PyTorch's would work in place, which decides what its backward pass holds.
  bool in_place = false;

  bool operator==(const activation& other) const {
    return slope == other.slope && kind == other.kind && in_place == other.in_place;
  }

  bool has_slope(double value) const {
    return kind == batch_norm::activation::leaky_relu && slope == value;
  }
};

/// From Python's pair of the slope and the activation's code.
activation activation_of(nanobind::handle pair);
nanobind::tuple pair_of(activation function);

/// What PyTorch's batch norm would be given.
struct call_arguments {
  nanobind::object weight, bias, mean, variance, count;
  bool training = false;
  nanobind::object eps, momentum;
};

/// Those of a layer's call now.
call_arguments arguments_of(nanobind::handle layer);

/// Only the first run updates the running statistics.
struct layer_call {
  tensor x;
  layer_arrays layer;
  nanobind::object count;
  bool training = false;
  double eps = 0, momentum = 0;
  /// Null, or for several processes the whole batch's moments and their group.
  nanobind::object together;

  /// Nothing unless the kernels take all this as it is, in which case no run can fail.
  static std::optional<layer_call> if_usual(nanobind::handle x, const call_arguments& given);

  bool owes_statistics() const { return training && layer.mean.given(); }

  /// activation(batch_norm(x) + residual).
  ///
  /// With gradients and on one process, `hollow` may be a tensor to stand for the value before the
  /// activation. It becomes a second output of the same autograd node, and both are returned.
  nanobind::object run(const place& where, bool grad_enabled, nanobind::handle residual,
                       activation function = {}, nanobind::handle hollow = {});
};

}  // namespace cuport::detail::python
