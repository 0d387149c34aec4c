#include "check/fix/mending.hpp"

#include <cuport/config.hpp>

#include "check/fix/trial.hpp"

namespace cuport::detail {
namespace {

// A pass makes the edits that overlapped others in the one before. Two are seldom exceeded.
constexpr int kMostPasses = 8;

/// Why each finding was withdrawn, so that no later pass tries it again.
using Withdrawals = std::map<std::pair<Place, const Rule*>, std::string>;

}  // namespace

std::map<std::string, std::size_t> mend(Project& project, const CheckOptions& options,
                                        Report& report) {
  std::map<std::string, std::size_t> total;
  Withdrawals withdrawals;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const std::vector<Group> groups = choose_groups(report.findings);
    if (groups.empty()) break;
    const std::vector<const Group*> accepted =
        try_groups(groups, report.parses, CompileFlags(project, options));
    for (const Group& group : groups) {
      for (const Finding* finding : group.findings) {
        if (finding->edits.empty())
          withdrawals[{finding->place, finding->found_by}] = finding->withheld;
      }
    }
    if (!accepted.empty()) {
      for (const Group* group : accepted) {
        for (const Finding* finding : group->findings) ++total[finding->rule];
      }
      const Rewriting rewriting(accepted);
      Withdrawals moved;
      for (auto& [key, reason] : withdrawals)
        moved[{rewriting.to_new(key.first), key.second}] = std::move(reason);
      withdrawals = std::move(moved);
      for (SourceFile* file : project.checked_files()) {
        const auto edits = rewriting.edits.find(file);
        if (edits != rewriting.edits.end() && !edits->second.empty()) file->apply(edits->second);
      }
      report = analyse(project, options);
    }
    for (Finding& finding : report.findings) {
      const auto reason = withdrawals.find({finding.place, finding.found_by});
      if (reason != withdrawals.end()) finding.withhold(reason->second);
    }
    withhold_broken_groups(report.findings);
  }
  if (CUPORT_WINDOWS && !total.empty())
    report.notes.emplace_back("On Windows, the edits are checked for Windows alone.");
  return total;
}

}  // namespace cuport::detail
