// The formats, and the words that they share. Commands use report.hpp.
#ifndef CUPORT_TOOLS_REPORT_FORMATS_HPP
#define CUPORT_TOOLS_REPORT_FORMATS_HPP

#include <string>
#include <vector>

#include "report/report.hpp"
#include "terminal.hpp"

namespace cuport::detail::report {

/// Errors come first. Each finding has its source line, and its repeats beneath it.
std::string as_text(const Report& report, const Stream& colours);
std::string summary_as_text(const Report& report, const Stream& colours);
std::string as_github_annotations(const Report& report);
std::string as_json(const Report& report);
/// SARIF 2.1.0.
std::string as_sarif(const Report& report);

/// What --list-rules prints for a rule.
std::string line_in_a_list(std::string_view rule, std::string_view summary, const Stream& colours);

const char* name_of(Severity severity);
/// Whether the drop-in cures it, and if not what does.
std::string describe_cure(const Finding& finding);
/// The message, the cure and the details, for the formats that have one field for them all.
std::string describe_fully(const Finding& finding);
/// "a.cu:3:7", without the numbers that are not known.
std::string describe_place(const std::string& path, int line, int column = 0);
/// The gaps as sentences: the first few of each kind, and how many more there are.
std::vector<std::string> describe_gaps(const Report& report);

}  // namespace cuport::detail::report

#endif
