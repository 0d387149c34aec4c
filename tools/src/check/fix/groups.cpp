#include "check/fix/groups.hpp"

#include <algorithm>
#include <tuple>

#include "check/facts/syntax.hpp"
#include "check/fix/equivalences.hpp"
#include "check/fix/includes.hpp"
#include "check/fix/saving.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

std::string why_file_is_left(const Project& project, const SourceFile& file) {
  if (std::string reason = why_not_editable(file); !reason.empty())
    return text("the file cannot be edited: {}", reason);
  if (file.is_build_file()) return "no compiler can prove an edit of a build file";
  if (const std::string includer = project.includer_in_other_language(file); !includer.empty())
    return text("{} includes this file, and is neither C nor C++", display_path(includer));
  return "";
}

/// For the name of each source that a program compiles as it runs, the file that has the name in a
/// string. NVRTC has no standard headers, and is not the compiler that proves an edit.
std::map<std::string, const SourceFile*> sources_named_for_nvrtc(const Project& project) {
  std::map<std::string, const SourceFile*> named;
  std::vector<SourceFile*> files = project.sources();
  files.insert(files.end(), project.build_files().begin(), project.build_files().end());
  const auto compiles = [](const SourceFile* file) {
    return contains_any(file->text, "nvrtc jitify RawModule RawKernel SourceModule");
  };
  if (std::none_of(files.begin(), files.end(), compiles)) return named;
  for (const SourceFile* file : files) {
    if (file->is_build_file() && file->describes_a_build && !compiles(file)) continue;
    for (const std::string& line : split(file->text, "\n")) {
      const std::vector<std::string> parts = split(contains(line, "#include") ? "" : line, "\"'");
      for (std::size_t i = 1; i < parts.size(); ++i) {
        if (ends_with(parts[i], ".cu") || ends_with(parts[i], ".cuh"))
          named.emplace(name_of(parts[i]), file);
      }
    }
  }
  return named;
}

std::string why_unseen(const Sight& sight, const Finding& finding) {
  if (!sight.covers(finding.place, Sight::kActive))
    return "no parse entered this code (-D may select it)";
  if (!finding.headers.empty() && places_for_include(finding.place).empty())
    return "there is no place for the #include that it needs";
  return "";
}

Offset widest_edit(const Group& group) {
  Offset widest = 0;
  for (const Finding* finding : group.findings) {
    for (const Edit& edit : finding->edits) widest = std::max(widest, edit.end - edit.begin);
  }
  return widest;
}

auto key_of(const Edit& edit) { return std::tie(edit.begin, edit.end, edit.replacement); }

/// The edits chosen so far, by where they begin and end.
class Taken {
 public:
  bool collides(const Finding& finding) {
    const auto& taken = edits_[finding.place.file];
    return std::any_of(finding.edits.begin(), finding.edits.end(), [&taken](const Edit& edit) {
      // They are apart, so only the last that begins before this one's end can overlap it.
      auto other = taken.lower_bound({edit.end, 0});
      if (other == taken.begin()) return false;
      --other;
      return other->second->end > edit.begin && key_of(*other->second) != key_of(edit);
    });
  }

  void add(const Finding& finding) {
    for (const Edit& edit : finding.edits)
      edits_[finding.place.file][{edit.begin, edit.end}] = &edit;
  }

 private:
  std::map<const SourceFile*, std::map<std::pair<Offset, Offset>, const Edit*>> edits_;
};

}  // namespace

void screen_edits(const Facts& facts, std::vector<Finding>& findings) {
  std::map<const SourceFile*, std::string> by_file;
  const auto for_nvrtc = sources_named_for_nvrtc(facts.project());
  for (Finding& finding : findings) {
    if (finding.best_cure() != Cure::fix) continue;
    const SourceFile& file = *finding.place.file;
    const auto [entry, is_new] = by_file.try_emplace(&file);
    if (is_new) entry->second = why_file_is_left(facts.project(), file);
    for (const SourceFile* unit : is_new && !for_nvrtc.empty() ? facts.project().including(file)
                                                               : std::set<const SourceFile*>()) {
      if (const auto user = for_nvrtc.find(name_of(unit->path));
          user != for_nvrtc.end() && user->second != unit)
        entry->second = text("{} may compile this file with NVRTC, where 64 bits are `long long`",
                             display_path(user->second->path));
    }
    const std::string reason =
        entry->second.empty() ? why_unseen(facts.sight(), finding) : entry->second;
    if (!reason.empty()) finding.withhold(reason);
    // Where the file may not be edited, the same edit by hand would be no better.
    if (!entry->second.empty()) finding.suggestion.clear();
    finding.is_an_equivalence = is_an_equivalence(facts, finding);
  }
  withhold_broken_groups(findings);
}

