// The compiles of a compile_commands.json, as Windows's compilers need them.
#ifndef CUPORT_TOOLS_GNU_DATABASE_HPP
#define CUPORT_TOOLS_GNU_DATABASE_HPP

#include <string>
#include <vector>

namespace cuport::detail::gnu {

struct Compile {
  /// "cl" or "nvcc".
  std::string tool;
  /// Both are absolute. The source may be missing.
  std::string folder;
  std::string source;
  /// Without the source, -c or any output.
  std::vector<std::string> words;
};

/// Those of C, C++ and CUDA, each once. Throws if the file is not a compilation database.
std::vector<Compile> compiles_of(const std::string& database);

}  // namespace cuport::detail::gnu

#endif
