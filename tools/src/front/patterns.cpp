#include "front/patterns.hpp"

#include "os/files.hpp"
#include "os/wildcards.hpp"
#include "text.hpp"

namespace cuport::detail::front {
namespace {

/// Whether the pattern matches some names in a row of `path`, and not only because it matches one
/// of the folders in its first `root` characters, which are the project's ancestors.
bool matches_below(const std::string& pattern, const std::string& path, std::size_t root) {
  for (std::size_t begin = 0; begin < path.size(); ++begin) {
    if (begin > 0 && path[begin - 1] != '/') continue;
    for (std::size_t end = begin + 1; end <= path.size(); ++end) {
      if (end < path.size() && path[end] != '/') continue;
      if (!os::matches_wildcards(pattern, path.substr(begin, end - begin))) continue;
      if (end > root) return true;
      break;
    }
  }
  return false;
}

}  // namespace

bool matches_a_pattern(const std::vector<std::string>& patterns, const std::string& path,
                       std::size_t root, const std::string& base) {
  for (std::string pattern : patterns) {
    while (ends_with(pattern, "/")) pattern.pop_back();
    if (matches_below(pattern, path, root) || matches_below(real_path(pattern, base), path, root))
      return true;
  }
  return false;
}

}  // namespace cuport::detail::front
