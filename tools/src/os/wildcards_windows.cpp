#include "os/wildcards.hpp"
#include "os/windows.hpp"
// This header needs <windows.h> before it.
#include <shlwapi.h>

namespace cuport::detail::os {

bool matches_wildcards(const std::string& pattern, const std::string& name) {
  return PathMatchSpecW(widen(name).c_str(), widen(pattern).c_str()) != FALSE;
}

}  // namespace cuport::detail::os
