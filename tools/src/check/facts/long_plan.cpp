#include "check/facts/long_plan.hpp"

#include <algorithm>
#include <utility>

#include "check/clang/sight.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/unseen_uses.hpp"
#include "check/rules/finding.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Code that cannot include <stdint.h>, such as NVRTC's, may give the name another type.
std::set<const SourceFile*> files_near_an_own_int64(const Project& project) {
  std::set<const SourceFile*> files;
  for (const SourceFile* file : project.sources()) {
    const Tokens& code = file->code;
    for (const Declaration& declaration : file->declarations) {
      const auto [begin, end] = declaration.head;
      const Token& name = code[begin] == "using" && code[begin + 2] == "=" ? code[begin + 1]
                          : code[begin] == "typedef"                       ? code[end - 1]
                                                                           : code[Token::kNone];
      if (!name.in("int64_t uint64_t") || !name.reach.on_linux) continue;
      files.insert(project.neighbours(*file).begin(), project.neighbours(*file).end());
    }
  }
  return files;
}

/// The `{` of the function that holds the token, or whose parameter it is; else Token::kNone.
int function_at(const Tokens& code, int index) {
  if (!code[index].in_body) {
    const int after = code[index].parent != Token::kNone ? code.next(code[index].parent) : index;
    return code[after] == "{" ? after : Token::kNone;
  }
  while (code[index].in_body) index = code[index].parent;
  return index;
}

}  // namespace

LongPlan::LongPlan(const Facts& facts, const LongFacts& flow) : facts_(facts), flow_(flow) {
  std::vector<LongUse> uses = find_long_uses(facts.project(), flow);
  std::vector<Conversion> conversions;
  for (const SourceFile* file : facts.project().sources()) {
    for (Conversion& conversion : find_conversions(*file, flow))
      conversions.push_back(std::move(conversion));
  }
  link_flow(uses);
  link_lone_sizes(uses);
  for (const Conversion& conversion : conversions) {
    if (conversion.origin.is_wide) continue;
    for (const Place& place : conversion.origin.longs) link(place, conversion.origin.longs[0]);
  }
  judge_flow(conversions);
  judge_uses(uses);

  std::set<Place> changing;
  for (LongUse& use : uses) {
    const Verdict& verdict = verdict_of(use.place);
    const bool follows = followers_.count(use.place) != 0 && verdict.is_wanted;
    if (use.only_follows && !follows) continue;
    std::string doubt =
        verdict.doubt.empty() && !verdict.has_accessor ? verdict.unseen_use : verdict.doubt;
    if (verdict.is_kept) {
      // An accessor fails to link whatever the reason for its `long`, so it is still reported.
      if (!use.is_accessor || use.is_deliberate) continue;
      doubt = "it goes with a `long` that must stay";
    }
    if (doubt.empty() && use.place.file->is_shared_at(use.place.offset)) changing.insert(use.place);
    const Place group = leader_of(use.place);
    types.push_back({std::move(use), group, doubt, verdict.has_accessor});
  }
  for (Conversion& conversion : conversions) {
    const std::vector<Place>& longs = conversion.origin.longs;
    const auto changes = [&changing](const Place& place) { return changing.count(place) != 0; };
    if (conversion.origin.is_wide) {
      formats.push_back({std::move(conversion), {}, "", false});
    } else if (std::any_of(longs.begin(), longs.end(), changes)) {
      const Place group = leader_of(longs[0]);
      formats.push_back({std::move(conversion), group, "", verdict_of(group).has_accessor});
    }
  }
}

Place LongPlan::leader_of(Place place) {
  Place leader = place;
  for (auto up = leaders_.find(leader); up != leaders_.end(); up = leaders_.find(leader))
    leader = up->second;
  // Pointing each step at the leader keeps later searches short.
  while (!(place == leader)) place = std::exchange(leaders_[place], leader);
  return leader;
}

void LongPlan::link(const Place& a, const Place& b) {
  const Place leader = leader_of(a);
  const Place other = leader_of(b);
  if (leader == other) return;
  leaders_[leader] = other;
  linked_.insert({a, b});
}

