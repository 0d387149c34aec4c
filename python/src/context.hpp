// What PyTorch is doing around a call, and the parts of cuport.torch that the fusion calls.
// Every function needs the GIL.
#pragma once

#include <nanobind/nanobind.h>

namespace cuport::detail::python {

inline nanobind::object interned(const char* text) {
  return nanobind::steal(PyUnicode_InternFromString(text));
}

/// cuport/torch/_flow.py gives these.
struct callbacks {
  nanobind::object pending_class, mode, harmless_mode_class;
  nanobind::object adds, activations, dropouts, readers;
  nanobind::object unseen, mode_count, mode_at, push_mode, pop_mode, swap_insides;
  nanobind::object is_grad_enabled, is_inference_mode_enabled, saved_tensor_hooks;
  nanobind::object functorch_is_active, is_tracing, dispatch_mode_count, forward_ad;
  nanobind::object new_hollow, record_hollow, compute_late, is_unchanged, activate;
  nanobind::object record_call, record_together, by_operators, is_sole_owner;
  nanobind::object gate_into_output, set_frame_hook, module_registry;
};

/// Looking an attribute up by a C string would make a Python string each time.
struct attribute_names {
  nanobind::object enter = interned("__enter__"), exit = interned("__exit__");
  nanobind::object kind = interned("__class__"), current_level = interned("_current_level");
  nanobind::object grad_fn = interned("grad_fn"), use_count = interned("_use_count");
  nanobind::object detach = interned("detach_"), inplace = interned("inplace");
  nanobind::object to_save = interned("to_save"), saved_tensors = interned("saved_tensors");
  nanobind::object needs_input_grad = interned("needs_input_grad"), rest = interned("rest");
  nanobind::object parameters = interned("_parameters"), buffers = interned("_buffers");
  nanobind::object weight = interned("weight"), bias = interned("bias");
  nanobind::object mean = interned("running_mean"), variance = interned("running_var");
  nanobind::object count = interned("num_batches_tracked"), training = interned("training");
  nanobind::object tracks = interned("track_running_stats"), eps = interned("eps");
  nanobind::object momentum = interned("momentum"), slope = interned("negative_slope");
  nanobind::object least = interned("min_val"), most = interned("max_val");
  nanobind::object approximate = interned("approximate"), forward = interned("forward");
  nanobind::object call = interned("_call_impl");
  nanobind::object materialize_grads = interned("materialize_grads");
  nanobind::object site = interned("_conversion"), record = interned("record");
  nanobind::object children = interned("_modules"), backward_hooks = interned("_backward_hooks");
};

const callbacks& python();
const attribute_names& names();

inline bool is_true(nanobind::handle value) { return value.ptr() == Py_True; }

/// The entry of a dict, or a null handle.
inline nanobind::handle entry(nanobind::handle dict, nanobind::handle key) {
  return PyDict_GetItem(dict.ptr(), key.ptr());
}

/// Whether a tracer, a transform or a dispatch mode needs to see each operator.
bool is_transformed();

/// That, or the saved tensors go through hooks.
bool needs_pytorchs_operators(bool grad_enabled);

/// While it lasts, no torch function mode or subclass sees the calls of this thread.
class unseen {
 public:
  explicit unseen(bool needed = true);
  unseen(const unseen&) = delete;
  unseen& operator=(const unseen&) = delete;
  ~unseen();

 private:
  nanobind::object guard_;
};

}  // namespace cuport::detail::python
