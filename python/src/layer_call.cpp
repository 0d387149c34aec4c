// The forward kernel copies the layer's four arrays as it finds them, and backward reads those
// copies. So the activation's mask is the forward pass's, whatever happens to the layer in between.
#include "layer_call.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include <cstdint>
#include <utility>

#include "context.hpp"
#include "module.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

// Inside the range of a normal float.
constexpr double least_epsilon = 1e-37, most_epsilon = 1e38;
// Below this, an allocation saved is worth less than the time that it takes to find out.
constexpr std::int64_t least_reused_elements = std::int64_t{1} << 18;

// Module.__getattr__ takes as long as the rest of a call. A pruned, parametrized or replicated
// layer needs it.
nb::object member(nb::handle layer, nb::handle table, nb::handle name) {
  const nb::handle found = PyDict_Check(table.ptr()) ? entry(table, name) : nb::handle();
  return found.is_valid() ? nb::borrow(found) : nb::getattr(layer, name, nb::none());
}

bool is_truthy(nb::handle value) { return is_true(value) || nb::bool_(value); }

std::optional<double> number(nb::handle value) {
  if (!PyFloat_Check(value.ptr()) && !PyLong_Check(value.ptr())) return std::nullopt;
  return nb::cast<double>(value);
}

// None asks for the next batch's share of an average over all batches.
nb::object momentum_of(nb::handle momentum, nb::handle count) {
  if (!momentum.is_none()) return nb::borrow(momentum);
  return nb::float_(count.is_none() ? 0 : 1 / (static_cast<double>(nb::float_(count)) + 1));
}

// Whether the kernels take it as a per-channel array of `x`, of the same type as those before it.
bool suits(const tensor& array, const tensor& x, std::optional<nb::dlpack::dtype>& common) {
  const layout &values = array.elements(), &data = x.elements();
  const auto type = array.type();
  if (!common) common = type;
  return type == *common &&
         (type == x.type() || (x.type().bits == 16 && type == nb::dtype<float>())) &&
         values.rank == 1 && values.extents[0] == data.extents[1] &&
         (values.extents[0] == 1 || values.strides[0] == 1) &&
         values.location.device == data.location.device;
}

/// What backward reads the activation's derivative from, beside the input.
enum class gate : std::uint8_t { nothing, residual, output };

// One run with a graph: an argument of the autograd function, which its backward pass gets again.
struct recorded_run {
  const layer_call* call;  // Only during the forward pass.
  place where;
  nb::object weight, bias;
  bool training;
  settings chosen;
  activation function;
  gate source;
  nb::handle hollow;  // Only during the forward pass.
};

nb::object record_forward(nb::handle ctx, nb::handle x, nb::handle /*weight*/, nb::handle /*bias*/,
                          nb::handle residual, nb::handle rest) {
  auto& run = nb::cast<recorded_run&>(rest);
  const layer_call& call = *std::exchange(run.call, nullptr);
  const auto [y, saved] = forward(run.training ? step::train : step::infer, call.x, run.where,
                                  call.layer, run.chosen, {call.count, residual, all_saved_rows});
  nb::handle input = x;
  const bool is_relu = run.function.has_slope(0);
  if (!run.training && (is_relu || run.function.has_slope(1)) &&
      !is_true(nb::tuple(ctx.attr(names().needs_input_grad))[1])) {
    // A frozen layer only scales the gradient, so its input may be freed or changed.
    input = nb::none();
    run.source = is_relu ? gate::output : gate::nothing;
  }
  nb::handle source = nb::none();
  if (run.source == gate::residual) source = residual;
  if (run.source == gate::output) source = y.object();
  ctx.attr(names().to_save) = nb::make_tuple(input, source, saved.object());
  ctx.attr(names().rest) = rest;
  if (!run.hollow.is_valid()) return y.object();
  ctx.attr(names().materialize_grads) = nb::bool_(false);
  return nb::make_tuple(y.object(), run.hollow);
}

// Gives the tensor's memory to the caller, if nothing else can reach it any more.
bool takes_over(nb::object& held) {
  held = held.attr("detach")();  // Whoever else holds the tensor now counts as a second user.
  return is_true(python().is_sole_owner(held));
}

