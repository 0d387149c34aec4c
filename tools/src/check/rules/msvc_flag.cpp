#include <cctype>

#include "check/build/cmake_targets.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the word is an option in cl's spelling, and not a path.
bool is_cls(std::string_view word) {
  return word.size() > 2 && word[0] == '/' && word.find('/', 1) == std::string_view::npos &&
         std::isalpha(static_cast<unsigned char>(word[1])) != 0;
}

void check_options(Context& context, const build::CMakeCommand& command) {
  const SourceFile& file = *command.file;
  const bool may_choose_language = contains(file.code.spell(command.arguments), "COMPILE_LANG");
  std::string_view before;
  // Every later word of an argument such as "-Xcompiler=/W4 /bigobj" is the host compiler's too.
  int forwarding = Token::kNone;
  for (const build::CMakeWord& word : command.words) {
    const bool is_for_nvcc =
        word.only == build::Only::cuda || !word.is_in_expression || !may_choose_language;
    const bool is_a_value =
        is_one_of(before, "-Xcompiler -Xlinker --compiler-options -I -isystem -include");
    if (is_cls(word.text) && is_for_nvcc && !is_a_value && word.argument != forwarding) {
      context.report({&file, word.begin},
                     text("nvcc gets `{}` too, and takes it for a second input file", word.text));
    }
    if (contains_any(word.text, "-Xcompiler --compiler-options")) forwarding = word.argument;
    before = word.text;
  }
}

void check(Context& context) {
  const build::CMakeTargets& targets = context.facts.targets();
  // A directory's options go to the targets that are added after them. This is the file that has
  // such a target further down.
  const SourceFile* with_cuda = nullptr;
  for (auto command = targets.commands().rbegin(); command != targets.commands().rend();
       ++command) {
    if (!command->reach.on_windows) continue;
    const build::CMakeTargets::Target& target = targets.find(command->argument(0));
    if (is_one_of(command->name, "add_library add_executable") && target.has_cuda_source)
      with_cuda = command->file;
    const bool reaches_nvcc =
        command->name == "target_compile_options"
            ? target.has_cuda_source || (target.is_used_by_cuda && command->has("PUBLIC INTERFACE"))
            : command->name == "add_compile_options" && with_cuda == command->file;
    if (reaches_nvcc) check_options(context, *command);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "msvc-flag";
  rule.summary = "A flag of cl's that CMake also gives to nvcc";
  rule.why =
      "A target's options go to the compiler of each of its languages, and those that are `PUBLIC` "
      "or `INTERFACE` to every target that links it. nvcc reads a word that begins with `/` as the "
      "name of a file. The rule sees the CUDA sources that a target names without a variable.";
  rule.advice =
      "Put it in $<$<COMPILE_LANGUAGE:C,CXX>:...>, and for CUDA sources after -Xcompiler=.";
  rule.symptoms = {{"", "A single input file is required for a non-link phase",
                    "nvcc fatal   : A single input file is required for a non-link phase when an "
                    "outputfile is specified"}};
  rule.example.file = "CMakeLists.txt";
  rule.example.before = R"(
add_library(fill fill.cu)
if(MSVC)
  target_compile_options(fill PRIVATE /bigobj)
endif()
)";
  rule.example.after = R"(
add_library(fill fill.cu)
if(MSVC)
  target_compile_options(fill PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/bigobj>)
endif()
)";
  rule.covers_windows_branches = true;
  rule.on_project = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
