#include "check/run_check.hpp"

#include <algorithm>
#include <stdexcept>

#include "check/analysis.hpp"
#include "check/build/unread.hpp"
#include "check/clang/library.hpp"
#include "check/fix/mending.hpp"
#include "check/fix/saving.hpp"
#include "check/output/diff.hpp"
#include "check/output/manual.hpp"
#include "check/output/verdict.hpp"
#include "front/baseline.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void validate(const CheckOptions& options) {
  if (options.diff && options.format != "text") {
    throw std::invalid_argument("--diff prints a patch, so it cannot go with --format");
  }
  if (options.write_baseline && options.diff && !options.fix) {
    throw std::invalid_argument("--diff changes no file, so it cannot go with --write-baseline");
  }
}

}  // namespace

int run_check(const front::Options& given) {
  const Stream out = standard_output();
  if (given.list_rules) {
    out.write(list_of_rules(out));
    return kExitClean;
  }
  if (!given.explained_rule.empty()) {
    out.write(explain(given.explained_rule));
    return kExitClean;
  }
  const front::Options options = front::completed(given);
  validate(options);
  front::Baseline baseline(options, front::Finder::check);
  libclang();
  Project project(options);
  Report report = analyse(project, options);
  std::size_t mended = 0;
  if (options.fix || options.diff) {
    for (const auto& [rule, count] : mend(project, options, report)) mended += count;
  }
  const std::size_t saved = options.fix ? save(project) : 0;

  report::Report shown = as_plain_report(report);
  for (report::Gap& gap : build::unread_files(project)) shown.gaps.push_back(std::move(gap));
  if (options.fix) {
    shown.summary.push_back(
        text("Mended {} in {}.", counted(mended, "finding"), counted(saved, "file")));
  } else if (options.diff) {
    shown.summary.push_back(text("--fix would mend {}. After that:", counted(mended, "finding")));
  }
  const std::size_t known = baseline.leave_out_known(shown, [&project](const std::string& path) {
    const SourceFile* file = project.find(path);
    return file != nullptr && file->is_checked;
  });
  shown.summary.push_back(totals(report, shown, known));
  if (options.diff) {
    for (const SourceFile* file : project.checked_files())
      out.write_bytes(unified_diff(*file, out));
    report::print_summary(shown);
  } else {
    report::print(shown, options.format);
  }
  const auto is_refusal = [](const report::Gap& gap) { return gap.kind == "refused"; };
  if (std::any_of(shown.gaps.begin(), shown.gaps.end(), is_refusal)) return kExitFailure;
  const bool has_unmade_edits = mended > 0 && !options.fix && options.fail_on != "never";
  return has_unmade_edits ? kExitFindings : report::exit_status(shown, options.fail_on);
}

}  // namespace cuport::detail