nb::object record_backward(nb::handle ctx, nb::handle given, nb::handle d_hollow) {
  const nb::object rest = ctx.attr(names().rest);
  const auto& run = nb::cast<const recorded_run&>(rest);
  const nb::tuple wanted(ctx.attr(names().needs_input_grad));
  nb::object x, residual = nb::none(), y = nb::none(), saved;
  {
    const nb::tuple kept(ctx.attr(names().saved_tensors));
    x = kept[0];
    (run.source == gate::output ? y : residual) = kept[1];
    saved = kept[2];
  }
  tensor d_y = tensor::if_plain(given);
  if (!d_y.given() || !d_hollow.is_none() || is_true(python().is_grad_enabled()) ||
      is_transformed()) {
    return python().by_operators(nb::make_tuple(x, run.weight, run.bias, residual), y,
                                 nb::make_tuple(given, d_hollow), saved, run.training, run.chosen,
                                 wanted);
  }
  backward_extras extras;
  const layout& size = d_y.elements();
  if (x.is_none()) {
    x = y.is_none() ? d_y.object() : y;
  } else if (!y.is_none() &&
             size.extents[0] * size.extents[1] * size.extents[2] >= least_reused_elements &&
             !python().is_sole_owner.is_none()) {
    // The input, the output and three gradients would be one more than PyTorch holds at once.
    ctx.attr("maybe_clear_saved_tensors")();
    extras.overwrite_x = is_true(wanted[0]) && takes_over(x);
    extras.overwrite_y = takes_over(y);
  }
  settings chosen = run.chosen;
  if (extras.overwrite_y && run.function.has_slope(0) && !d_y.runs_like({"output", y})) {
    // The kernels would first copy the gradient into the output's layout. PyTorch needs no copy.
    python().gate_into_output(d_y.object(), y);
    d_y = {"d_output", std::exchange(y, nb::none())};
    std::get<2>(chosen) = 1;
    extras.overwrite_y = false;
  }
  extras.residual = residual;
  extras.y = y;
  const gradients found =
      backward(run.training ? step::backward : step::inference_backward, {"input", x, 2}, d_y,
               layer_of(run.weight, run.bias, nb::none(), nb::none()), {"saved", saved}, chosen,
               wanted, extras);
  // With no activation, the residual's gradient is the output's.
  const tensor& d_residual = found.d_residual.given() ? found.d_residual : d_y;
  return nb::make_tuple(found.d_x.object(), found.d_weight.object(), found.d_bias.object(),
                        (is_true(wanted[3]) ? d_residual : tensor()).object(), nb::none());
}

}  // namespace

activation activation_of(nb::handle pair) {
  const auto [slope, code] = nb::cast<std::tuple<double, int>>(pair);
  return {slope, static_cast<batch_norm::activation>(code)};
}

nb::tuple pair_of(activation function) {
  return nb::make_tuple(function.slope, static_cast<int>(function.kind));
}

call_arguments arguments_of(nb::handle layer) {
  const attribute_names& name = names();
  const nb::object parameters = layer.attr(name.parameters), buffers = layer.attr(name.buffers);
  const bool is_training = is_truthy(layer.attr(name.training));
  const bool has_statistics = !is_training || is_truthy(layer.attr(name.tracks));
  const auto buffer = [&](nb::handle key, bool is_used) {
    return is_used ? member(layer, buffers, key) : nb::none();
  };
  call_arguments found{member(layer, parameters, name.weight),
                       member(layer, parameters, name.bias),
                       buffer(name.mean, has_statistics),
                       buffer(name.variance, has_statistics),
                       buffer(name.count, is_training && has_statistics),
                       is_training,
                       layer.attr(name.eps),
                       layer.attr(name.momentum)};
  found.training = is_training || (found.mean.is_none() && found.variance.is_none());
  return found;
}

std::optional<layer_call> layer_call::if_usual(nb::handle x, const call_arguments& given) {
  layer_call call{tensor::if_plain(x), {}, given.count, given.training, 0, 0, {}};
  const layout& data = call.x.elements();
  if (!is_real(call.x.type()) || data.rank < 2 || data.empty() ||
      (given.training && data.extents[0] == 1 && data.extents[2] == 1) ||
      given.mean.is_none() != given.variance.is_none() ||
      (given.mean.is_none() && !given.training)) {
    return std::nullopt;
  }
  std::optional<nb::dlpack::dtype> common;
  const auto takes = [&](nb::handle source, tensor& array) {
    if (source.is_none()) return true;
    array = tensor::if_plain(source);
    return suits(array, call.x, common);
  };
  if (!takes(given.weight, call.layer.weight) || !takes(given.bias, call.layer.bias) ||
      !takes(given.mean, call.layer.mean) || !takes(given.variance, call.layer.variance)) {
    return std::nullopt;
  }
  call.eps = number(given.eps).value_or(0);
  call.momentum = number(momentum_of(given.momentum, given.count)).value_or(-1);
  if (!(call.eps > least_epsilon && call.eps < most_epsilon && call.momentum >= 0 &&
        call.momentum <= 1)) {
    return std::nullopt;
  }
  // The output has the input's layout, and PyTorch's is contiguous unless it is an image.
  if (call.x.is_transposed()) call.x = tensor("input", x.attr("contiguous")());
  return call;
}

