// The Windows toolchain is the Python program in tools/windows/, since it needs pip anyway.
#ifndef CUPORT_TOOLS_WINDOWS_PROGRAM_HPP
#define CUPORT_TOOLS_WINDOWS_PROGRAM_HPP

#include "os/process.hpp"

namespace cuport::detail::windows {

/// Throws on Windows, which has the real compilers.
void require_linux();
/// The command that runs that program with these arguments. Throws if it, or Python, is missing.
os::Words command_for(const os::Words& arguments);

}  // namespace cuport::detail::windows

#endif
