// Batch norm's steps on PyTorch's tensors. Each runs where its input is, and allocates its results.
// Up to tens of megabytes a GPU finishes before the host does, so this work is not left to Python.
#include <cuport/batch_norm.hpp>

#include <nanobind/stl/tuple.h>

#include <optional>
#include <tuple>
#include <utility>

#include "argument_checks.hpp"
#include "arrays.hpp"
#include "batch_norm/job.hpp"
#include "module.hpp"
#include "pytorch.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

using bn::step;

/// Epsilon, momentum and the negative slope.
using settings = std::tuple<double, double, double>;

std::optional<bn::element> element_of(nb::dlpack::dtype type) {
  using code = nb::dlpack::dtype_code;
  if (type == nb::dtype<float>()) return bn::element::f32;
  if (type == nb::dtype<double>()) return bn::element::f64;
  if (type.bits == 16 && static_cast<code>(type.code) == code::Float) return bn::element::f16;
  if (type.bits == 16 && static_cast<code>(type.code) == code::Bfloat) return bn::element::bf16;
  return std::nullopt;
}

nb::dlpack::dtype statistic_type_of(bn::element type) {
  return type == bn::element::f64 ? nb::dtype<double>() : nb::dtype<float>();
}

bool is_ready(nb::handle x, std::int64_t channels, nb::handle weight, nb::handle bias,
              nb::handle mean, nb::handle variance) {
  const tensor input = tensor::if_plain(x);
  const operand& data = input.elements();
  const std::optional<bn::element> type = element_of(input.type());
  if (!type || data.rank < 2 || data.extents[1] != channels || data.empty() ||
      (data.extents[0] == 1 && data.extents[2] == 1)) {
    return false;
  }
  for (const nb::handle each : {weight, bias, mean, variance}) {
    if (each.is_none()) continue;
    const tensor array = tensor::if_plain(each);
    if (array.type() != statistic_type_of(*type) || !is_dense(array.elements())) return false;
  }
  return true;
}

operand row_of(const operand& matrix, std::int64_t index) {
  operand row = matrix;
  row.data = static_cast<char*>(matrix.data) + index * matrix.strides[0] * matrix.element_size;
  row.rank = 1;
  row.extents[0] = std::exchange(row.extents[1], 1);
  row.strides[0] = std::exchange(row.strides[1], 0);
  return row;
}

// A request, with the types that its input decides for the other tensors. They must outlast it.
class typed_request {
 public:
  typed_request(step what, const tensor& input, const settings& chosen)
      : request_(what, view<float, 2>(), {}, {}, {}), input_(input.readable()) {
    require_rank("input", static_cast<std::size_t>(input_.elements().rank), 2, 3);
    const std::optional<bn::element> type = element_of(input_.type());
    if (!type) throw nb::type_error("`input` must be float16, bfloat16, float32 or float64.");
    request_.type = *type;
    request_.input = input_.elements();
    std::tie(request_.options.epsilon, request_.options.momentum, request_.options.negative_slope) =
        chosen;
    statistic_type_ = statistic_type_of(*type);
  }

  std::int64_t channels() const { return request_.input.extents[1]; }

  void set_parameters(const tensor& weight, const tensor& bias) {
    request_.weight = weight.elements(statistic_type_);
    request_.bias = bias.elements(statistic_type_);
  }

  void set_running(nb::handle mean, nb::handle variance) {
    request_.running_mean = tensor("running_mean", mean).elements(statistic_type_);
    request_.running_variance = tensor("running_var", variance).elements(statistic_type_);
  }

  // One tensor, [2, C], since each allocation costs microseconds.
  void set_saved(const tensor& saved) {
    if (!saved.given()) return;
    const operand& both = saved.elements(statistic_type_);
    if (both.rank != 2 || both.extents[0] != 2) throw argument_error("`saved` must have two rows.");
    request_.saved_mean = row_of(both, 0);
    request_.saved_inverse_deviation = row_of(both, 1);
  }

  // Returns whether the kernel will count the batch, which saves a launch.
  bool set_counter(const tensor& counter) {
    const operand& found = counter.elements();
    if (request_.what != step::train || channels() == 0 || found.rank != 0 ||
        counter.type() != nb::dtype<std::int64_t>() ||
        found.location.device != request_.input.location.device) {
      return false;
    }
    request_.batches = found;
    request_.batches.rank = 1;
    return true;
  }

  void set_output(const tensor& output) { request_.output = output.elements(input_.type()); }

  void set_totals(nb::handle totals) {
    request_.totals = tensor("totals", totals).elements(nb::dtype<double>());
  }

  void set_gradients(const tensor& d_output, const tensor& d_input, const tensor& d_weight,
                     const tensor& d_bias) {
    request_.d_output = d_output.elements(input_.type());
    request_.d_input = d_input.elements(input_.type());
    request_.d_weight = d_weight.elements(statistic_type_);
    request_.d_bias = d_bias.elements(statistic_type_);
  }

  // Without `reuse` it keeps no memory, as torch.compile's CUDA graphs demand of an operator.
  void run(bool reuse) {
    const place where = input_.where();
    tensor workspace;
    if (bn::reduces(request_)) {
      const std::int64_t size = batch_norm::workspace_size(where, channels());
      workspace =
          reuse ? input_.kept_bytes("workspace", where, size) : input_.new_bytes("workspace", size);
    }
    request_.workspace = workspace.elements();
    const nb::gil_scoped_release unlocked;
    bn::run(where, request_);
  }

