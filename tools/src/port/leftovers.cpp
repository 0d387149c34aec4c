#include "port/leftovers.hpp"

#include <algorithm>
#include <set>

#include "os/files.hpp"
#include "report/formats.hpp"
#include "text.hpp"

namespace cuport::detail::port {
namespace {

using report::Finding;
using report::Severity;

constexpr std::size_t kMostPlaces = 3;
/// The gaps that leave `verify` without a verdict.
constexpr std::string_view kFatalGaps =
    "stand-in toolchain link timeout nothing-compiled cmd-recipe";

std::string place_of(const Finding& finding) {
  return report::describe_place(finding.path, finding.line);
}

class List {
 public:
  void add(const std::string& first, const Words& more = {}) {
    lines_.push_back(text("{}. {}", ++count_, first));
    for (const std::string& line : more) {
      if (!line.empty()) lines_.push_back("   " + line);
    }
  }

  /// The findings of this severity at the places that no earlier item has, by rule.
  void add_findings(const report::Report& report, Severity severity, const char* finder) {
    std::vector<std::vector<const Finding*>> groups;
    for (const Finding& finding : report.findings) {
      if (finding.severity != severity || places_.count(place_of(finding)) != 0) continue;
      const auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& each) {
        return each[0]->rule == finding.rule;
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&finding);
    }
    for (const auto& group : groups) add_group(group, finder);
  }

  Words lines() && { return std::move(lines_); }

 private:
  void add_group(const std::vector<const Finding*>& group, const char* finder) {
    Words places;
    for (const Finding* finding : group) {
      if (places.empty() || places.back() != place_of(*finding))
        places.push_back(place_of(*finding));
    }
    places_.insert(places.begin(), places.end());
    const Finding& first = *group[0];
    add(text("{} ({} of `{}`): {}", first.rule, counted(group.size(), name_of(first.severity)),
             finder, first_few(places, kMostPlaces)),
        {text("{}{}.", group.size() > 1 ? "The first: " : "", first.message), first.advice});
  }

  Words lines_;
  int count_ = 0;
  std::set<std::string> places_;
};

void add_gaps(const projects::Outcome& verified, List& list) {
  if (verified.status <= kExitFindings) return;
  const std::vector<report::Gap>& gaps = verified.report.gaps;
  const auto gap = std::find_if(gaps.begin(), gaps.end(), [](const report::Gap& each) {
    return is_one_of(each.kind, kFatalGaps);
  });
  list.add("`verify` reached no verdict. Mend what it says above, and run `cuport port` again.",
           {gap == gaps.end() ? "" : gap->message});
}

}  // namespace

Words describe_leftovers(const Port& port, const projects::Outcome& verified) {
  List list;
  list.add_findings(verified.report, Severity::error, "verify");
  add_gaps(verified, list);
  for (const std::string& obstacle : port.adoption.obstacles) list.add(obstacle);
  for (const std::string& note : verified.report.notes) {
    if (!contains(note, "calls of gcc or g++ were translated")) continue;
    list.add("The Makefile calls gcc or g++, which `verify` ran as MSVC.",
             {"On Windows, have nvcc or cl compile those files: MinGW's C++ objects do not link "
              "with theirs."});
  }
  list.add_findings(port.sources.left, Severity::error, "check");
  list.add_findings(verified.report, Severity::warning, "verify");
  list.add_findings(port.sources.left, Severity::warning, "check");
  for (const std::string& path : port.adoption.other_builds) {
    list.add(text("{} is another build of the project. To port it too, give it as the path.",
                  display_path(path)));
  }
  Words lines = std::move(list).lines();
  if (!port.sources.left.findings.empty())
    lines.emplace_back("`cuport check --dropin` shows each finding of `check` with its line.");
  return lines;
}

}  // namespace cuport::detail::port
