// The report for a person.
#include "text.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "report/formats.hpp"

namespace cuport::detail::report {
namespace {

constexpr std::size_t kWidestExcerpt = 100;
constexpr std::string_view kCut = "...";

/// A source or a compiler's message could otherwise move the cursor, or start a line of its own.
std::string printable(std::string words) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  std::replace_if(words.begin(), words.end(), is_control, ' ');
  return words;
}

/// The part of a source line around a finding, without its indentation.
struct Excerpt {
  std::string words;
  /// How many characters come before the finding.
  std::size_t lead = 0;
};

Excerpt excerpt_of(const Finding& finding) {
  const std::string line = printable(as_valid_utf8(finding.source_line));
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (!continues_a_character(line[i])) starts.push_back(i);
  }
  const std::size_t indentation = line.find_first_not_of(' ');
  if (indentation == std::string::npos) return {};
  const std::size_t count = starts.size();
  starts.push_back(line.size());
  const std::size_t at =
      std::clamp<std::size_t>(std::max(finding.column - 1, 0), indentation, count);
  const bool is_far_in = at - indentation >= kWidestExcerpt;
  const std::size_t first = is_far_in ? at - kWidestExcerpt / 2 : indentation;
  const std::size_t last = std::min(first + kWidestExcerpt, count);
  return {text("{}{}{}", is_far_in ? kCut : "",
               line.substr(starts[first], starts[last] - starts[first]), last < count ? kCut : ""),
          at - first + (is_far_in ? kCut.size() : 0)};
}

std::string place_of(const Finding& finding) {
  return printable(describe_place(finding.path, finding.line, finding.column)) + ":";
}

std::string in_full(const Finding& finding, const Stream& colours) {
  const Style severity = finding.severity == Severity::error ? Style::error : Style::warning;
  std::string lines =
      text("{} {} {} {}", colours.paint(Style::bold, place_of(finding)),
           colours.paint(severity, text("{}:", name_of(finding.severity))),
           printable(finding.message), colours.paint(Style::faint, text("[{}]", finding.rule)));
  if (const std::string cure = printable(describe_cure(finding)); !cure.empty()) {
    const bool is_cured = finding.cure.value_or(Cure::manual) != Cure::manual;
    lines += " " + colours.paint(is_cured ? Style::good : Style::note, cure);
  }
  lines += "\n";
  if (const Excerpt excerpt = excerpt_of(finding); !excerpt.words.empty()) {
    const std::string number = text("{:5}", finding.line);
    lines += text("{} | {}\n", number, excerpt.words);
    if (finding.column > 0) {
      lines += text("{:{}} | {:{}}{}\n", "", number.size(), "", excerpt.lead,
                    colours.paint(severity, "^"));
    }
  }
  for (const std::string& line : finding.details) lines += text("      = {}\n", printable(line));
  const char* label = "suggestion:";
  for (const std::string& line : finding.suggested_lines)
    lines += text("      = {:11} {}\n", std::exchange(label, ""), printable(as_valid_utf8(line)));
  return lines;
}

/// Findings that say the same, in the order of their first.
std::vector<std::vector<const Finding*>> group_repeats(const Report& report, Severity severity) {
  std::vector<std::vector<const Finding*>> groups;
  std::map<std::string, std::size_t> group_by_words;
  for (const Finding& finding : report.findings) {
    if (finding.severity != severity) continue;
    const auto [entry, is_new] =
        group_by_words.emplace(finding.rule + " " + describe_fully(finding), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(&finding);
  }
  return groups;
}

}  // namespace

std::string as_text(const Report& report, const Stream& colours) {
  std::string lines;
  for (const Severity severity : {Severity::error, Severity::warning}) {
    for (const std::vector<const Finding*>& group : group_repeats(report, severity)) {
      lines += in_full(*group.front(), colours);
      if (group.size() > 1)
        lines += text("  The same, in {}:\n", counted(group.size() - 1, "more place"));
      for (auto repeat = group.begin() + 1; repeat != group.end(); ++repeat) {
        const std::string words = excerpt_of(**repeat).words;
        lines += text("    {}{}{}\n", colours.paint(Style::bold, place_of(**repeat)),
                      words.empty() ? "" : " ", words);
      }
    }
  }
  return lines;
}

std::string line_in_a_list(std::string_view rule, std::string_view summary, const Stream& colours) {
  return text("{} {}\n", colours.paint(Style::bold, text("{:22}", rule)), summary);
}

std::string summary_as_text(const Report& report, const Stream& colours) {
  std::string lines;
  for (const std::string& note : report.notes) {
    lines += text("{} {}\n", colours.paint(Style::note, "note:"), printable(note));
  }
  for (const std::string& gap : describe_gaps(report)) {
    lines += text("{} {}\n", colours.paint(Style::warning, "not checked:"), printable(gap));
  }
  for (const std::string& line : report.summary) lines += printable(line) + "\n";
  return lines;
}

}  // namespace cuport::detail::report
