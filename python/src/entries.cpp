#include "entries.hpp"

#include <nanobind/stl/optional.h>

#include <cmath>
#include <optional>
#include <utility>

#include "context.hpp"
#include "flow.hpp"
#include "habits.hpp"
#include "layer_call.hpp"
#include "module.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

// The outermost converted module's call on this thread.
struct scope {
  bool is_running = false;
  bool has_old_hook = false;
  int modes = 0;  // How many torch function modes there were when it began.
};
thread_local scope outermost;

struct mode_stack {
  int count = nb::cast<int>(python().mode_count());
  bool is_watching = false;  // Ours is on top.
  bool has_others = false;  // They expect to see PyTorch's batch norm; a default device's does not.

  mode_stack() {
    for (int index = 0; index < count; ++index) {
      const nb::object mode = python().mode_at(index);
      is_watching = mode.is(python().mode);
      has_others = has_others || !(is_watching || mode.type().is(python().harmless_mode_class));
    }
  }
};

const char* why_not_on_the_kernels(const mode_stack& modes, bool grad_enabled) {
  if (outermost.has_old_hook) {
    return "a module has a hook from register_backward_hook, which sees single autograd nodes";
  }
  if (!modes.has_others && !needs_pytorchs_operators(grad_enabled)) return nullptr;
  return modes.has_others || is_transformed()
             ? "a tracer, transform or mode must see each operator"
             : "a checkpoint or another hook gets the saved tensors";
}

const char* why_not_open(const record& layer, const mode_stack& modes) {
  if (!layer.fuses) return "it was converted with fuse=False";
  if (!outermost.is_running) return "it was not called by a converted module";
  if (modes.count - modes.is_watching != outermost.modes) {
    return "a `with` block of the model's has a torch function mode";
  }
  return python().swap_insides.is_none() ? "fusion needs PyTorch 2.4" : nullptr;
}

nb::object output_of(nb::handle owner, layer_call&& call, bool mode, bool grad_enabled,
                     const mode_stack& modes, const char* obstacle = nullptr) {
  auto& layer = nb::cast<record&>(owner);
  if (const char* reason = obstacle != nullptr ? obstacle : why_not_open(layer, modes)) {
    layer.set_outcome(nb::make_tuple(true, reason));
    return call.run(call.x.where(), grad_enabled, nb::none());
  }
  nb::object y = open_output(owner, std::move(call), mode, grad_enabled);
  if (modes.is_watching) {
    stop_watching_if_idle();
  } else if (has_open_results()) {
    python().push_mode(python().mode);
  }
  return y;
}

// Returns None to leave the call to PyTorch. `checker`, unless null, is a layer that may refuse the
// input's rank.
nb::object normalize(nb::handle owner, nb::handle x, const call_arguments& given, bool mode,
                     nb::handle checker) {
  auto& layer = nb::cast<record&>(owner);
  const bool grad_enabled = is_true(python().is_grad_enabled());
  const mode_stack modes;
  const char* reason = why_not_on_the_kernels(modes, grad_enabled);
  if (reason == nullptr) {
    // With gradients on, a hollow tensor is asked for its history.
    const unseen hidden(modes.count > 0 || grad_enabled);
    make_way(x, given.mean);
    if (auto call = layer_call::if_usual(x, given)) {
      if (checker.is_valid() && call->x.shape().rank != layer.checked_rank) {
        checker.attr("_check_input_dim")(x);
        layer.checked_rank = call->x.shape().rank;
      }
      return output_of(owner, std::move(*call), mode, grad_enabled, modes);
    }
    reason = "the kernels do not take its tensors' class, device, types or sizes, or its numbers";
  }
  layer.set_outcome(nb::make_tuple(false, reason));
  return nb::none();
}

nb::object normalize_with(nb::handle owner, nb::handle x, const nb::tuple& arrays, bool training,
                          nb::object eps, nb::object momentum, bool mode) {
  const call_arguments given{arrays[0],  arrays[1], arrays[2],      arrays[3],
                             nb::none(), training,  std::move(eps), std::move(momentum)};
  return normalize(owner, x, given, mode, {});
}

// Processes must agree on their collectives, so none may leave this call to PyTorch.
nb::object normalize_together(nb::handle owner, layer_call call) {
  const bool grad_enabled = is_true(python().is_grad_enabled());
  const mode_stack modes;
  const char* obstacle = why_not_on_the_kernels(modes, grad_enabled);
  const unseen hidden;
  return output_of(owner, std::move(call), true, grad_enabled, modes, obstacle);
}

std::optional<double> number_at(nb::handle keywords, nb::handle name, double absent) {
  const nb::handle value = entry(keywords, name);
  if (!value.is_valid()) return absent;
  if (!PyFloat_CheckExact(value.ptr()) && !PyLong_CheckExact(value.ptr())) return std::nullopt;
  return nb::cast<double>(value);
}

