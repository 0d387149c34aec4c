// Text that the build puts into the program; see embedded.cmake.
#ifndef CUPORT_TOOLS_CHECK_MODEL_EMBEDDED_HPP
#define CUPORT_TOOLS_CHECK_MODEL_EMBEDDED_HPP

#include <string_view>

namespace cuport::detail {

std::string_view cuda_model();
std::string_view torch_model();
std::string_view windows_model();

}  // namespace cuport::detail

#endif
