#include "check/output/diff.hpp"

#include <algorithm>
#include <vector>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::size_t kContextLines = 3;

using Lines = std::vector<std::string_view>;

/// A line of the diff: kept (' '), removed ('-') or added ('+').
struct Step {
  char mark;
  std::string_view line;
};

Lines lines_of(std::string_view bytes) {
  Lines lines;
  while (!bytes.empty()) {
    lines.push_back(bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1));
    bytes.remove_prefix(lines.back().size());
  }
  return lines;
}

/// Edits are local, so after a difference this takes the nearest pair of equal lines.
std::vector<Step> align(const Lines& before, const Lines& after) {
  std::vector<Step> steps;
  std::size_t i = 0;
  std::size_t j = 0;
  const auto nearest_match = [&]() -> std::pair<std::size_t, std::size_t> {
    for (std::size_t distance = 0; distance < before.size() - i + after.size() - j; ++distance) {
      for (std::size_t removed = 0; removed <= distance && i + removed < before.size(); ++removed) {
        const std::size_t other = j + distance - removed;
        if (other < after.size() && before[i + removed] == after[other])
          return {i + removed, other};
      }
    }
    return {before.size(), after.size()};
  };
  while (i < before.size() || j < after.size()) {
    const auto [next_i, next_j] = nearest_match();
    while (i < next_i) steps.push_back({'-', before[i++]});
    while (j < next_j) steps.push_back({'+', after[j++]});
    if (i == before.size()) continue;
    steps.push_back({' ', before[i++]});
    ++j;
  }
  return steps;
}

std::string show(const Step& step, const Stream& colours) {
  const bool is_ended = ends_with(step.line, "\n");
  std::string line = step.mark + std::string(step.line.substr(0, step.line.size() - is_ended));
  if (step.mark != ' ') line = colours.paint(step.mark == '+' ? Style::good : Style::error, line);
  return line + (is_ended ? "\n" : "\n\\ No newline at end of file\n");
}

}  // namespace

std::string unified_diff(const SourceFile& file, const Stream& colours) {
  return unified_diff(display_path(file.path), file.bytes_on_disk, file.bytes, colours);
}

std::string unified_diff(std::string path, std::optional<std::string_view> before,
                         std::optional<std::string_view> after, const Stream& colours) {
  if (before == after) return "";
  const std::vector<Step> steps =
      align(lines_of(before.value_or("")), lines_of(after.value_or("")));
  std::vector<bool> is_shown(steps.size() + kContextLines + 1);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].mark == ' ') continue;
    for (std::size_t k = i - std::min(i, kContextLines); k <= i + kContextLines; ++k)
      is_shown[k] = true;
  }

  if (starts_with(path, "/")) path.erase(0, 1);
  // A tab tells `patch` where a name with spaces ends.
  if (contains(path, " ")) path += '\t';
  const std::string names =
      text("--- {}\n+++ {}", before ? "a/" + path : "/dev/null", after ? "b/" + path : "/dev/null");
  std::string diff = colours.paint(Style::bold, names) + "\n";
  // The range of an empty side starts at 0.
  std::size_t old_line = before.value_or("").empty() ? 0 : 1;
  std::size_t new_line = after.value_or("").empty() ? 0 : 1;
  for (std::size_t i = 0; i < steps.size();) {
    const std::size_t old_start = old_line;
    const std::size_t new_start = new_line;
    const bool is_hunk = is_shown[i];
    std::string body;
    for (; i < steps.size() && is_shown[i] == is_hunk; ++i) {
      old_line += steps[i].mark != '+';
      new_line += steps[i].mark != '-';
      if (is_hunk) body += show(steps[i], colours);
    }
    if (!is_hunk) continue;
    const std::string range = text("@@ -{},{} +{},{} @@", old_start, old_line - old_start,
                                   new_start, new_line - new_start);
    diff += text("{}\n{}", colours.paint(Style::note, range), body);
  }
  return diff;
}

std::vector<int> lines_after_edits(std::string_view before, std::string_view after) {
  std::vector<int> numbers;
  int number = 1;
  for (const Step& step : align(lines_of(before), lines_of(after))) {
    if (step.mark != '+') numbers.push_back(number);
    if (step.mark != '-') ++number;
  }
  return numbers;
}

}  // namespace cuport::detail
