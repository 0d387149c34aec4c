// The kernels that C++ keeps in string literals, for NVRTC to compile as the program runs.
#ifndef CUPORT_TOOLS_CHECK_SOURCE_KERNEL_STRINGS_HPP
#define CUPORT_TOOLS_CHECK_SOURCE_KERNEL_STRINGS_HPP

#include <string>

#include "check/source/source_file.hpp"

namespace cuport::detail {

/// The text of the literals that define a function for the GPU, with each character at the offset
/// that it has in the file and the rest blank. It is empty if the file has no such literal.
std::string kernel_strings(const SourceFile& file);

}  // namespace cuport::detail

#endif
