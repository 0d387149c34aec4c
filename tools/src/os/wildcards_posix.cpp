#include <fnmatch.h>

#include "os/wildcards.hpp"
#include "words.hpp"

namespace cuport::detail::os {

bool matches_wildcards(const std::string& pattern, const std::string& name) {
  return fnmatch(replaced(pattern, "[", "[[]").c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

}  // namespace cuport::detail::os
