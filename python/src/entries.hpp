// Where a converted model's calls enter the fusion: its layers, and the uses of their results.
#pragma once

#include <nanobind/nanobind.h>

namespace cuport::detail::python {

// These two return None to leave the call to PyTorch.

/// What PyTorch's batch norm `layer` gives on one process. `owner` is its record.
nanobind::object normalize_as(nanobind::handle owner, nanobind::handle layer, nanobind::handle x);

/// What an activation module with these attributes gives for an open result.
nanobind::object activate_directly(nanobind::handle y, const nanobind::tuple& spelling,
                                   const nanobind::dict& attributes);

/// Closes this thread's open results.
void close_everything(nanobind::handle reason);

/// Results stay open only between the next two calls.
bool is_running();
void begin_outermost(bool has_old_hook);
void end_outermost();

}  // namespace cuport::detail::python
