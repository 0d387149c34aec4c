// Remembers the inputs that a forward pass has overwritten, which its backward pass must not read.
#pragma once

#include <cuport/detail/batch_norm_request.hpp>

namespace cuport::detail::bn {

/// Takes every checked forward call, in place or not.
void note_forward(const request& call);

/// Whether the latest forward call with these statistics worked in place, on this input.
bool input_was_overwritten(const request& call);

}  // namespace cuport::detail::bn
