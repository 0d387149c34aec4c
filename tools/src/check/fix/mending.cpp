#include "check/fix/mending.hpp"

#include "check/fix/proof.hpp"
#include "os/files.hpp"
#include "os/scratch.hpp"

namespace cuport::detail {
namespace {

// A pass makes the edits that overlapped others in the one before. Two are seldom exceeded.
constexpr int kMostPasses = 8;

}  // namespace

// The last pass makes no edit. It is what a second run would begin with, so that changes nothing.
std::map<std::string, std::size_t> mend(Project& project, const CheckOptions& options,
                                        Report& report) {
  std::map<std::string, std::size_t> counts;
  const os::Scratch scratch;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    // The groups that waited for one which has no proof get their turn in the same pass.
    const CompileFlags flags(project, options);
    std::vector<Group> groups;
    Groups proven;
    while (proven.empty() && !(groups = choose_groups(report.findings)).empty()) {
      proven = prove(groups, report, flags, real_path(scratch.path_of("proof")));
    }
    if (proven.empty()) break;

    for (const Group* group : proven) {
      for (const Finding* finding : group->findings) ++counts[finding->rule];
    }
    const Rewriting rewriting(proven);
    for (SourceFile* file : project.checked_files()) {
      const auto edits = rewriting.edits.find(file);
      if (edits != rewriting.edits.end() && !edits->second.empty()) file->apply(edits->second);
    }
    report = analyse(project, options, report.shared_headers);
  }
  withhold_broken_groups(report.findings);
  return counts;
}

}  // namespace cuport::detail
