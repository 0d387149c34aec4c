// From the judge's verdict to what is printed, and to the exit status.
#ifndef CUPORT_TOOLS_PROJECTS_CONCLUSION_HPP
#define CUPORT_TOOLS_PROJECTS_CONCLUSION_HPP

#include "front/baseline.hpp"
#include "front/command.hpp"
#include "judge/judge.hpp"

namespace cuport::detail::projects {

/// Leaves out the findings that are disabled, ignored by a comment or in the baseline, prints the
/// report, and returns the exit status. `verdict` is left with the report as it was printed.
int conclude(judging::Verdict& verdict, const front::Options& options, front::Baseline& baseline,
             const front::Baseline::IsExamined& is_examined);

}  // namespace cuport::detail::projects

#endif
