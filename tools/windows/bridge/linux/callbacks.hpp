// Gives each Windows function that CUDA may call a function of its own on Linux. Since the pointer
// to the user's data is left alone, a graph can be read back, cloned and run any number of times.
#pragma once

#include "../halves.hpp"

namespace cuport::bridge {

/// Linux's function that calls this one of Windows, with up to five integers or pointers.
Word callback_for_linux(Word function);

/// Undoes callback_for_linux.
Word callback_for_windows(Word function);

/// New code that puts `value` in the register r9, and jumps to `function`. It is never freed.
Word bind_r9(Word function, Word value);

}  // namespace cuport::bridge
