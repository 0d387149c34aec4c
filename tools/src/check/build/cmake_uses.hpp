// What the words of CMake's commands are given to, directly or through variables.
#ifndef CUPORT_TOOLS_CHECK_BUILD_CMAKE_USES_HPP
#define CUPORT_TOOLS_CHECK_BUILD_CMAKE_USES_HPP

#include "check/build/cmake_targets.hpp"

namespace cuport::detail::build {

std::map<const SourceFile*, std::vector<Mention>> words_with_uses(const CMakeTargets& targets);

}  // namespace cuport::detail::build

#endif