void LongPlan::link_flow(const std::vector<LongUse>& uses) {
  followers_ = flow_.paired;
  for (const auto& [a, b] : flow_.links) link(a, b);
  std::map<std::string_view, Place> first_in_slot;
  for (const auto& [key, place] : flow_.slots)
    link(place, first_in_slot.emplace(key, place).first->second);

  // Among overloads, an argument of another width would choose another, or none.
  for (const LongFacts::Passing& passing : flow_.passings) {
    const auto overloads = flow_.overloads.find(passing.callee);
    if (overloads == flow_.overloads.end() || overloads->second.size() < 2) continue;
    link(passing.argument, passing.parameter);
    followers_.insert(passing.argument);
  }

  // So would it among a template's specializations and explicit instantiations.
  std::map<std::string_view, Place> specialized;
  for (const LongUse& use : uses) {
    if (use.is_in_specialization && !use.template_name.empty())
      specialized.emplace(use.template_name, use.place);
  }
  const auto link_to_template = [&](std::string_view name, const Place& place) {
    const auto found = specialized.find(name);
    if (found == specialized.end()) return;
    link(place, found->second);
    followers_.insert(place);
  };
  for (const LongUse& use : uses) link_to_template(use.template_name, use.place);
  for (const auto& [name, place] : flow_.deductions) link_to_template(name, place);
}

/// A sizeof(long) that the tree ties to nothing, as in `bytes = n * sizeof(long)`, may measure any
/// array of its function.
void LongPlan::link_lone_sizes(const std::vector<LongUse>& uses) {
  std::map<std::pair<const SourceFile*, int>, std::vector<Place>> sizes, arrays;
  for (const LongUse& use : uses) {
    const SourceFile& file = *use.place.file;
    if (file.directive_at(use.place.offset) != nullptr) continue;
    const Tokens& code = file.code;
    int index = code.index_at(use.place.offset);
    const std::pair function(&file, function_at(code, index));
    if (code[index] != "long" || function.second == Token::kNone) continue;
    if (code[code[index].parent - 1] == "sizeof" && linked_.count(use.place) == 0) {
      sizes[function].push_back(use.place);
    }
    while (code[index].in(kTypeWords)) ++index;
    if (code[index].in("* >") || code[index + 1] == "[") arrays[function].push_back(use.place);
  }
  for (const auto& [function, lone] : sizes) {
    const std::vector<Place>& measured = arrays[function];
    if (measured.empty()) continue;
    for (const Place& place : lone) link(place, measured[0]);
    for (const Place& place : measured) link(place, measured[0]);
  }
}

void LongPlan::judge_flow(const std::vector<Conversion>& conversions) {
  for (const Place& place : flow_.demanded) verdict_of(place).is_kept = true;
  for (const Place& place : flow_.outside_results)
    verdict_of(place).is_kept |= linked_.count(place) == 0;
  for (const auto& [place, reason] : unseen_uses(facts_, flow_.owners))
    verdict_of(place).unseen_use = reason;

  std::set<Place> formatted;
  for (const Conversion& conversion : conversions) {
    formatted.insert(conversion.argument);
    if (conversion.origin.longs.empty() || conversion.origin.is_wide) continue;
    const bool may_edit = !conversion.edits.empty() && conversion.place.file->is_checked &&
                          !facts_.is_silenced("long-format", conversion.place);
    if (!may_edit && conversion.place.file->reach_at(conversion.place.offset).on_windows) {
      verdict_of(conversion.origin.longs[0]).doubt =
          text("the format at {} cannot change with it", conversion.place.describe());
    }
  }
  for (const auto& [argument, callee] : flow_.variadic) {
    if (formatted.count(argument) != 0 || !argument.file->reach_at(argument.offset).on_windows)
      continue;
    for (const Place& place : flow_.arguments.at(argument).longs) {
      verdict_of(place).doubt = text("it goes to `{}` at {} with no format that --fix can follow",
                                     callee, argument.describe());
    }
  }
  for (const auto& [place, reason] : flow_.doubtful) verdict_of(place).doubt = reason;
}

void LongPlan::judge_uses(const std::vector<LongUse>& uses) {
  const std::set<const SourceFile*> with_own_int64 = files_near_an_own_int64(facts_.project());
  for (const LongUse& use : uses) {
    if (use.only_follows && followers_.count(use.place) == 0) continue;
    const SourceFile& file = *use.place.file;
    Verdict& verdict = verdict_of(use.place);
    verdict.has_accessor |= use.is_accessor;
    verdict.is_wanted |= !use.only_follows;
    verdict.is_kept |= use.is_deliberate || facts_.is_silenced("long-width", use.place);
    if (!use.doubt.empty()) verdict.doubt = use.doubt;
    if (with_own_int64.count(&file) != 0)
      verdict.doubt = "the project defines an int64_t of its own";
    if (!file.is_checked)
      verdict.doubt = "it goes with a `long` in a file that is not being checked";
  }
}

void withhold_unless_followed(const Facts& facts, Finding& finding) {
  if (!finding.edits.empty() && facts.sight().covers(finding.place, Sight::kActive) &&
      !facts.sight().covers(finding.place, Sight::kFollowed))
    finding.withhold("clang could not follow this statement (-I or -p may supply what it lacks)");
}

}  // namespace cuport::detail
