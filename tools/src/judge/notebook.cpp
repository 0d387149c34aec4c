#include "judge/notebook.hpp"

#include <algorithm>

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "judge/phrases.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

using report::Finding;
using report::Gap;

constexpr std::size_t kMostDetails = 6;
constexpr std::string_view kOneALine =
    "compile-error compile-warning missing-header symbol-mismatch missing-export undefined-symbol "
    "empty-kernel";

/// What makes a finding the same as another. It also gives the report's order.
auto identity_of(const Finding& finding) {
  // One line of a build file can name several options, sources or targets.
  const bool is_one_a_line = finding.line > 0 && is_one_of(finding.rule, kOneALine);
  return std::make_tuple(finding.path, finding.line, finding.rule,
                         is_one_a_line ? "" : finding.message);
}

void merge(const Finding& repeat, Finding& first) {
  Words& details = first.details;
  if (repeat.message != first.message && details.size() < kMostDetails &&
      std::find(details.begin(), details.end(), repeat.message) == details.end())
    details.push_back(repeat.message);
}

std::vector<Gap> each_once(std::vector<Gap> gaps) {
  const auto key = [](const Gap& gap) {
    return std::tie(gap.kind, gap.path, gap.line, gap.message);
  };
  std::sort(gaps.begin(), gaps.end(), [&](const Gap& a, const Gap& b) { return key(a) < key(b); });
  const auto are_equal = [&](const Gap& a, const Gap& b) { return key(a) == key(b); };
  gaps.erase(std::unique(gaps.begin(), gaps.end(), are_equal), gaps.end());
  return gaps;
}

}  // namespace

Finding& Notebook::add(std::string_view rule, const Place& place, std::string message) {
  Finding& finding = findings_.emplace_back();
  finding.path = place.path;
  finding.line = place.line;
  finding.rule = rule;
  finding.message = std::move(message);
  for (const report::Rule& each : rules()) {
    if (each.name != rule) continue;
    finding.severity = each.severity;
    finding.advice = each.advice;
  }
  if (finding.severity == report::Severity::error && !is_excluded(place.path)) ++errors_;
  return finding;
}

void Notebook::add_gap(std::string kind, const Place& place, std::string message) {
  gaps_.push_back({std::move(kind), display_path(place.path), place.line, std::move(message)});
}

void Notebook::add_failure(std::string kind, const Place& place, std::string message) {
  failures_.push_back({std::move(kind), display_path(place.path), place.line, std::move(message)});
}

void Notebook::add_note(std::string sentence) {
  if (std::find(notes_.begin(), notes_.end(), sentence) == notes_.end())
    notes_.push_back(std::move(sentence));
}

Words Notebook::advice_that_holds(const Words& advice) const {
  Words kept;
  for (const std::string& sentence : advice) {
    const auto is_named = [&](const std::string& header) { return has_word(sentence, header); };
    if (std::none_of(no_dependencies_.begin(), no_dependencies_.end(), is_named))
      kept.push_back(as_sentence(sentence));
  }
  return kept;
}

void Notebook::add_advice(const Words& advice) {
  for (const std::string& sentence : advice_that_holds(advice)) add_note(sentence);
}

std::size_t Notebook::faults() const { return errors_ + failures_.size(); }

report::Report Notebook::as_report(Texts& texts) const {
  std::map<decltype(identity_of(Finding())), Finding> first;
  for (const Finding& finding : findings_) {
    const auto [entry, is_new] = first.try_emplace(identity_of(finding), finding);
    if (!is_new) merge(finding, entry->second);
  }
  report::Report report;
  std::set<std::string> unplaced_options;
  for (auto& [identity, finding] : first) {
    const bool has_error_too = first.count({finding.path, finding.line, "compile-error", ""}) != 0;
    if (is_excluded(finding.path) || (finding.rule == "compile-warning" && has_error_too)) continue;
    // An option that no build file has is placed at the first source that is given it.
    if (finding.rule == "build-option" && finding.line == 0 &&
        !unplaced_options.insert(finding.message).second)
      continue;
    finding.source_line = texts.line_at({finding.path, finding.line});
    finding.path = display_path(finding.path);
    report.findings.push_back(std::move(finding));
  }
  // The text shows only the first few gaps of a kind, so those that matter most come first.
  report.gaps = each_once(failures_);
  for (Gap& gap : each_once(gaps_)) report.gaps.push_back(std::move(gap));
  report.notes = notes_;
  return report;
}

}  // namespace cuport::detail::judging
