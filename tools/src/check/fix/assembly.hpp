// The code that a compiler generates, without what only says where in the source it came from.
#ifndef CUPORT_TOOLS_CHECK_FIX_ASSEMBLY_HPP
#define CUPORT_TOOLS_CHECK_FIX_ASSEMBLY_HPP

#include <set>
#include <string>

#include "check/fix/linux_compiler.hpp"

namespace cuport::detail {

struct Assembly {
  /// `text` is the output of `compiler`: GCC's assembly, and nvcc's PTX.
  Assembly(const std::string& text, const LinuxCompiler& compiler);

  /// Local labels are numbered in the order of their first use.
  std::string code;
  /// The start of each of the project's lines that gave some of the code.
  std::set<Place> lines;
};

}  // namespace cuport::detail

#endif
