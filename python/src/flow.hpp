// Fuses a batch norm with the add and the activation behind it, as the model's own code runs.
//
// While a result is open, a torch function mode sees each call that its thread makes:
//
//     layer(x) --> open --- add ---> open --- activation ---> one kernel for all three
//                   |                 |
//                   +-----------------+------ anything else --> computed; PyTorch goes on
//
// An open result is hollow if the layer's previous one was fused. Otherwise it is computed at once,
// as an ordinary tensor, and only watched. So other code meets a hollow tensor just when the data
// flow changes. Nothing stays open past the outermost converted module's call.
//
// Every function needs the GIL, and torch functions to be off.
#pragma once

#include <nanobind/nanobind.h>

#include "layer_call.hpp"

namespace cuport::detail::python {

/// Whether this thread has open results.
bool has_open_results();

/// Closes what a batch norm is about to read.
void make_way(nanobind::handle x, nanobind::handle mean);

/// A new open result. `owner` is the layer's record, and `mode` its `training`.
nanobind::object open_output(nanobind::handle owner, layer_call&& call, bool mode,
                             bool grad_enabled);

/// The fused operator's output, or null if PyTorch is to run it.
nanobind::object fuse_activation(nanobind::handle y, activation function);
nanobind::object fuse_add(nanobind::handle first, nanobind::handle second, bool in_place);

bool is_open(nanobind::handle tensor);

// Closing gives a hollow tensor its values. `reason` is for the report.

/// Does nothing unless it is open, on any thread. `is_held` says that C++ code is using it.
void close(nanobind::handle tensor, nanobind::handle reason, bool is_held = false);
void close_all(nanobind::handle reason);

/// Takes the mode off this thread's stack, if it is on top and no result is open.
void stop_watching_if_idle();

}  // namespace cuport::detail::python
