// The patterns of --exclude and --no-copy.
#ifndef CUPORT_TOOLS_FRONT_PATTERNS_HPP
#define CUPORT_TOOLS_FRONT_PATTERNS_HPP

#include <cstddef>
#include <string>
#include <vector>

namespace cuport::detail::front {

/// Whether a pattern matches `path` or a folder that holds it. Folders within its first `root`
/// characters are the project's ancestors, and do not count. A pattern is taken as some names in a
/// row, and as a path from `base`, or from the current folder if that is empty.
bool matches_a_pattern(const std::vector<std::string>& patterns, const std::string& path,
                       std::size_t root, const std::string& base = "");

}  // namespace cuport::detail::front

#endif
