#include "judge/mentions.hpp"

#include <algorithm>

#include "judge/phrases.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

/// It is given what precedes the name on its line, and what follows.
using Accepts = std::function<bool(std::string_view, std::string_view)>;

std::optional<Place> find(const Project& project, const std::string& name, const Compile& compile,
                          const Accepts& accepts) {
  // So much of a line tells a use from a declaration, however long the line is.
  constexpr std::size_t kReach = 200;
  const Words names = names_in(without_template_arguments(name));
  if (names.empty()) return std::nullopt;
  // CUDA's libraries have macros that add a version to their functions' names.
  std::string_view last = names.back();
  if (starts_with(last, "cu")) take_number(last, "_v");
  return project.texts.find(project.users_files_of(compile), [&](std::string_view line) {
    for (auto at = find_word(line, last); at != std::string::npos;
         at = find_word(line, last, at + 1)) {
      const std::size_t lead = std::min(at, kReach);
      if (accepts(line.substr(at - lead, lead), trimmed(line.substr(at + last.size(), kReach))))
        return true;
    }
    return false;
  });
}

/// In a declaration, a type precedes the qualified name.
bool is_use(std::string_view lead, std::string_view /*rest*/) {
  while (!lead.empty() && (lead.back() == ':' || is_name_character(lead.back())))
    lead.remove_suffix(1);
  lead = trimmed(lead);
  if (lead.empty() || ends_with(lead, "->") || ends_with(lead, "return") || ends_with(lead, "else"))
    return true;
  return !is_name_character(lead.back()) && !contains("*&>", lead.substr(lead.size() - 1));
}

}  // namespace

std::optional<Place> first_mention(const Project& project, const std::string& name,
                                   const Compile& compile) {
  return find(project, name, compile, [](std::string_view, std::string_view) { return true; });
}

std::optional<Place> first_use(const Project& project, const std::string& name,
                               const Compile& compile) {
  const Words argument = names_in(before(before(after(name, "<"), ","), ">"));
  const auto has_argument = [&](std::string_view, std::string_view rest) {
    return starts_with(rest, "<") && contains(before(rest, ">"), argument.back());
  };
  std::optional<Place> place;
  if (!argument.empty()) place = find(project, name, compile, has_argument);
  if (!place) place = find(project, name, compile, is_use);
  return place ? place : first_mention(project, name, compile);
}

}  // namespace cuport::detail::judging
