// The words of any kind of build file that both Linux and Windows are given.
#ifndef CUPORT_TOOLS_CHECK_BUILD_SHARED_WORDS_HPP
#define CUPORT_TOOLS_CHECK_BUILD_SHARED_WORDS_HPP

#include <string>
#include <string_view>
#include <vector>

#include "check/source/source_file.hpp"

namespace cuport::detail::build {

struct SharedWord {
  std::string_view text;
  Offset begin = 0;
  /// The token that holds it.
  int token = 0;
};

/// Of a script, those in its strings. What is only printed or compared is left out.
std::vector<SharedWord> shared_words(const SourceFile& file);
/// The same, also for a Python file that is no build script.
std::vector<SharedWord> shared_words_of_any(const SourceFile& file);

}  // namespace cuport::detail::build

#endif
