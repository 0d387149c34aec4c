#include "check/output/verdict.hpp"

#include <algorithm>

#include "check/fix/includes.hpp"
#include "os/files.hpp"
#include "report/formats.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail {
namespace {

// Enough for the excerpt, and little enough that a file of one long line takes linear memory.
constexpr Offset kLongestSourceLine = 2000;

// The text format shows no more of a suggestion.
constexpr std::size_t kMostSuggestedLines = 12;

void add_suggestion(const Finding& finding, report::Finding& plain) {
  const SourceFile& file = *finding.place.file;
  std::map<std::string, Offset> headers;
  for (const std::string& header : finding.headers) headers[header] = finding.place.offset;
  std::vector<Edit> edits = add_includes(file, headers);
  edits.insert(edits.end(), finding.suggestion.begin(), finding.suggestion.end());
  put_in_order(edits);
  // This holds the edited lines, up to the offset `done` of the file.
  std::string lines;
  Offset done = 0;
  const auto finish_the_line = [&] {
    if (done != file.line_start(done))
      lines += file.slice(done, std::min(file.line_end(done), done + kLongestSourceLine));
    lines += '\n';
  };
  for (const auto& [begin, end, replacement] : edits) {
    if (begin == end && replacement.empty()) continue;
    const LineAndColumn first = file.locate(begin);
    const LineAndColumn last = file.locate(end);
    plain.replacements.push_back({first.line, first.column, last.line, last.column, replacement});
    if (file.line_start(begin) > done) finish_the_line();
    lines +=
        file.slice(
            std::max({done, file.line_start(begin), begin - std::min(begin, kLongestSourceLine)}),
            begin) +
        replacement;
    done = end;
  }
  finish_the_line();
  for (const std::string& line : split(lines, "\r\n")) {
    const bool is_cut = plain.suggested_lines.size() == kMostSuggestedLines;
    if (!trimmed(line).empty()) plain.suggested_lines.emplace_back(is_cut ? "..." : trimmed(line));
    if (is_cut) break;
  }
}

report::Finding located(const Finding& finding, const std::string& path) {
  const SourceFile& file = *finding.place.file;
  const auto [line, column] = file.locate(finding.place.offset);
  const Offset start = file.line_start(finding.place.offset);
  report::Finding plain = static_cast<const report::Finding&>(finding);
  plain.path = path;
  plain.line = line;
  plain.column = column;
  plain.cure = finding.best_cure();
  if (!finding.suggestion.empty() && plain.cure == Cure::manual) add_suggestion(finding, plain);
  if (finding.place.offset - start < kLongestSourceLine) {
    const std::string_view rest = std::string_view(file.text).substr(start, kLongestSourceLine);
    plain.source_line = rest.substr(0, rest.find_first_of("\r\n"));
  }
  return plain;
}

}  // namespace

report::Report as_plain_report(const Report& analysis) {
  report::Report plain;
  for (const Rule& rule : all_rules()) {
    plain.rules.push_back({std::string(rule.name), rule.severity, std::string(rule.summary),
                           std::string(rule.advice)});
  }
  const SourceFile* file = nullptr;
  std::string path;
  for (const Finding& finding : analysis.findings) {
    if (finding.place.file != file) path = display_path(finding.place.file->path);
    file = finding.place.file;
    plain.findings.push_back(located(finding, path));
  }
  plain.gaps = analysis.gaps;
  plain.notes = analysis.notes;
  std::vector<report::Field> skipped;
  std::vector<std::string> counts;
  for (const auto& [kind, count] : analysis.skipped) {
    skipped.push_back(report::field(kind, count));
    if (count > 0) counts.push_back(counted(count, kind + " file"));
  }
  if (!counts.empty()) {
    plain.summary.push_back(text("Skipped {}. Name a file to check it.", join(counts, ", ")));
  }
  plain.fields = {report::field("files_checked", analysis.files_checked),
                  report::field("files_skipped", skipped),
                  report::field("missing_headers", analysis.missing_headers)};
  return plain;
}

std::string totals(const Report& analysis, const report::Report& shown, std::size_t in_baseline) {
  const std::vector<report::Finding>& all = shown.findings;
  const std::size_t gaps = shown.gaps.size();
  std::string line = text("Checked {}: ", counted(analysis.files_checked, "file"));
  if (all.empty()) {
    if (gaps == 0 && in_baseline == 0 && analysis.skipped.empty()) return line + "nothing found.";
    line += text("no {}finding{}.", in_baseline > 0 ? "new " : "",
                 gaps > 0 ? " in what could be seen" : "");
  } else {
    const auto count = [&all](Cure cure) {
      return std::count_if(all.begin(), all.end(), [cure](auto& f) { return f.cure == cure; });
    };
    line +=
        text("{}. The drop-in cures {}, --fix mends {}, and {} {} left to you.",
             counted(all.size(), in_baseline > 0 ? "new finding" : "finding"), count(Cure::dropin),
             count(Cure::fix), count(Cure::manual), count(Cure::manual) == 1 ? "is" : "are");
  }
  if (in_baseline > 0) line += text(" The baseline has {} more.", in_baseline);
  if (gaps > 0)
    line += text(" {} {} not checked.", counted(gaps, "part"), gaps == 1 ? "was" : "were");
  return line;
}

std::string list_of_rules(const Stream& colours) {
  std::string lines;
  for (const Rule& rule : all_rules()) {
    lines += report::line_in_a_list(rule.name, rule.summary, colours);
  }
  return lines;
}

}  // namespace cuport::detail
