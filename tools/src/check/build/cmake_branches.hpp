// Which platforms take each branch of CMake's `if`. Only a known test of the platform excludes one.
#ifndef CUPORT_TOOLS_CHECK_BUILD_CMAKE_BRANCHES_HPP
#define CUPORT_TOOLS_CHECK_BUILD_CMAKE_BRANCHES_HPP

#include <set>

#include "check/build/cmake_commands.hpp"

namespace cuport::detail::build {

using Names = std::set<std::string_view>;

/// Sets each command's `reach` and `is_versioned`. Returns the variables that tell the platform:
/// CMake's own, and those that the project sets under a test of one.
Names mark_branches(std::vector<CMakeCommand>& commands);

}  // namespace cuport::detail::build

#endif
