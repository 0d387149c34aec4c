// Finds the host compiler's options among nvcc's.
#ifndef CUPORT_TOOLS_DROPIN_HOST_OPTIONS_HPP
#define CUPORT_TOOLS_DROPIN_HOST_OPTIONS_HPP

#include <cstddef>
#include <string>
#include <vector>

namespace cuport::detail::dropin {

/// The host compiler's options in nvcc's words from `first` to `last`.
struct HostGroup {
  std::size_t first = 0;
  std::size_t last = 0;
  /// It is empty only if -Xcompiler ends the list. A value without options gives one empty word.
  std::vector<std::string> options;
};

std::vector<HostGroup> host_groups(const std::vector<std::string>& nvcc_words);

}  // namespace cuport::detail::dropin

#endif