// Takes an entry of `activations`. A module's attributes have the names of its function's keywords,
// and serve as well.
nb::object activate(nb::handle y, const nb::tuple& spelling, nb::handle keywords) {
  activation function{nb::cast<double>(spelling[0]),
                      static_cast<batch_norm::activation>(nb::cast<int>(spelling[1]))};
  const bool has_arguments = is_true(spelling[3]);
  if (has_arguments && function.kind == batch_norm::activation::leaky_relu) {
    function.slope = number_at(keywords, names().slope, function.slope).value_or(NAN);
    if (!std::isfinite(static_cast<float>(function.slope))) return {};
  } else if (has_arguments && function.kind == batch_norm::activation::relu6) {
    if (number_at(keywords, names().least, -1) != 0 || number_at(keywords, names().most, 1) != 6) {
      return {};
    }
  } else if (has_arguments) {
    const nb::handle approximation = entry(keywords, names().approximate);
    if (approximation.is_valid() && !approximation.equal(nb::str("none"))) return {};
  }
  const nb::handle flag = entry(keywords, names().inplace);
  function.in_place = is_true(spelling[2]) || (flag.is_valid() && nb::bool_(flag));
  return fuse_activation(y, function);
}

bool is_in(nb::handle set, nb::handle function) {
  return PySet_Contains(set.ptr(), function.ptr()) == 1;
}

bool is_idle_dropout(nb::handle function, const nb::dict& keywords) {
  if (!is_in(python().dropouts, function)) return false;
  const double chance = number_at(keywords, nb::str("p"), -1).value_or(-1);
  return chance == 0 || (chance > 0 && chance <= 1 && keywords["training"].ptr() == Py_False);
}

// The call's output, if it takes in an open result. Otherwise closes what the call may need.
nb::object fuse_or_close(nb::handle function, const nb::tuple& args, const nb::dict& keywords) {
  const callbacks& api = python();
  const unseen hidden;
  nb::object output;
  if (const nb::handle in_place = entry(api.adds, function)) {
    if (args.size() == 2 && keywords.empty()) {
      output = fuse_add(args[0], args[1], is_true(in_place));
    }
  } else if (args.size() == 1 && is_open(args[0])) {
    if (const nb::handle spelling = entry(api.activations, function)) {
      output = activate(args[0], nb::borrow<nb::tuple>(spelling), keywords);
    } else if (is_idle_dropout(function, keywords)) {
      output = args[0];
    }
  }
  if (output.is_valid()) return output;
  if (!is_in(api.readers, function)) close_all(function);
  for (const nb::handle each : args) close(each, function);
  for (const nb::handle each : keywords.values()) close(each, function);
  return nb::none();
}

// These two spare a hollow tensor the way through __torch_function__, which takes as long as a
// launch. They return None if nothing was fused.
template <class Fuse>
nb::object directly(const Fuse& fuse) {
  if (mode_stack().has_others) return nb::none();
  nb::object output;
  {
    const unseen hidden;
    output = fuse();
  }
  stop_watching_if_idle();
  return output.is_valid() ? output : nb::none();
}

nb::object add_directly(nb::handle first, nb::handle second, bool in_place) {
  return directly([&] { return fuse_add(first, second, in_place); });
}

nb::object outcome_of(const record& layer) {
  if (layer.latest == nullptr) return layer.outcome;
  const habit& output = layer.latest->output;
  const bool adds = output.waits && !output.function;
  const habit& last = adds ? layer.latest->sum : output;
  return nb::make_tuple(true, last.reason.is_valid() ? last.reason : nb::none(), adds,
                        last.function ? nb::object(pair_of(*last.function)) : nb::none());
}

}  // namespace

nb::object normalize_as(nb::handle owner, nb::handle layer, nb::handle x) {
  return normalize(owner, x, arguments_of(layer), is_true(layer.attr(names().training)), layer);
}

nb::object activate_directly(nb::handle y, const nb::tuple& spelling, const nb::dict& attributes) {
  return directly([&] { return activate(y, spelling, attributes); });
}

void close_everything(nb::handle reason) {
  if (has_open_results()) {
    const unseen hidden;
    close_all(reason);
  }
  stop_watching_if_idle();
}

bool is_running() { return outermost.is_running; }

void begin_outermost(bool has_old_hook) {
  stop_watching_if_idle();
  outermost = {true, has_old_hook, mode_stack().count};
}

void end_outermost() {
  outermost = {};
  close_everything(nb::str("its result leaves the converted module"));
}

void bind_entries(nb::module_& module) {
  nb::class_<record>(module, "Record")
      .def(nb::init<bool>())
      .def_ro("fuses", &record::fuses)
      .def_prop_rw("outcome", outcome_of, &record::set_outcome);
  module.def("normalize_as", normalize_as, nb::arg("record"), nb::arg("layer"), optional("x"));
  module.def("normalize_with", normalize_with, nb::arg("record"), optional("x"), nb::arg("arrays"),
             nb::arg("training"), optional("eps"), optional("momentum"), nb::arg("mode"));
  module.def("normalize_together", normalize_together);
  module.def("fuse_or_close", fuse_or_close);
  module.def("add_directly", add_directly, optional("first"), optional("second"),
             nb::arg("in_place"));
  module.def("close_everything", close_everything);
  module.def("close_one", [](nb::handle tensor, bool is_held) {
    const unseen hidden;
    close(tensor, nb::none(), is_held);
  });
  module.def("stop_watching_if_idle", stop_watching_if_idle);
}

}  // namespace cuport::detail::python
