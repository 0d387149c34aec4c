// Decides whose each diagnostic is: a finding in the user's code, or a failure of cuport's.
#ifndef CUPORT_TOOLS_JUDGE_BLAME_HPP
#define CUPORT_TOOLS_JUDGE_BLAME_HPP

#include "judge/notebook.hpp"
#include "judge/project.hpp"

namespace cuport::detail::judging {

/// It is false if the file has no verdict, since the toolchain failed on it.
bool judge_compile(const Project& project, const Compile& compile, Notebook& notebook);

}  // namespace cuport::detail::judging

#endif
