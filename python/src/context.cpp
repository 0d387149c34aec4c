#include "context.hpp"

#include <cuport/error.hpp>

#include "module.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

// Never freed: Python has shut down before static destructors run.
const callbacks* connected = nullptr;

void connect(nb::handle flow) {
  auto* found = new callbacks;
  // NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name.
#define CUPORT_FIND(name) found->name = flow.attr(#name)
  CUPORT_FIND(pending_class), CUPORT_FIND(mode);
  CUPORT_FIND(harmless_mode_class), CUPORT_FIND(adds), CUPORT_FIND(activations);
  CUPORT_FIND(dropouts), CUPORT_FIND(readers), CUPORT_FIND(unseen), CUPORT_FIND(mode_count);
  CUPORT_FIND(mode_at), CUPORT_FIND(push_mode), CUPORT_FIND(pop_mode), CUPORT_FIND(swap_insides);
  CUPORT_FIND(is_grad_enabled), CUPORT_FIND(is_inference_mode_enabled);
  CUPORT_FIND(saved_tensor_hooks), CUPORT_FIND(functorch_is_active), CUPORT_FIND(is_tracing);
  CUPORT_FIND(dispatch_mode_count), CUPORT_FIND(forward_ad), CUPORT_FIND(new_hollow);
  CUPORT_FIND(record_hollow), CUPORT_FIND(compute_late), CUPORT_FIND(is_unchanged);
  CUPORT_FIND(activate), CUPORT_FIND(record_call), CUPORT_FIND(record_together);
  CUPORT_FIND(by_operators), CUPORT_FIND(is_sole_owner), CUPORT_FIND(set_frame_hook);
  CUPORT_FIND(module_registry), CUPORT_FIND(gate_into_output);
#undef CUPORT_FIND
  connected = found;
}

}  // namespace

const callbacks& python() {
  if (connected == nullptr) throw error("Import cuport.torch before calling this.");
  return *connected;
}

const attribute_names& names() {
  static const auto* const made = new attribute_names;
  return *made;
}

bool is_transformed() {
  const callbacks& api = python();
  return is_true(api.functorch_is_active()) || is_true(api.is_tracing()) ||
         nb::cast<int>(api.dispatch_mode_count()) > 0 ||
         nb::cast<int>(api.forward_ad.attr(names().current_level)) >= 0;
}

bool needs_pytorchs_operators(bool grad_enabled) {
  return is_transformed() || (grad_enabled && !python().saved_tensor_hooks(true).is_none());
}

unseen::unseen(bool needed) {
  if (!needed) return;
  nb::object guard = python().unseen();
  guard.attr(names().enter)();
  guard_ = std::move(guard);
}

unseen::~unseen() {
  if (!guard_.is_valid()) return;
  const nb::error_scope keeps_any_error;
  Py_XDECREF(PyObject_CallMethodObjArgs(guard_.ptr(), names().exit.ptr(), Py_None, Py_None, Py_None,
                                        nullptr));
}

void bind_context(nb::module_& module) {
  module.def("connect_flow", connect);
  module.def("is_transformed", is_transformed);
  module.def("needs_pytorchs_operators",
             [] { return needs_pytorchs_operators(is_true(python().is_grad_enabled())); });
}

}  // namespace cuport::detail::python