void withhold_broken_groups(std::vector<Finding>& findings) {
  std::map<Place, std::string> reasons;
  for (const Finding& finding : findings) {
    if (!finding.group || !finding.edits.empty() || reasons.count(finding.group) != 0) continue;
    reasons[finding.group] = text("it must change with {}{}{}", finding.place.describe(),
                                  finding.withheld.empty() ? "" : ", where ", finding.withheld);
  }
  for (Finding& finding : findings) {
    const auto reason = reasons.find(finding.group);
    if (reason != reasons.end() && !finding.edits.empty()) finding.withhold(reason->second);
  }
  const auto is_moot = [](const Finding& finding) {
    return finding.only_follows && finding.edits.empty();
  };
  findings.erase(std::remove_if(findings.begin(), findings.end(), is_moot), findings.end());
}

std::set<const SourceFile*> Group::files() const {
  std::set<const SourceFile*> all;
  for (const Finding* finding : findings) all.insert(finding->place.file);
  for (const Header& header : headers) all.insert(header.use.file);
  return all;
}

std::vector<Group> choose_groups(std::vector<Finding>& findings) {
  std::vector<Group> groups;
  std::map<Place, std::size_t> indices;
  for (Finding& finding : findings) {
    if (finding.best_cure() != Cure::fix) continue;
    const std::size_t index =
        finding.group ? indices.emplace(finding.group, groups.size()).first->second : groups.size();
    Group& group = index == groups.size() ? groups.emplace_back() : groups[index];
    group.findings.push_back(&finding);
    group.is_an_equivalence = group.is_an_equivalence && finding.is_an_equivalence;
    for (const std::string& header : finding.headers) {
      for (const Place& use : places_for_include(finding.place))
        group.headers.push_back({header, use});
    }
  }
  std::vector<std::pair<Offset, std::size_t>> order;
  order.reserve(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) order.emplace_back(widest_edit(groups[i]), i);
  std::sort(order.begin(), order.end());

  Taken taken;
  for (const auto& [width, index] : order) {
    std::vector<Finding*>& members = groups[index].findings;
    if (std::any_of(members.begin(), members.end(),
                    [&](const Finding* one) { return taken.collides(*one); }))
      members.clear();
    for (const Finding* finding : members) taken.add(*finding);
  }
  groups.erase(std::remove_if(groups.begin(), groups.end(),
                              [](const Group& group) { return group.findings.empty(); }),
               groups.end());
  return groups;
}

Rewriting::Rewriting(const std::vector<const Group*>& groups) {
  std::map<const SourceFile*, std::map<std::string, Offset>> headers;
  for (const Group* group : groups) {
    for (const auto& [name, use] : group->headers) {
      Offset& first_use = headers[use.file].emplace(name, use.offset).first->second;
      first_use = std::min(first_use, use.offset);
    }
  }
  // Of insertions at one offset, the headers come first.
  for (const auto& [file, needed] : headers) edits[file] = add_includes(*file, needed);
  std::set<std::tuple<const SourceFile*, Offset, Offset, std::string_view>> made;
  for (const Group* group : groups) {
    for (const Finding* finding : group->findings) {
      const SourceFile* file = finding->place.file;
      for (const Edit& edit : finding->edits) {
        if (made.emplace(file, edit.begin, edit.end, edit.replacement).second)
          edits[file].push_back(edit);
      }
    }
  }
  for (auto& [file, list] : edits) {
    put_in_order(list);
    Offset old_end = 0;
    Offset new_end = 0;
    std::vector<Offset>& begins = new_begins_[file];
    for (const Edit& edit : list) {
      begins.push_back(new_end + edit.begin - old_end);
      new_end = begins.back() + edit.replacement.size();
      old_end = edit.end;
    }
  }
}

std::string Rewriting::text_of(const SourceFile& file) const {
  std::string text;
  Offset done = 0;
  for (const Edit& edit : edits.at(&file)) {
    text.append(file.text, done, edit.begin - done).append(edit.replacement);
    done = edit.end;
  }
  return text.append(file.text, done);
}

Place Rewriting::to_old(Place place) const {
  const auto found = new_begins_.find(place.file);
  if (found == new_begins_.end()) return place;
  const std::vector<Offset>& begins = found->second;
  const auto after = std::upper_bound(begins.begin(), begins.end(), place.offset);
  if (after == begins.begin()) return place;
  const Edit& edit = edits.at(place.file)[after - begins.begin() - 1];
  const Offset new_end = after[-1] + edit.replacement.size();
  return {place.file, place.offset < new_end ? edit.begin : edit.end + place.offset - new_end};
}

}  // namespace cuport::detail
