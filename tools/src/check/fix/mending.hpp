// Makes the findings' edits, once they are checked.
#ifndef CUPORT_TOOLS_CHECK_FIX_MENDING_HPP
#define CUPORT_TOOLS_CHECK_FIX_MENDING_HPP

#include <cstddef>
#include <map>
#include <string>

#include "check/analysis.hpp"

namespace cuport::detail {

/// Edits the project in memory until `report`, which it keeps up to date, has nothing more that
/// --fix mends. Returns how many findings of each rule it mended.
std::map<std::string, std::size_t> mend(Project& project, const CheckOptions& options,
                                        Report& report);

}  // namespace cuport::detail

#endif
