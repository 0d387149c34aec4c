// The C++ and CUDA that a script gives as strings to PyTorch's load_inline, CuPy, NVRTC or PyCUDA.
#ifndef CUPORT_TOOLS_CHECK_BUILD_INLINE_SOURCES_HPP
#define CUPORT_TOOLS_CHECK_BUILD_INLINE_SOURCES_HPP

#include <string>
#include <vector>

#include "check/source/source_file.hpp"

namespace cuport::detail::build {

struct InlineSource {
  bool is_cuda = false;
  bool is_kernel_text = false;
  /// Each character has the offset that it has in the script. The rest is blank.
  std::string code;
};

std::vector<InlineSource> inline_sources(const SourceFile& file);

}  // namespace cuport::detail::build

#endif
