// The vendored headers whose faults become the project's, since its own code includes them.
#ifndef CUPORT_TOOLS_CHECK_SOURCE_VENDORED_HPP
#define CUPORT_TOOLS_CHECK_SOURCE_VENDORED_HPP

#include <set>

#include "check/source/project.hpp"

namespace cuport::detail {

/// Leaves out a library that tests _MSC_VER, since its makers have ported it.
std::set<const SourceFile*> unported_vendored_headers(const Project& project);

}  // namespace cuport::detail

#endif
