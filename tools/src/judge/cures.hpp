// Gives a finding the cause and the cure that `cuport explain` knows for its message.
#ifndef CUPORT_TOOLS_JUDGE_CURES_HPP
#define CUPORT_TOOLS_JUDGE_CURES_HPP

#include <string>

#include "judge/diagnostics.hpp"
#include "report/report.hpp"

namespace cuport::detail::judging {

/// `message` is a line as Microsoft's or NVIDIA's tools print it. It is false, and the finding
/// stays as it is, if no rule of `cuport check` has that symptom.
bool add_cure(report::Finding& finding, const std::string& message, bool has_dropin,
              const std::string& source_line = "");
bool add_cure(report::Finding& finding, const Diagnostic& diagnostic, bool has_dropin,
              const std::string& source_line);
/// Whether `cuport check` has a rule for the finding's cause.
bool is_known_to_check(const report::Finding& finding);

}  // namespace cuport::detail::judging

#endif
