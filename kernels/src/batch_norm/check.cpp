// What each step needs of its arguments.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "argument_checks.hpp"
#include "job.hpp"
#include "overwritten.hpp"

namespace cuport::detail::bn {
namespace {

const char* name_of(step what) {
  switch (what) {
    case step::train:
      return "batch_norm::train";
    case step::infer:
      return "batch_norm::infer";
    case step::statistics:
      return "batch_norm::statistics";
    case step::apply:
      return "batch_norm::apply";
    case step::backward:
      return "batch_norm::backward";
    case step::inference_backward:
      return "batch_norm::inference_backward";
    case step::backward_reduce:
      return "batch_norm::backward_reduce";
    case step::backward_apply:
      return "batch_norm::backward_apply";
  }
  return "batch_norm";
}

enum class need { optional, required };
enum class use { read, written };

class request_checks {
 public:
  request_checks(const place& where, const request& call)
      : where_(where), call_(call), checks_(where, name_of(call.what)) {}

  void run() {
    options();
    checks_.reads("input", call_.input);
    per_channel("weight", call_.weight, need::optional, use::read);
    per_channel("bias", call_.bias, need::optional, use::read);
    switch (call_.what) {
      case step::apply:
        totals("moments", use::read);
        [[fallthrough]];
      case step::train:
        output();
        running(need::optional, use::written);
        saved(need::optional, use::written);
        if (call_.batches.given()) checks_.writes("batches", call_.batches);
        break;
      case step::infer:
        output();
        running(need::required, use::read);
        saved(need::optional, use::written);
        break;
      case step::statistics:
        totals("moments", use::written);
        break;
      case step::backward:
        saved(need::required, use::read);
        gradients(call_.sign_from_output ? need::required : need::optional);
        break;
      case step::inference_backward:
        running(need::required, use::read);
        gradients(need::optional);
        break;
      case step::backward_reduce:
        totals("sums", use::written);
        saved(need::required, use::read);
        gradients(need::optional);
        break;
      case step::backward_apply:
        totals("sums", use::read);
        saved(need::required, use::read);
        gradients(need::required);
        break;
    }
    if (reduces(call_) && channels() > 0) workspace();
  }

 private:
  std::int64_t channels() const { return call_.input.extents[1]; }

  void options() const {
    const batch_norm::options& chosen = call_.options;
    const bool wide = call_.type == element::f64;
    const double least =
        wide ? std::numeric_limits<double>::min() : double{std::numeric_limits<float>::min()};
    const double most =
        wide ? std::numeric_limits<double>::max() : double{std::numeric_limits<float>::max()};
    // With the batch's own variance, which can be 0, only epsilon prevents a division by zero.
    const bool divides = call_.what == step::train || call_.what == step::apply;
    if (!(chosen.epsilon >= (divides ? least : 0) && chosen.epsilon <= most)) {
      checks_.refuse(fmt::format("`epsilon` is {}, but must be finite and at least {:g}.",
                                 chosen.epsilon, divides ? least : 0));
    }
    const double momentum = chosen.momentum.value_or(0);
    if (!(momentum >= 0 && momentum <= 1)) {
      checks_.refuse(fmt::format("`momentum` is {}, but must be from 0 to 1.", momentum));
    }
    if (!(std::abs(chosen.negative_slope) <= most)) {
      checks_.refuse(
          fmt::format("`negative_slope` is {}, but must be finite.", chosen.negative_slope));
    }
    using batch_norm::activation;
    if (chosen.activation < activation::leaky_relu || chosen.activation > activation::hard_swish) {
      checks_.refuse(fmt::format(
          "`activation` is {}, but must be leaky_relu, relu6, silu, gelu or hard_swish.",
          static_cast<int>(chosen.activation)));
    }
    if (chosen.activation != activation::leaky_relu && chosen.negative_slope != 1) {
      checks_.refuse(
          fmt::format("`negative_slope` is {}, but must be 1 unless `activation` is leaky_relu.",
                      chosen.negative_slope));
    }
    using batch_norm::convention;
    if (chosen.convention != convention::pytorch && chosen.convention != convention::onnx &&
        chosen.convention != convention::sparseconvnet) {
      checks_.refuse(fmt::format("`convention` is {}, but must be pytorch, sparseconvnet or onnx.",
                                 static_cast<int>(chosen.convention)));
    }
  }

