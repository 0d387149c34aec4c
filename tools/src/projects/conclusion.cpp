#include "projects/conclusion.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "check/source/reading.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace cuport::detail::projects {
namespace {

/// Returns how many there were.
std::size_t leave_out_silenced(std::vector<report::Finding>& findings,
                               const front::Options& options) {
  const std::string disabled = join(options.disabled_rules, " ");
  std::map<std::string, front::Suppressions> by_file;
  const auto is_silenced = [&](const report::Finding& finding) {
    const auto [entry, is_new] = by_file.try_emplace(finding.path);
    if (const auto file = is_new ? lexed(finding.path, "cuport:") : nullptr)
      entry->second = file->suppressions();
    return is_one_of(finding.rule, disabled) || entry->second.name(finding.rule, finding.line);
  };
  const std::size_t count = findings.size();
  findings.erase(std::remove_if(findings.begin(), findings.end(), is_silenced), findings.end());
  return count - findings.size();
}

/// It says "no errors" only if none was hidden.
std::string first_line(const judging::Verdict& verdict, std::size_t silenced, std::size_t known) {
  const std::vector<report::Finding>& findings = verdict.report.findings;
  const auto errors = static_cast<std::size_t>(std::count_if(
      findings.begin(), findings.end(),
      [](const report::Finding& finding) { return finding.severity == report::Severity::error; }));
  std::string found =
      text("{}, {}", counted(errors, "error"), counted(findings.size() - errors, "warning"));
  if (findings.empty())
    found = known > 0 ? "no new finding" : silenced > 0 ? "no finding to show" : "no errors";
  if (findings.empty() && verdict.is_incomplete) found = "no verdict";
  std::string line = text("{}: {}.", verdict.headline, found);
  if (known > 0) line += text(" The baseline has {} more.", known);
  if (silenced > 0)
    line += text(" {} {} silenced.", counted(silenced, "finding"), silenced == 1 ? "is" : "are");
  return line;
}

/// Standard output holds nothing but the report, unless that is for a person.
void print_output_folders(const judging::Verdict& verdict, const std::string& format) {
  for (const std::string& folder : verdict.output_folders) {
    standard_error().write("The Windows build is in this folder:\n");
    (format == "text" ? standard_output() : standard_error()).write(folder + "\n");
  }
}

}  // namespace

int conclude(judging::Verdict& verdict, const front::Options& options, front::Baseline& baseline,
             const front::Baseline::IsExamined& is_examined) {
  report::Report& report = verdict.report;
  std::stable_sort(report.findings.begin(), report.findings.end(),
                   [](const auto& a, const auto& b) {
                     return std::tie(a.path, a.line) < std::tie(b.path, b.line);
                   });
  const std::size_t silenced = leave_out_silenced(report.findings, options);
  const std::size_t known = baseline.leave_out_known(report, is_examined);
  report.summary.insert(report.summary.begin(), first_line(verdict, silenced, known));
  const bool only_verifies = options.verb == front::Verb::verify;
  if (!only_verifies) {
    report.fields.push_back(
        report::field("output", verdict.output_folders.empty() ? "" : verdict.output_folders[0]));
  }
  report::print(report, options.format);
  print_output_folders(verdict, options.format);
  // Nothing that hides a finding makes up for the products of a build that failed.
  if (!only_verifies && verdict.has_failed) return kExitFindings;
  const int status = report::exit_status(report, options.fail_on);
  return verdict.is_incomplete && (only_verifies || status == kExitClean) ? kExitFailure : status;
}

}  // namespace cuport::detail::projects
