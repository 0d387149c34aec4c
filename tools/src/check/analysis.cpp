#include "check/analysis.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "check/fix/groups.hpp"
#include "check/output/gaps.hpp"
#include "check/source/vendored.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// MSVC has no part in a kernel that NVRTC compiles, but its `long` is the host's.
constexpr std::string_view kRulesOfKernelText = "long-width long-vector";

using Files = std::set<const SourceFile*>;

/// Runs the detectors that come after the parses.
void detect(const Facts& facts, const Files& vendored, std::vector<Finding>& findings) {
  const std::vector<SourceFile*> checked = facts.project().checked_files();
  std::vector<const SourceFile*> files(checked.begin(), checked.end());
  files.insert(files.end(), vendored.begin(), vendored.end());
  for (const Rule& rule : all_rules()) {
    Context context(rule, facts, findings);
    for (const SourceFile* file : files) {
      const auto detector = file->is_build_file() ? rule.on_build_file : rule.on_source;
      if (detector != nullptr) detector(context, *file);
    }
    if (rule.on_project != nullptr) rule.on_project(context);
  }
}

bool applies(const Facts& facts, const Files& vendored, const Finding& finding) {
  const auto [file, offset] = finding.place;
  if ((!file->is_checked && vendored.count(file) == 0) ||
      facts.is_silenced(finding.rule, finding.place))
    return false;
  if (file->is_kernel_text && !is_one_of(finding.rule, kRulesOfKernelText)) return false;
  if (finding.is_guess_about_template && facts.sight().has(finding.place, Sight::kInstantiated))
    return false;
  const Reach reach = file->reach_at(offset);
  return finding.found_by->covers_windows_branches ? reach.on_windows : reach.is_shared();
}

void leave_vendored(Finding& finding) {
  finding.edits.clear();
  if (!finding.withheld.empty()) finding.advice = finding.found_by->advice;
  finding.advice.insert(0, "This header is vendored, so --fix leaves it. ");
}

/// Sorts the findings, and keeps one of those that several parses or instances gave.
void put_in_order(std::vector<Finding>& findings) {
  const auto key = [](const Finding& finding) {
    return std::tie(finding.place.file->path, finding.place.offset, finding.found_by);
  };
  std::vector<Finding*> order;
  order.reserve(findings.size());
  for (Finding& finding : findings) order.push_back(&finding);
  std::stable_sort(order.begin(), order.end(), [&](auto* a, auto* b) { return key(*a) < key(*b); });
  std::vector<Finding> ordered;
  for (Finding* finding : order) {
    if (ordered.empty() || key(ordered.back()) != key(*finding))
      ordered.push_back(std::move(*finding));
  }
  findings = std::move(ordered);
}

std::vector<std::string> notes_on(const Facts& facts, const Parsed& parsed) {
  std::vector<std::string> notes;
  if (parsed.has_read_from(text("{}/cuda_model.h", kCudaModelFolder))) {
    notes.emplace_back("No CUDA toolkit was read; a built-in model of its headers stood in.");
  }
  if (parsed.has_read_from(kTorchModelFolder)) {
    notes.emplace_back("No PyTorch headers were read; a built-in model of them stood in.");
  }
  for (const SourceFile* file : facts.project().checked_files()) {
    for (const auto& [line, name] : facts.suppressions(*file).unknown_names()) {
      notes.push_back(text("{}:{}: there is no rule `{}` to ignore.",
                           display_path(Place{file, 0}.on_disk().file->path), line, name));
    }
  }
  return notes;
}

}  // namespace

Report analyse(Project& project, const CheckOptions& options,
               std::shared_ptr<SharedHeaders> shared_headers) {
  project.refresh();
  const CompileFlags flags(project, options);
  Parsed parsed;
  const Facts facts(project, options, flags, parsed);
  parsed = parse_project(facts, flags, *shared_headers, !options.clean);
  const Files vendored = unported_vendored_headers(project);
  detect(facts, vendored, parsed.findings);

  Report report;
  report.shared_headers = std::move(shared_headers);
  for (Finding& finding : parsed.findings) {
    if ((finding.is_optional && !is_one_of(finding.rule, join(options.enabled_rules, " "))) ||
        (options.with_dropin && finding.is_cured_by_dropin) || !applies(facts, vendored, finding))
      continue;
    if (!finding.place.file->is_checked) leave_vendored(finding);
    if (finding.place.file->is_kernel_text && finding.rule == "long-width") {
      finding.edits.clear();
      finding.suggestion.clear();
      finding.advice = "Write `long long` where 64 bits are meant; NVRTC has no <stdint.h>.";
    }
    if (finding.place.file->host != nullptr) {
      if (finding.best_cure() == Cure::fix) finding.withhold("it is in a Python string");
      finding.suggestion.clear();
      finding.place = finding.place.on_disk();
      finding.group = {};
    }
    report.findings.push_back(std::move(finding));
  }
  put_in_order(report.findings);
  screen_edits(facts, report.findings);
  report.gaps = find_gaps(facts, parsed);
  report.skipped = project.selection().skipped;
  report.skipped["vendored"] -= vendored.size();
  if (report.skipped["vendored"] == 0) report.skipped.erase("vendored");
  report.files_checked = vendored.size();
  report.notes = notes_on(facts, parsed);
  for (const auto& [header, place] : parsed.missing_headers)
    report.missing_headers.push_back(header);
  report.parses = std::move(parsed.parses);
  for (const SourceFile* file : project.checked_files())
    report.files_checked += file->host == nullptr ? 1 : 0;
  return report;
}

}  // namespace cuport::detail