  void dense(const char* name, const operand& array, use how) {
    checks_.require_dense(name, array);
    if (how == use::written) {
      checks_.writes(name, array);
    } else {
      checks_.reads(name, array);
    }
  }

  void per_channel(const char* name, const operand& array, need wanted, use how) {
    if (wanted == need::optional && !array.given()) return;
    checks_.require_shape(name, array, {channels()});
    dense(name, array, how);
  }

  // The two arrays of each pair go together.
  void running(need wanted, use how) {
    if (call_.running_mean.given() || call_.running_variance.given()) wanted = need::required;
    per_channel("running_mean", call_.running_mean, wanted, how);
    per_channel("running_variance", call_.running_variance, wanted, how);
  }

  void saved(need wanted, use how) {
    if (call_.saved_mean.given() || call_.saved_inverse_deviation.given()) wanted = need::required;
    per_channel("saved.mean", call_.saved_mean, wanted, how);
    per_channel("saved.inverse_deviation", call_.saved_inverse_deviation, wanted, how);
    if (how == use::read || !call_.saved_layer.given()) return;
    checks_.require_shape("saved.layer", call_.saved_layer, {4, channels()});
    dense("saved.layer", call_.saved_layer, how);
  }

  void totals(const char* name, use how) {
    checks_.require_shape(name, call_.totals, {3, channels()});
    dense(name, call_.totals, how);
  }

  void output() {
    checks_.require_same_shape("output", call_.output, "input", call_.input);
    if (call_.residual.given()) like_input("residual", call_.residual);
    checks_.writes("output", call_.output, {&call_.input, &call_.residual});
  }

  void like_input(const char* name, const operand& array) {
    checks_.require_same_shape(name, array, "input", call_.input);
    checks_.reads(name, array);
  }

  void residual_gradient() {
    if (!call_.residual.given() && !call_.output.given() && !call_.d_residual.given()) return;
    if (call_.residual.given() || !call_.output.given()) {
      like_input("residual", call_.residual);
    } else {
      using batch_norm::activation;
      const batch_norm::options& chosen = call_.options;
      if (chosen.activation != activation::relu6 &&
          (chosen.activation != activation::leaky_relu || chosen.negative_slope < 0)) {
        checks_.refuse(
            "`residual` is missing, and this activation's derivative does not follow from "
            "`output`.");
      }
      like_input("output", call_.output);
    }
    checks_.require_same_shape("d_residual", call_.d_residual, "input", call_.input);
    checks_.writes("d_residual", call_.d_residual, {&call_.d_output, &call_.output});
  }

  void gradients(need d_input) {
    if (input_was_overwritten(call_)) {
      checks_.refuse(
          "`input` was overwritten by the forward pass, which worked in place. Give that pass an "
          "`output` of its own, or pass a copy of the input here.");
    }
    checks_.require_same_shape("d_output", call_.d_output, "input", call_.input);
    if (call_.sign_from_output) {
      checks_.reads("output", call_.output);
      checks_.writes("d_output", call_.d_output);
    } else {
      checks_.reads("d_output", call_.d_output);
      residual_gradient();
    }
    if (d_input == need::required || call_.d_input.given()) {
      checks_.require_same_shape("d_input", call_.d_input, "input", call_.input);
      checks_.writes("d_input", call_.d_input, {&call_.d_output, &call_.input});
    }
    per_channel("d_weight", call_.d_weight, need::optional, use::written);
    per_channel("d_bias", call_.d_bias, need::optional, use::written);
  }

  void workspace() {
    const std::int64_t needed = batch_norm::workspace_size(where_, channels());
    if (call_.workspace.extents[0] < needed) {
      checks_.refuse(fmt::format(
          "`workspace` has {} bytes, but {} channels need {}. Use batch_norm::make_workspace.",
          call_.workspace.extents[0], channels(), needed));
    }
    if (reinterpret_cast<std::uintptr_t>(call_.workspace.data) % 16 != 0) {
      checks_.refuse(fmt::format("`workspace` is at {}, but must be aligned to 16 bytes.",
                                 call_.workspace.data));
    }
    dense("workspace", call_.workspace, use::written);
  }

  const place& where_;
  const request& call_;
  argument_checks checks_;
};

}  // namespace

void check(const place& where, const request& call) { request_checks(where, call).run(); }

}  // namespace cuport::detail::bn
