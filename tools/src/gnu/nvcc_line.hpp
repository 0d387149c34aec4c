// A command line that was written for Linux's nvcc.
#ifndef CUPORT_TOOLS_GNU_NVCC_LINE_HPP
#define CUPORT_TOOLS_GNU_NVCC_LINE_HPP

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dropin/translation.hpp"
#include "words.hpp"

namespace cuport::detail::gnu {

/// Options are named by their short names, and several by a space-separated list of those.
struct NvccLine {
  /// `words` are without response files.
  explicit NvccLine(const Words& words);

  bool has(std::string_view names) const;
  /// The last value of the option; empty if there is none.
  std::string last(std::string_view name) const;
  /// nvcc's own options, without those `left_out`.
  Words own_words(std::string_view left_out) const;
  /// The same, and the host's options, as nvcc.exe needs them.
  dropin::Translation for_windows(std::string_view left_out) const;

  struct Option {
    std::string name;
    std::optional<std::string> value;
  };
  std::vector<Option> own;
  Words for_host;
  Words sources;
  /// In GCC's spelling. The sources are among these, since the order counts.
  Words for_linker;
};

}  // namespace cuport::detail::gnu

#endif
