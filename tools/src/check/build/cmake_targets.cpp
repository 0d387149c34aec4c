#include "check/build/cmake_targets.hpp"

#include <algorithm>

#include "check/build/cmake_commands.hpp"
#include "check/build/lexer.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

constexpr std::string_view kListsSources = "add_library add_executable target_sources";

/// The word without the variables that stand for the CMake file's own folder.
std::string relative_path(std::string_view word) {
  for (const std::string_view folder :
       {"${CMAKE_CURRENT_SOURCE_DIR}/", "${CMAKE_CURRENT_LIST_DIR}/"}) {
    if (starts_with(word, folder)) word.remove_prefix(folder.size());
  }
  return std::string(word);
}

}  // namespace

CMakeTargets::CMakeTargets(const Project& project) {
  for (const SourceFile* file : project.build_files()) {
    if (file->kind == FileKind::cmake && is_well_formed(*file)) read(*file);
  }
  for (const auto& [name, target] : targets_) {
    if (has_cuda(name, false)) find_libraries(name, used_by_cuda_);
  }
}

void CMakeTargets::read(const SourceFile& file) {
  const Tokens& code = file.code;
  for (const CMakeCommand& command : read_commands(file)) {
    const bool lists_sources = is_one_of(command.name, kListsSources);
    const bool gives_flags = is_one_of(command.name, kFlagsOfATarget);
    const bool links = command.name == "target_link_libraries";
    if (!lists_sources && !gives_flags && !links) continue;
    if (command.reach.on_windows == Truth::no) continue;
    const auto [begin, end] = command.arguments();
    const std::string name(code[begin].text);
    // A function's argument may be any target, but the project's name is always the same one.
    const bool is_unknown = contains(name, "$") && name != "${PROJECT_NAME}";
    Target& target = targets_[name];
    has_unknown_links_ |= links && is_unknown;
    if (command.name == "add_library") {
      target.is_static = !code[begin + 1].in("SHARED MODULE");
      if (code[begin + 1] == "ALIAS") target.libraries.emplace_back(code[begin + 2].text);
    }
    bool is_public = false;
    for (const CMakeWord& word : words_in(file, {begin + 1, end})) {
      if (is_one_of(word.text, "PRIVATE PUBLIC INTERFACE")) {
        is_public = word.text != "PRIVATE";
      } else if (gives_flags) {
        const std::string flag = text("{} ", word.text);
        (is_unknown ? flags_of_unknown_ : is_public ? target.public_flags : target.flags) += flag;
        all_flags_ += flag;
      } else if (links) {
        target.libraries.emplace_back(word.text);
      } else if (const std::string path = relative_path(word.text);
                 kind_of(path) == FileKind::other || contains(path, "$")) {
        target.has_unknown_sources |= contains(path, "$");
      } else {
        target.sources.push_back(real_path(path, folder_of(file.path)));
        targets_by_source_.emplace(target.sources.back(), name);
      }
    }
    // The reader of words passes over the inside of $<TARGET_OBJECTS:name>.
    target.has_unknown_sources |= lists_sources && contains(code.spell({begin, end}), "$<");
  }
}

void CMakeTargets::find_libraries(std::string_view name, std::set<std::string_view>& found) const {
  for (std::vector<std::string_view> pending = {name}; !pending.empty();) {
    const auto target = targets_.find(pending.back());
    pending.pop_back();
    if (target == targets_.end() || !found.insert(target->first).second) continue;
    pending.insert(pending.end(), target->second.libraries.begin(), target->second.libraries.end());
  }
}

std::vector<const CMakeTargets::Target*> CMakeTargets::with_libraries(std::string_view name) const {
  std::set<std::string_view> names;
  find_libraries(name, names);
  std::vector<const Target*> all;
  for (const std::string_view each : names)
    all.insert(each == name ? all.begin() : all.end(), &targets_.find(each)->second);
  return all;
}

bool CMakeTargets::has_cuda(std::string_view name, bool counts_users) const {
  if (counts_users) return used_by_cuda_.count(name) != 0;
  const auto target = targets_.find(name);
  return target != targets_.end() &&
         std::any_of(target->second.sources.begin(), target->second.sources.end(),
                     [](const std::string& path) { return kind_of(path) == FileKind::cuda; });
}

bool CMakeTargets::mention(std::string_view flag) const { return contains(all_flags_, flag); }

bool CMakeTargets::compile_without(const std::string& path, std::string_view flag) const {
  if (contains(flags_of_unknown_, flag)) return false;
  const auto is_handed_on = [&](const auto& entry) {
    return contains(entry.second.public_flags, flag);
  };
  const auto is_a_variable = [](const std::string& library) { return contains(library, "$"); };
  const auto may_give_it = [&](const Target* target) {
    return contains(target->public_flags, flag) ||
           ((has_unknown_links_ ||
             std::any_of(target->libraries.begin(), target->libraries.end(), is_a_variable)) &&
            std::any_of(targets_.begin(), targets_.end(), is_handed_on));
  };
  const auto [first, last] = targets_by_source_.equal_range(path);
  return std::any_of(first, last, [&](const auto& entry) {
    const std::vector<const Target*> all = with_libraries(entry.second);
    return !contains(all.front()->flags, flag) && std::none_of(all.begin(), all.end(), may_give_it);
  });
}

}  // namespace cuport::detail::build
