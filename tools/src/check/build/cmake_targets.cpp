#include "check/build/cmake_targets.hpp"

#include <algorithm>

#include "check/build/cmake_uses.hpp"
#include "os/files.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::build {

CMakeTargets::CMakeTargets(const Project& project)
    : commands_(read_commands(project.build_files())) {
  for (const CMakeCommand& command : commands_) {
    if (!command.reach.on_windows) continue;
    read(command);
    const std::string included = "/" + replaced(command.argument(0), "\"", "");
    if (command.name == "include" && ends_with(included, "/cuport/adopt.cmake"))
      adopted_folders_.push_back(folder_of(command.file->path));
  }
  std::vector<Target*> pending;
  for (auto& [name, target] : targets_) {
    if (target.has_cuda_source) pending.push_back(&target);
  }
  while (!pending.empty()) {
    Target& target = *pending.back();
    pending.pop_back();
    if (!std::exchange(target.is_used_by_cuda, true))
      pending.insert(pending.end(), target.libraries.begin(), target.libraries.end());
  }
  words_ = words_with_uses(*this);
}

void CMakeTargets::read(const CMakeCommand& command) {
  const bool defines = is_one_of(command.name, "add_library add_executable cuda_add_library");
  const bool gives_flags = is_one_of(command.name, kFlagsOfATarget);
  const bool links = command.name == "target_link_libraries" || (defines && command.has("ALIAS"));
  if (!defines && !gives_flags && !links && command.name != "target_sources") return;
  const std::string_view name = command.argument(0);
  // A function's argument may be any target, but the project's name is always the same one.
  const bool is_unknown = contains(name, "$") && name != "${PROJECT_NAME}";
  Target& target = targets_[name];
  has_unknown_links_ |= links && is_unknown;
  target.is_defined |= defines;
  target.is_static |= defines && !command.has("SHARED MODULE");
  bool is_public = false;
  for (const CMakeWord& word : command.words) {
    if (word.argument == 0 || is_one_of(word.text, "PRIVATE PUBLIC INTERFACE")) {
      is_public = word.argument > 0 && word.text != "PRIVATE";
    } else if (gives_flags) {
      const std::string flag = text("{} ", word.text);
      (is_unknown ? flags_of_unknown_ : is_public ? target.public_flags : target.flags) += flag;
      all_flags_ += flag;
    } else if (links) {
      target.has_unknown_libraries |= contains(word.text, "$");
      target.libraries.push_back(&targets_[word.text]);
      target.libraries.back()->users.push_back(&target);
    } else {
      const std::string path = replaced(replaced(word.text, "${CMAKE_CURRENT_SOURCE_DIR}/", ""),
                                        "${CMAKE_CURRENT_LIST_DIR}/", "");
      const FileKind kind = kind_of(path);
      target.has_cuda_source |= kind == FileKind::cuda;
      target.has_host_source |= kind == FileKind::c || kind == FileKind::cpp;
      target.has_unknown_sources |= contains(path, "$");
      if (kind == FileKind::other || contains(path, "$")) continue;
      target.sources.push_back(real_path(path, folder_of(command.file->path)));
      targets_by_source_.emplace(target.sources.back(), &target);
    }
  }
  // The reader of words passes over the inside of $<TARGET_OBJECTS:name>.
  target.has_unknown_sources |=
      !gives_flags && !links && contains(command.file->code.spell(command.arguments), "$<");
}

const CMakeTargets::Target& CMakeTargets::find(std::string_view name) const {
  static const Target none;
  const auto found = targets_.find(name);
  return found != targets_.end() ? found->second : none;
}

std::set<const CMakeTargets::Target*> CMakeTargets::spread(const Test& has_it,
                                                           const Test& hands_it_on) const {
  std::set<const Target*> found;
  std::vector<const Target*> pending;
  for (const auto& [name, target] : targets_) {
    if (has_it(target)) pending.push_back(&target);
  }
  while (!pending.empty()) {
    const Target* target = pending.back();
    pending.pop_back();
    if (found.insert(target).second && hands_it_on(*target))
      pending.insert(pending.end(), target->users.begin(), target->users.end());
  }
  return found;
}

bool CMakeTargets::mention(std::string_view flag) const { return contains(all_flags_, flag); }

bool CMakeTargets::compile_without(const std::string& path, std::string_view flag) const {
  const auto [entry, is_new] = handed_.try_emplace(std::string(flag));
  std::set<const Target*>& handed = entry->second;
  if (is_new) {
    const Test always = [](const Target&) { return true; };
    handed = spread([&](const Target& each) { return contains(each.public_flags, flag); }, always);
    const bool is_everywhere =
        contains(flags_of_unknown_, flag) || (!handed.empty() && has_unknown_links_);
    const auto may_have_it = [&](const Target& each) {
      return is_everywhere || (!handed.empty() && each.has_unknown_libraries);
    };
    handed.merge(spread(may_have_it, always));
  }
  const auto [first, last] = targets_by_source_.equal_range(path);
  return std::any_of(first, last, [&](const auto& source) {
    return handed.count(source.second) == 0 && !contains(source.second->flags, flag);
  });
}

}  // namespace cuport::detail::build
