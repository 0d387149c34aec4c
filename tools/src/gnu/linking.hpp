// Links as GCC would, and leaves a file of the name that make asked for: prog is a script that runs
// prog.exe, and libx.so is the import library of libx.dll.
#ifndef CUPORT_TOOLS_GNU_LINKING_HPP
#define CUPORT_TOOLS_GNU_LINKING_HPP

#include <string>

#include "gnu/link_inputs.hpp"

namespace cuport::detail::gnu {

/// The file that Windows runs, for the program that make calls `output`.
std::string program_for(const std::string& output);

/// Returns the linker's exit status. `temporary` is a folder for the command's own files.
int link(const Kit& kit, const LinkInputs& inputs, const std::string& output, bool is_shared,
         const std::string& temporary);

}  // namespace cuport::detail::gnu

#endif
