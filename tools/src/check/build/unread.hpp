// The build files whose options are not checked, which the verdict must name.
#ifndef CUPORT_TOOLS_CHECK_BUILD_UNREAD_HPP
#define CUPORT_TOOLS_CHECK_BUILD_UNREAD_HPP

#include <vector>

#include "check/source/project.hpp"
#include "report/report.hpp"

namespace cuport::detail::build {

/// A gap for each file of another build system that compiles something, and for each CMake,
/// Python or TOML file that cannot be parsed.
std::vector<report::Gap> unread_files(const Project& project);

}  // namespace cuport::detail::build

#endif
