#include <algorithm>
#include <set>

#include "check/build/build_file.hpp"
#include "check/build/cmake_targets.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kExports =
    "dllexport PYBIND11_MODULE NB_MODULE BOOST_PYTHON_MODULE PyMODINIT_FUNC TORCH_LIBRARY "
    "TORCH_LIBRARY_IMPL "
    "TORCH_LIBRARY_FRAGMENT RegisterOperators REGISTER_OP JNIEXPORT mexFunction Q_DECL_EXPORT";

/// Whether the build has a list of exports, or has CMake make one.
bool build_exports(const Project& project) {
  const std::vector<SourceFile*>& builds = project.build_files();
  return !project.paths_with(".def").empty() ||
         std::any_of(builds.begin(), builds.end(), [](const SourceFile* file) {
           return contains_any(lower_case(file->text),
                               "generate_export_header cmake_windows_export_all_symbols");
         });
}

/// The sources that mark something for export, and all that include one.
std::set<std::string> exporting_sources(const Project& project) {
  std::set<std::string> paths;
  for (const SourceFile* file : project.sources()) {
    const std::vector<const Tokens*> runs = file->token_runs();
    if (std::none_of(runs.begin(), runs.end(),
                     [](const Tokens* run) { return run->has(kExports); }))
      continue;
    for (const SourceFile* includer : project.including(*file)) paths.insert(includer->path);
  }
  return paths;
}

void check(Context& context) {
  using Target = build::CMakeTargets::Target;
  const Project& project = context.facts.project();
  const build::CMakeTargets& targets = context.facts.targets();
  std::vector<const build::CMakeCommand*> libraries;
  std::set<std::string_view> exporting_all;
  for (const build::CMakeCommand& command : targets.commands()) {
    if (is_one_of(command.name, "add_library cuda_add_library") && command.reach.is_shared() &&
        command.argument(1) == "SHARED" && !command.has("IMPORTED"))
      libraries.push_back(&command);
    if (!command.has("WINDOWS_EXPORT_ALL_SYMBOLS")) continue;
    for (const build::CMakeWord& word : command.words) exporting_all.insert(word.text);
  }
  if (libraries.empty() || build_exports(project)) return;
  const std::set<std::string> sources = exporting_sources(project);
  const auto may_export = [&](const Target& target) {
    const auto is_exporting = [&](const std::string& path) {
      return sources.count(path) != 0 || project.find(path) == nullptr;
    };
    return !sources.empty() &&
           (target.has_unknown_sources ||
            (target.is_defined && !target.is_static && target.sources.empty()) ||
            std::any_of(target.sources.begin(), target.sources.end(), is_exporting));
  };
  const std::set<const Target*> exporting =
      targets.spread(may_export, [](const Target& target) { return target.is_static; });
  for (const build::CMakeCommand* library : libraries) {
    const SourceFile& file = *library->file;
    const std::string_view name = library->argument(0);
    if (exporting_all.count(name) != 0 || exporting.count(&targets.find(name)) != 0 ||
        build::has_adopted_dropin(context.facts, file))
      continue;
    context
        .report(file, file.code[library->arguments.begin + 1],
                "on Windows this library would export nothing")
        .is_cured_by_dropin = true;
  }
}

Rule describe() {
  Rule rule;
  rule.name = "dll-export";
  rule.summary = "A shared library of CMake's that exports nothing on Windows";
  rule.why =
      "A DLL exports only what is marked. With nothing marked, link writes no import library, and "
      "`ctypes` finds no function. The rule is silent once a source of the library exports "
      "something; where the build does not list the sources plainly, once any source does. "
      "The drop-in, which `cuport port` adopts, has CMake export every function; a variable still "
      "needs `__declspec(dllimport)` where it is used.";
  rule.advice =
      "Set the target's WINDOWS_EXPORT_ALL_SYMBOLS, or mark its functions __declspec(dllexport).";
  rule.symptoms = {{"", R"(AttributeError: function '\w+' not found)",
                    "AttributeError: function 'answer' not found"}};
  rule.example.file = "CMakeLists.txt";
  rule.example.before = R"(
add_library(kernels SHARED kernels.cu)
)";
  rule.example.after = R"(
add_library(kernels SHARED kernels.cu)
set_target_properties(kernels PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
)";
  rule.on_project = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
