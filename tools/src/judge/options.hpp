// The options at which a compiler stops, and those that it ignores though they matter.
#ifndef CUPORT_TOOLS_JUDGE_OPTIONS_HPP
#define CUPORT_TOOLS_JUDGE_OPTIONS_HPP

#include "judge/diagnostics.hpp"
#include "judge/notebook.hpp"

namespace cuport::detail::judging {

bool is_about_an_option(const Diagnostic& diagnostic);
void judge_option(const Project& project, const Compile& compile, const Diagnostic& diagnostic,
                  Notebook& notebook);

}  // namespace cuport::detail::judging

#endif
