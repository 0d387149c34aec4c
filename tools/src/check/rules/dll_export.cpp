#include <algorithm>
#include <set>

#include "check/build/cmake_commands.hpp"
#include "check/build/cmake_targets.hpp"
#include "check/build/lexer.hpp"
#include "check/build/make_and_meson.hpp"
#include "check/build/shared_words.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kExports =
    "dllexport PYBIND11_MODULE NB_MODULE BOOST_PYTHON_MODULE PyMODINIT_FUNC TORCH_LIBRARY "
    "TORCH_LIBRARY_IMPL "
    "TORCH_LIBRARY_FRAGMENT RegisterOperators REGISTER_OP JNIEXPORT mexFunction Q_DECL_EXPORT";
constexpr const char* kMessage = "on Windows this library would export nothing";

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

/// Whether the target, or a library that becomes part of it, may have one of `exporting`.
bool may_export(const Facts& facts, std::string_view name, const std::set<std::string>& exporting) {
  if (exporting.empty()) return false;
  const auto parts = facts.targets().with_libraries(name);
  const auto is_exporting = [&](const std::string& path) {
    return exporting.count(path) != 0 || facts.project().find(path) == nullptr;
  };
  return std::any_of(
             parts.begin(), parts.end(),
             [&](const build::CMakeTargets::Target* part) {
               return (part == parts.front() || part->is_static) &&
                      (part->has_unknown_sources ||
                       std::any_of(part->sources.begin(), part->sources.end(), is_exporting));
             }) ||
         parts.empty() || parts.front()->sources.empty();
}

void check_cmake(Context& context, const SourceFile& file) {
  const Tokens& code = file.code;
  const Project& project = context.facts.project();
  if (!code.has("SHARED") || build_exports(project)) return;
  const std::vector<build::CMakeCommand> commands = build::read_commands(file);
  const std::set<std::string> exporting = exporting_sources(project);
  std::set<std::string_view> exporting_all;
  for (const build::CMakeCommand& command : commands) {
    if (!code.has("WINDOWS_EXPORT_ALL_SYMBOLS", command.tokens)) continue;
    for (int i = command.tokens.begin; i < command.tokens.end; ++i)
      exporting_all.insert(code[i].text);
  }
  for (const build::CMakeCommand& command : commands) {
    const TokenRange arguments = command.arguments();
    const Token& target = code[arguments.begin];
    if (!is_one_of(command.name, "add_library cuda_add_library") || !command.reach.is_shared() ||
        code[arguments.begin + 1] != "SHARED" || code.has("IMPORTED", arguments) ||
        exporting_all.count(target.text) != 0 || may_export(context.facts, target.text, exporting))
      continue;
    const Offset end = file.line_end(code[arguments.end].begin);
    context.report(file, code[arguments.begin + 1], kMessage).edits = {inserting(
        end, text("{}{}set_target_properties({} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)",
                  file.newline(end), indentation_at(file, code[command.tokens.begin].begin),
                  target.text))};
  }
}

void check(Context& context, const SourceFile& file) {
  if (!is_well_formed(file)) return;
  if (file.kind == FileKind::cmake) return check_cmake(context, file);
  const bool is_make = file.kind == FileKind::make && !build::has_rival_build(context.facts, file);
  if (!is_make && file.kind != FileKind::meson) return;
  const int found =
      file.code.find(is_make ? "-shared --shared" : "shared_library", {0, file.code.size()});
  const Project& project = context.facts.project();
  if (found == Token::kNone || build_exports(project) || !exporting_sources(project).empty())
    return;
  context.report(file, file.code[found], kMessage).advice =
      "Mark the functions that others call __declspec(dllexport) on Windows, or list them in a "
      ".def file.";
}

Rule describe() {
  Rule rule;
  rule.name = "dll-export";
  rule.summary = "A shared library that exports nothing on Windows";
  rule.why =
      "A DLL exports only what is marked. With nothing marked, link writes no import library, and "
      "`ctypes` finds no function. The rule is silent once a source of the library exports "
      "something; where the build does not list the sources plainly, once any source does. "
      "`--fix` has CMake export every function; a variable still needs `__declspec(dllimport)` "
      "where it "
      "is used.";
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
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
