// Finds the line at which CMake, make, ninja or Python stopped, and why.
#ifndef CUPORT_TOOLS_JUDGE_BUILD_FAILURES_HPP
#define CUPORT_TOOLS_JUDGE_BUILD_FAILURES_HPP

#include <string>

#include "judge/notebook.hpp"

namespace cuport::detail::judging {

/// `name` is a path as the build gave it to a tool.
void add_missing_source(const Project& project, const std::string& name, Notebook& notebook);
/// `is_explained` says that a compile or a link accounts for the failure.
void judge_failure(const Project& project, const Failure& failure, bool is_explained,
                   Notebook& notebook);

}  // namespace cuport::detail::judging

#endif
