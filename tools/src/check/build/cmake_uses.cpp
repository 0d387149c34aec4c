#include "check/build/cmake_uses.hpp"

#include <algorithm>

#include "text.hpp"

namespace cuport::detail::build {
namespace {

constexpr Use kCompilers = kCompiler | kNvcc;

Use uses_of_builtin(std::string_view variable) {
  if (starts_with(variable, "CMAKE_CXX_FLAGS") || starts_with(variable, "CMAKE_C_FLAGS"))
    return kCompiler;
  if (starts_with(variable, "CMAKE_CUDA_FLAGS") || starts_with(variable, "CUDA_NVCC_FLAGS"))
    return kNvcc;
  const bool lists = is_one_of(
      variable, "CMAKE_CUDA_ARCHITECTURES TORCH_CUDA_ARCH_LIST ENV{TORCH_CUDA_ARCH_LIST}");
  return lists ? kArchitectures : 0U;
}

class Uses {
 public:
  explicit Uses(const CMakeTargets& targets) : targets_(targets) {
    for (const CMakeCommand& command : targets.commands()) index(command);
    for (const CMakeCommand& command : targets.commands()) pending_.push_back(&command);
    // A variable gains each use once, and only then are the commands that set it read again.
    while (!pending_.empty()) {
      const CMakeCommand& command = *pending_.back();
      pending_.pop_back();
      for (const Mention& word : words_of(command)) hand_on(word, command);
    }
  }

  std::vector<Mention> words_of(const CMakeCommand& command) const {
    std::vector<Mention> found;
    const std::string_view variable = command.variable();
    const auto replaced = replaced_.find({command.file, variable});
    if (!command.reach.is_shared() || is_one_of(command.name, "if elseif message option") ||
        (replaced != replaced_.end() && replaced->second > &command))
      return found;
    const bool sets_properties =
        starts_with(command.name, "set_") && contains(command.name, "propert");
    Use uses = uses_of(command);
    const CMakeWord* before = nullptr;
    for (const CMakeWord& word : command.words) {
      if (word.text == "CACHE" && !variable.empty()) break;
      if (sets_properties && is_in_capitals(word.text) && !contains(word.text, "$") &&
          word.text[0] != '-') {
        uses = is_one_of(word.text, "COMPILE_FLAGS COMPILE_OPTIONS") ? compilers_of(command)
               : word.text == "CUDA_ARCHITECTURES"                   ? kArchitectures
                                                                     : 0U;
      }
      if (!word.is_ported) {
        Mention& mention = found.emplace_back();
        mention.text = word.text;
        mention.begin = word.begin;
        mention.end = word.begin + word.text.size();
        const Use barred = word.only == Only::cuda   ? kCompiler
                           : word.only == Only::host ? kNvcc
                                                     : 0U;
        mention.uses =
            word.argument == 0 && starts_with(command.name, "target_") ? 0 : uses & ~barred;
        mention.is_listed = true;
        mention.follows = before != nullptr && !before->is_ported && before->only == word.only;
        mention.is_versioned = command.is_versioned;
      }
      before = &word;
    }
    return found;
  }

 private:
  void index(const CMakeCommand& command) {
    const std::string_view variable = command.variable();
    if (!variable.empty()) setters_[variable].push_back(&command);
    bool keeps_its_value = command.name != "set";
    for (const std::string_view name : variables_in_all(command)) {
      keeps_its_value |= name == variable;
      if (name != variable) read_.insert(name);
    }
    if (!keeps_its_value && command.reach.on_windows && !command.reach.on_linux)
      replaced_[{command.file, variable}] = &command;
    has_cuda_ |= command.has("CUDA") || targets_.find(command.argument(0)).has_cuda_source;
  }

  static std::vector<std::string_view> variables_in_all(const CMakeCommand& command) {
    const Tokens& code = command.file->code;
    const Offset begin = code[command.arguments.begin].begin;
    return variables_in(std::string_view(command.file->text)
                            .substr(begin, code[command.arguments.end].begin - begin));
  }

  Use compilers_of(const CMakeCommand& command) const {
    const std::string_view name = command.argument(command.name == "set_property" ? 1 : 0);
    const CMakeTargets::Target& target = targets_.find(name);
    if (ends_with(name, ".cu")) return kNvcc;
    if (target.has_cuda_source && !target.has_host_source && !target.has_unknown_sources &&
        !command.has("PUBLIC INTERFACE"))
      return kNvcc;
    return has_cuda_ ? kCompilers : kCompiler;
  }

  Use uses_of(const CMakeCommand& command) const {
    if (is_one_of(command.name, "add_compile_options add_definitions target_compile_options"))
      return compilers_of(command);
    if (is_one_of(command.name, "link_libraries target_link_libraries")) return kLibraries;
    const std::string_view variable = command.variable();
    if (variable.empty()) return 0;
    // FindCUDA hands the host's options to nvcc too, but behind -Xcompiler.
    if (const Use own = uses_of_builtin(variable)) return own;
    if (read_.count(variable) == 0 && !starts_with(variable, "CMAKE_")) return kUnknown;
    const auto known = uses_.find(variable);
    return known != uses_.end() ? known->second : 0;
  }

  void hand_on(const Mention& word, const CMakeCommand& command) {
    const bool is_for_host =
        starts_with(word.text, "-Xcompiler") || (word.follows && follows_xcompiler_);
    follows_xcompiler_ = word.text == "-Xcompiler";
    Use uses = is_for_host && (word.uses & kNvcc) != 0 ? kCompiler : word.uses;
    if (contains_any(word.text, "sm_$ compute_$")) uses = kArchitectures;
    for (const std::string_view name : variables_in(word.text)) {
      const auto setters = setters_.find(name);
      if (setters == setters_.end() || name == command.variable()) continue;
      Use& known = uses_[setters->first];
      if ((std::exchange(known, known | uses) & uses) != uses)
        pending_.insert(pending_.end(), setters->second.begin(), setters->second.end());
    }
  }

  const CMakeTargets& targets_;
  std::map<std::string_view, std::vector<const CMakeCommand*>> setters_;
  /// For each file and variable, the last command that gives it a new value on Windows alone.
  std::map<std::pair<const SourceFile*, std::string_view>, const CMakeCommand*> replaced_;
  std::set<std::string_view> read_;
  std::map<std::string_view, Use> uses_;
  std::vector<const CMakeCommand*> pending_;
  bool has_cuda_ = false;
  bool follows_xcompiler_ = false;
};

}  // namespace

std::map<const SourceFile*, std::vector<Mention>> words_with_uses(const CMakeTargets& targets) {
  std::map<const SourceFile*, std::vector<Mention>> words;
  const Uses uses(targets);
  for (const CMakeCommand& command : targets.commands()) {
    for (Mention& word : uses.words_of(command)) words[command.file].push_back(std::move(word));
  }
  return words;
}

}  // namespace cuport::detail::build
