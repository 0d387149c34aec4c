#include "check/output/verdict.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "report/formats.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// Enough for the excerpt, and little enough that a file of one long line takes linear memory.
constexpr Offset kLongestSourceLine = 2000;

report::Finding located(const Finding& finding, const std::string& path) {
  const SourceFile& file = *finding.place.file;
  const auto [line, column] = file.locate(finding.place.offset);
  const Offset start = file.line_start(finding.place.offset);
  report::Finding plain = static_cast<const report::Finding&>(finding);
  plain.path = path;
  plain.line = line;
  plain.column = column;
  plain.cure = finding.best_cure();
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
