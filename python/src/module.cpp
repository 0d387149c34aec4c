#include "module.hpp"

#include <cuport/place.hpp>

#include <nanobind/stl/string_view.h>

#include <exception>

namespace nb = nanobind;

namespace {

// Every other cuport::error becomes a RuntimeError by itself.
void translate_argument_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const cuport::argument_error& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's signature.
NB_MODULE(_native, module) {
  // A model that outlives the interpreter keeps its records, which is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_argument_error);
  module.attr("version") = CUPORT_VERSION_TEXT;
  module.attr("with_cuda") = CUPORT_WITH_CUDA != 0;
  module.def("gpu_count", [] { return cuport::gpu_count(); });
  module.def("resolve_device",
             [](std::string_view name) { return cuport::parse_place(name).resolve().device(); });
  cuport::detail::python::bind_batch_norm(module);
  cuport::detail::python::bind_context(module);
  cuport::detail::python::bind_layer_call(module);
  cuport::detail::python::bind_entries(module);
  cuport::detail::python::bind_converted_module(module);
  cuport::detail::python::bind_dense(module);
  cuport::detail::python::bind_neat(module);
  cuport::detail::python::bind_pytorch(module);
}
