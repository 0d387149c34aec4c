// The Windows toolchain is the Python program in tools/windows/, since it needs pip anyway.
#ifndef CUPORT_TOOLS_WINDOWS_PROGRAM_HPP
#define CUPORT_TOOLS_WINDOWS_PROGRAM_HPP

#include "os/process.hpp"

namespace cuport::detail::windows {

/// Has that program take this one's place. Throws if it, or Python, is missing.
int hand_over(const os::Words& arguments);

/// The same for one of that program's subcommands.
int hand_over_to(const char* subcommand, os::Words arguments);

}  // namespace cuport::detail::windows

#endif
