#include <cctype>

#include "check/build/build_file.hpp"
#include "check/rules/rule.hpp"
#include "dropin/translation.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using dropin::GccOption;
using dropin::Tool;

/// Whether nothing but a compiler like GCC takes this option: not nvcc, and not git or tar.
bool is_surely_gccs(const GccOption& option) {
  const std::string& word = option.spelling;
  if (word.size() <= 3 || starts_with(word, "-g") ||
      dropin::gcc_options(Tool::nvcc, {word}).empty())
    return false;
  // Many programs have options that start with -f or -m.
  return option.fate != GccOption::Fate::lost || starts_with(word, "-W") ||
         starts_with(word, "-march=") || starts_with(word, "-fno-");
}

void report_option(Context& context, Place place, Tool tool, const GccOption& option) {
  const std::string& word = option.spelling;
  // cl reads any -Wword that it does not know as a warning level.
  const bool stops_cl = tool != Tool::linker && starts_with(word, "-W") && word.size() > 3 &&
                        std::islower(static_cast<unsigned char>(word[2])) != 0;
  std::string message =
      text("`{}` is GCC's: {}", word,
           stops_cl ? "cl stops at it (D8021)" : "MSVC ignores it with a warning");
  if (option.fate == GccOption::Fate::replaced)
    message += text(", and needs `{}`", join(option.equivalent, " "));
  if (option.fate == GccOption::Fate::lost) message += ", and has no equivalent";
  if (tool == Tool::library)
    message = text("`{0}` is a library of Linux's: link stops for want of {0}.lib (LNK1181)", word);
  Finding& finding = context.report(place, std::move(message));
  finding.is_cured_by_dropin = true;
  if (stops_cl || tool == Tool::library) finding.severity = Severity::error;
}

void check_options(Context& context, const SourceFile& file, build::Use use, Tool tool) {
  // An empty word parts one list from the next, or stands for one whose text is not known.
  std::vector<std::string> words;
  std::vector<const build::Mention*> holders;
  for (const build::Mention& value : build::values_in(context.facts, file)) {
    const bool is_given = (value.uses & use) != 0;
    if (!value.follows || !is_given) words.emplace_back();
    holders.resize(words.size());
    if (!is_given) continue;
    for (const std::string& word : split(value.text, value.is_listed ? "" : " \n"))
      words.push_back(contains_any(word, "$ {") ? "" : word);
    holders.resize(words.size(), &value);
  }
  for (const GccOption& option : dropin::gcc_options(tool, words)) {
    if ((tool != Tool::linker && dropin::cl_also_takes(option.spelling)) ||
        (use == build::kUnknown && !is_surely_gccs(option)))
      continue;
    report_option(context, build::place_of(file, *holders[option.word], option.spelling), tool,
                  option);
  }
}

void check(Context& context, const SourceFile& file) {
  if (!file.describes_a_build || build::has_adopted_dropin(context.facts, file)) return;
  check_options(context, file, build::kCompiler, Tool::compiler);
  check_options(context, file, build::kNvcc, Tool::nvcc);
  check_options(context, file, build::kLinker, Tool::linker);
  check_options(context, file, build::kUnknown, Tool::compiler);
  // `linux-library` reports the libraries of a CMake file.
  if (file.kind == FileKind::python) check_options(context, file, build::kLibraries, Tool::library);
}

Rule describe() {
  Rule rule;
  rule.name = "gcc-flag";
  rule.severity = Severity::warning;
  rule.summary = "A flag of GCC's that the build also gives to cl";
  rule.why =
      "cl ignores most of GCC's flags with a warning, so the build loses its optimisation or its "
      "OpenMP, and it stops at `-Wextra` and its kin (D8021). The drop-in, which `cuport port` "
      "adopts, translates them as Windows builds, and leaves Linux's as they are. Each flag of a "
      "Python script or a CMake file is followed through variables to the tool that reads it.";
  rule.advice = "Pass it only when the compiler is not MSVC.";
  rule.symptoms = {
      {"D8021", "", "cl : Command line error D8021 : invalid numeric argument '/Wextra'"},
      {"D9002", "", "cl : Command line warning D9002 : ignoring unknown option '-fopenmp'"}};
  rule.example.file = "CMakeLists.txt";
  rule.example.before = R"(
target_compile_options(x PRIVATE -fopenmp -Wextra -fPIC)
)";
  rule.example.after = R"(
if(MSVC)
  target_compile_options(x PRIVATE /openmp /W4)
else()
  target_compile_options(x PRIVATE -fopenmp -Wextra -fPIC)
endif()
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
