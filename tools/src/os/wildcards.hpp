// The system's own matching of names against patterns.
#ifndef CUPORT_TOOLS_OS_WILDCARDS_HPP
#define CUPORT_TOOLS_OS_WILDCARDS_HPP

#include <string>

namespace cuport::detail::os {

/// Whether all of `name` matches, where `*` stands for any text and `?` for any character. `[` and
/// `\` stand for themselves. On Windows case is ignored, and `;` parts several patterns.
bool matches_wildcards(const std::string& pattern, const std::string& name);

}  // namespace cuport::detail::os

#endif
