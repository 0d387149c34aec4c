#include "judge/summary.hpp"

#include <algorithm>

#include "check/source/reading.hpp"
#include "judge/cures.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

/// "2 files (a.cu, b.cu)", with the first few names.
std::string listed(const std::set<std::string>& paths, std::string_view noun) {
  constexpr std::size_t kMostNames = 3;
  return text("{} ({})", counted(paths.size(), noun),
              first_few({paths.begin(), paths.end()}, kMostNames));
}

std::string headline_of(const Tally& tally, std::size_t files) {
  Words by;
  if (!tally.by_nvcc.empty())
    by.push_back(text("{} with nvcc.exe {}", tally.by_nvcc.size(), tally.toolchain.cuda));
  if (!tally.by_clang.empty()) by.push_back(text("{} with clang-cl", tally.by_clang.size()));
  if (!tally.unchanged.empty())
    by.push_back(text("{} unchanged since the last run", tally.unchanged.size()));
  return text("Compiled {} for MSVC {}{}{}", counted(files, "file"), tally.toolchain.msvc,
              tally.has_dropin ? " and the drop-in" : "",
              by.empty() ? "" : text(" ({})", join(by, ", ")));
}

/// It advises only what would help with some finding.
std::string about_refusals(const Tally& tally, const std::vector<report::Finding>& findings) {
  const auto is_cured = [](const report::Finding& each) {
    return each.cure == report::Cure::dropin;
  };
  const auto is_for_check = [&](const report::Finding& each) {
    return is_known_to_check(each) && !is_cured(each);
  };
  Words cures;
  if (std::any_of(findings.begin(), findings.end(), is_cured)) cures.emplace_back("--dropin");
  if (std::any_of(findings.begin(), findings.end(), is_for_check))
    cures.emplace_back("`cuport check`");
  return text("{} did not compile, so more errors may follow these.{}", tally.refused.size(),
              cures.empty() ? "" : text(" Try {}.", join(cures, " and ")));
}

std::string about_links(const Tally& tally) {
  Words sentences;
  if (!tally.linked.empty()) sentences.push_back(text("Linked {}.", listed(tally.linked, "file")));
  if (!tally.not_linked.empty())
    sentences.push_back(text("Not linked: {}.", listed(tally.not_linked, "file")));
  if (!tally.reasons_not_to_link.empty()) {
    const Words reasons(tally.reasons_not_to_link.begin(), tally.reasons_not_to_link.end());
    sentences.push_back(
        text("In place of a link, the objects' symbols were compared: {}.", join(reasons, "; ")));
  }
  return sentences.empty() ? "Nothing was linked." : join(sentences, " ");
}

std::string about_gaps(const std::vector<report::Gap>& gaps, const Words& compiled) {
  std::set<std::string> left;
  for (const report::Gap& gap : gaps) {
    if (is_source(gap.path) && !std::binary_search(compiled.begin(), compiled.end(), gap.path))
      left.insert(gap.path);
  }
  return text("Not compiled: {}.", left.empty() ? "nothing" : listed(left, "file"));
}

std::string about_limits(const Tally& tally) {
  // Visual Studio has one folder of headers, and the Windows SDK several.
  const bool has_all_headers = tally.toolchain.microsofts.size() > 2;
  return text(
      "Only cl.exe can tell: its own faults, what its traditional preprocessor makes of macros, "
      "{}and its rarer limits and warnings.",
      has_all_headers ? "" : "what Microsoft's own headers lack or refuse, ");
}

}  // namespace

void summarise(const Tally& tally, const std::string& command, Verdict& verdict) {
  report::Report& report = verdict.report;
  std::set<std::string> sources = tally.by_nvcc;
  sources.insert(tally.by_clang.begin(), tally.by_clang.end());
  const Words files(sources.begin(), sources.end());
  report.fields = {report::field("files_checked", files.size()), report::field("files", files)};
  verdict.headline = headline_of(tally, files.size());

  Words& lines = report.summary;
  if (!tally.refused.empty()) lines.push_back(about_refusals(tally, report.findings));
  if (command == "verify") {
    lines.push_back(about_gaps(report.gaps, files));
    lines.push_back(files.empty() ? "Nothing was linked."
                                  : text("{} {}", about_links(tally), about_limits(tally)));
  }
  append(lines, tally.test_failures);
  if (tally.is_dropin_unadopted) {
    lines.emplace_back(
        "The project's own build has not adopted the drop-in: --dropin added it to this run only, "
        "so that build may still fail on Windows. `cuport port` adopts it; docs/dropin.md says how "
        "to do that by hand.");
  }
}

}  // namespace cuport::detail::judging
