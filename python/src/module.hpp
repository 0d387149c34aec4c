// The parts of cuport._native. cuport/_native.pyi declares the same for Python.
#pragma once

#include <nanobind/nanobind.h>

namespace cuport::detail::python {

/// An argument that may be None.
inline auto optional(const char* name) { return nanobind::arg(name).none(); }

void bind_batch_norm(nanobind::module_& module);
void bind_context(nanobind::module_& module);
void bind_converted_module(nanobind::module_& module);
void bind_entries(nanobind::module_& module);
void bind_layer_call(nanobind::module_& module);
void bind_dense(nanobind::module_& module);
void bind_neat(nanobind::module_& module);
void bind_pytorch(nanobind::module_& module);

}  // namespace cuport::detail::python
