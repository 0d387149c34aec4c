// Turns what the engine recorded of a project's build into findings, gaps, notes and a summary.
#ifndef CUPORT_TOOLS_JUDGE_JUDGE_HPP
#define CUPORT_TOOLS_JUDGE_JUDGE_HPP

#include <functional>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace cuport::detail::judging {

/// One run of the engine. Every path is absolute, and the first three members are the request's.
struct Build {
  std::string build_file;
  std::string root;
  std::string system;
  /// The chosen sources. Each that the build leaves out, or that is excluded, is listed as a gap.
  std::vector<std::string> sources;
  /// The path of the engine's RESULT.json.
  std::string result;
  /// The user named targets or asked for no CUDA, so the build is meant to leave sources out.
  bool is_partial = false;
};

struct Verdict {
  /// It has no rules yet. Its summary lacks the first line, which is made from `headline`.
  report::Report report;
  /// "Compiled 2 files for MSVC 19.44 (2 with clang-cl)". The caller adds the counts of findings,
  /// which are known only after suppression.
  std::string headline;
  /// A build or a test failed.
  bool has_failed = false;
  /// Something that should have been built was not, through no known fault of the project's.
  bool is_incomplete = false;
  std::vector<std::string> output_folders;
};

using IsExcluded = std::function<bool(const std::string& absolute_path)>;

/// `command` is "verify", "build" or "test". A build that failed has an error among the findings,
/// or makes the verdict incomplete. Throws if a result cannot be read.
Verdict judge(const std::vector<Build>& builds, const std::string& command,
              const IsExcluded& is_excluded);

const std::vector<report::Rule>& rules();

}  // namespace cuport::detail::judging

#endif