 private:
  bn::request request_;
  tensor input_;
  nb::dlpack::dtype statistic_type_;
};

// `what` is a bn::step. Python passes integers, since converting an enum costs more.
step step_of(int what) {
  if (what < 0 || what > static_cast<int>(step::backward_apply)) {
    throw argument_error("`step` is not one of batch norm's steps.");
  }
  return static_cast<step>(what);
}

nb::tuple forward(int what, nb::handle x, nb::handle weight, nb::handle bias, nb::handle mean,
                  nb::handle variance, const settings& chosen, nb::handle count, nb::handle moments,
                  bool reuse_workspace) {
  const step which = step_of(what);
  const tensor input("input", x);
  typed_request call(which, input, chosen);
  const tensor output = input.new_like("output");
  const tensor saved =
      which == step::infer ? tensor() : input.new_statistics("saved", 2, call.channels());
  call.set_parameters({"weight", weight}, {"bias", bias});
  call.set_running(mean, variance);
  call.set_saved(saved);
  call.set_output(output);
  call.set_totals(moments);
  const bool counted = count.is_none() || call.set_counter({"num_batches_tracked", count, 0});
  call.run(reuse_workspace);
  if (!counted) count.attr("add_")(1);
  return nb::make_tuple(output.object(), saved.object());
}

tensor gradient_for(const tensor& source, const char* name, nb::handle wanted) {
  return source.given() && nb::cast<bool>(wanted) ? source.new_like(name) : tensor();
}

nb::tuple backward(int what, nb::handle x, nb::handle d_y, nb::handle weight, nb::handle bias,
                   nb::handle mean, nb::handle variance, nb::handle saved, const settings& chosen,
                   const nb::tuple& wanted, nb::handle sums, bool reuse_workspace) {
  if (wanted.size() < 3) throw argument_error("`wanted` must have an entry for each gradient.");
  const tensor input("input", x);
  const tensor scale("weight", weight);
  const tensor shift("bias", bias);
  typed_request call(step_of(what), input, chosen);
  const tensor d_input = gradient_for(input, "d_input", wanted[0]);
  const tensor d_weight = gradient_for(scale, "d_weight", wanted[1]);
  const tensor d_bias = gradient_for(shift, "d_bias", wanted[2]);

  tensor d_output("d_output", d_y);
  if (!d_output.has_strides_of(input)) {
    // The kernels are fast only when all tensors run the same way.
    const tensor copy = d_input.given() ? d_input : input.new_like("d_output");
    copy.copy_from(d_output);
    d_output = copy;
  }
  d_output = d_output.readable();

  call.set_parameters(scale, shift);
  call.set_running(mean, variance);
  call.set_saved({"saved", saved});
  call.set_gradients(d_output, d_input, d_weight, d_bias);
  call.set_totals(sums);
  call.run(reuse_workspace);
  return nb::make_tuple(d_input.object(), d_weight.object(), d_bias.object());
}

void statistics(nb::handle x, nb::handle moments, const settings& chosen) {
  typed_request call(step::statistics, {"input", x}, chosen);
  call.set_totals(moments);
  call.run(true);
}

template <int Rank>
view<double, Rank> doubles_of(const char* name, const tensor& given) {
  const operand& array = given.elements(nb::dtype<double>());
  require_rank(name, static_cast<std::size_t>(array.rank), Rank, Rank);
  return view_at<double, Rank>(array.data, array.extents, array.strides, array.location);
}

void merge(nb::handle parts, nb::handle moments) {
  const tensor source("parts", parts);
  const auto from = doubles_of<3>("parts", source);
  const auto to = doubles_of<2>("moments", {"moments", moments});
  const place where = source.where();
  const nb::gil_scoped_release unlocked;
  batch_norm::merge(where, from, to);
}

auto optional(const char* name) { return nb::arg(name).none(); }

}  // namespace

void bind_batch_norm(nb::module_& module) {
  module.attr("TRAIN") = static_cast<int>(step::train);
  module.attr("INFER") = static_cast<int>(step::infer);
  module.attr("APPLY") = static_cast<int>(step::apply);
  module.attr("BACKWARD") = static_cast<int>(step::backward);
  module.attr("INFERENCE_BACKWARD") = static_cast<int>(step::inference_backward);
  module.attr("BACKWARD_REDUCE") = static_cast<int>(step::backward_reduce);
  module.attr("BACKWARD_APPLY") = static_cast<int>(step::backward_apply);

  module.def("batch_norm_is_ready", is_ready, nb::arg("x"), nb::arg("channels"), optional("weight"),
             optional("bias"), optional("running_mean"), optional("running_var"));
  module.def("batch_norm_forward", forward, nb::arg("step"), nb::arg("x"), optional("weight"),
             optional("bias"), optional("running_mean"), optional("running_var"),
             nb::arg("settings"), optional("count") = nb::none(), optional("moments") = nb::none(),
             nb::arg("reuse_workspace") = true);
  module.def("batch_norm_backward", backward, nb::arg("step"), nb::arg("x"), nb::arg("d_y"),
             optional("weight"), optional("bias"), optional("running_mean"),
             optional("running_var"), optional("saved"), nb::arg("settings"), nb::arg("wanted"),
             optional("sums") = nb::none(), nb::arg("reuse_workspace") = true);
  module.def("batch_norm_statistics", statistics);
  module.def("batch_norm_merge", merge);
}

}  // namespace cuport::detail::python
