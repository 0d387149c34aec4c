// What `check` refuses to read. docs/check.md lists the same figures.
#ifndef CUPORT_TOOLS_CHECK_SOURCE_LIMITS_HPP
#define CUPORT_TOOLS_CHECK_SOURCE_LIMITS_HPP

#include <cstddef>

namespace cuport::detail {

/// Of brackets, of conditionals, and of the operators in one #if. clang stops here too.
constexpr int kDeepestNesting = 256;
constexpr std::size_t kLargestFileMebibytes = 8;

// The CPU time of one parse: a base, more for the CUDA toolkit's headers and for a library such as
// PyTorch or Thrust, and more for each part of the project's own text in the unit.
constexpr int kParseSeconds = 6;
constexpr int kToolkitSeconds = 10;
constexpr int kLibrarySeconds = 180;
constexpr std::size_t kBytesPerParseSecond = 20000;

}  // namespace cuport::detail

#endif
