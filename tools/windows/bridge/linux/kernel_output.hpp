// The driver prints a kernel's printf and assert with vfprintf, one conversion at a time. Windows's
// C runtime does that in its place, so the text has Windows's wide strings, pointers, NaNs and line
// ends, and shares a buffer with what the host prints.
#pragma once

namespace cuport::bridge {

/// `library` is a handle from dlopen, with RTLD_NOW.
void redirect_output_of(void* library);

}  // namespace cuport::bridge