nb::object layer_call::run(const place& where, bool grad_enabled, nb::handle residual,
                           activation function, nb::handle hollow) {
  const settings chosen{eps, momentum, function.slope, static_cast<int>(function.kind)};
  nb::object y;
  if (!grad_enabled && !together.is_valid()) {
    y = forward(training ? step::train : step::infer, x, where, layer, chosen, {count, residual})
            .output.object();
  } else {
    const bool is_sloped = function.kind == batch_norm::activation::leaky_relu;
    gate source = function.has_slope(0) || (function.in_place && is_sloped && function.slope > 0)
                      ? gate::output
                      : gate::residual;
    if (residual.is_none() || function.has_slope(1)) source = gate::nothing;
    // PyTorch's add leaves the caller free to change the residual.
    const nb::object added =
        source == gate::residual && grad_enabled ? residual.attr("clone")() : nb::borrow(residual);
    const nb::object &weight = layer.weight.object(), &bias = layer.bias.object();
    if (together.is_valid()) {
      const nb::tuple rest =
          nb::make_tuple(layer.mean.object(), layer.variance.object(), together, chosen,
                         source == gate::residual, source == gate::output);
      y = python().record_together(x.object(), weight, bias, added, rest);
    } else {
      y = python().record_call(x.object(), weight, bias, added,
                               nb::cast(recorded_run{this, where, weight, bias, training, chosen,
                                                     function, source, hollow}));
    }
  }
  if (training) {
    layer.mean = layer.variance = {};
    count = nb::none();
  }
  return y;
}

namespace {

void construct(layer_call* self, nb::handle x, const nb::tuple& arrays, nb::handle count,
               bool training, double eps, double momentum, nb::handle together) {
  const layer_arrays layer = layer_of(arrays[0], arrays[1], arrays[2], arrays[3]);
  new (self) layer_call{{"input", x, 2}, layer, nb::borrow(count), training, eps, momentum, {}};
  if (!together.is_none()) self->together = nb::borrow(together);
}

nb::object run_now(layer_call& call, nb::handle residual, nb::handle function) {
  return call.run(call.x.where(), is_true(python().is_grad_enabled()), residual,
                  function.is_none() ? activation{} : activation_of(function));
}

// The same call on other tensors, such as aliases, with no statistics to update.
layer_call again(const layer_call& call, nb::handle x, nb::handle weight, nb::handle bias) {
  layer_call other = call;
  other.x = {"input", x, 2};
  other.count = nb::none();
  const layer_arrays statistics = call.training ? layer_arrays{} : call.layer;
  other.layer = layer_of(weight, bias, statistics.mean.object(), statistics.variance.object());
  return other;
}

nb::tuple state_of(nb::handle layer) {
  const call_arguments found = arguments_of(layer);
  return nb::make_tuple(nb::make_tuple(found.weight, found.bias, found.mean, found.variance),
                        found.count, found.training);
}

}  // namespace

void bind_layer_call(nb::module_& module) {
  const nb::class_<recorded_run> registered(module, "_RecordedRun");
  nb::class_<layer_call>(module, "Call")
      .def("__init__", construct, nb::arg("x"), nb::arg("arrays"), optional("count"),
           nb::arg("training"), nb::arg("eps"), nb::arg("momentum"),
           optional("together") = nb::none())
      .def("run", run_now, optional("residual") = nb::none(), optional("activation") = nb::none())
      .def("again", again, nb::arg("x"), optional("weight"), optional("bias"))
      .def_prop_ro("sources", [](const layer_call& call) {
        return nb::make_tuple(call.x.object(), call.layer.weight.object(),
                              call.layer.bias.object());
      });
  module.def("usual_call", [](nb::handle layer, nb::handle x) {
    return layer_call::if_usual(x, arguments_of(layer));
  });
  module.def("state_of", state_of);
  module.def("momentum_of", momentum_of, optional("momentum"), optional("count"));
  module.def("record_forward", record_forward, nb::arg("ctx"), nb::arg("x"), optional("weight"),
             optional("bias"), optional("residual"), nb::arg("rest"));
  module.def("record_backward", record_backward, nb::arg("ctx"), optional("d_y"),
             optional("d_hollow") = nb::none());
}

}  // namespace cuport::detail::python
