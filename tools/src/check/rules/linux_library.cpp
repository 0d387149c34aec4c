#include <set>

#include "check/build/cmake_commands.hpp"
#include "check/build/lexer.hpp"
#include "check/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rule.hpp"
#include "dropin/translation.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check(Context& context, const SourceFile& file) {
  if (file.kind != FileKind::cmake || !is_well_formed(file)) return;
  const Tokens& code = file.code;
  const std::vector<build::CMakeCommand> commands = build::read_commands(file);
  std::set<std::string_view> targets;
  for (const build::CMakeCommand& command : commands) {
    if (command.name == "add_library") targets.insert(code[command.arguments().begin].text);
  }
  for (const build::CMakeCommand& command : commands) {
    const TokenRange all = command.arguments();
    const bool is_list =
        is_one_of(command.name, "set list") &&
        contains(lower_case(code.spell({all.begin, all.begin + (command.name == "set" ? 1 : 2)})),
                 "libs");
    if (!command.reach.is_shared() || (!ends_with(command.name, "link_libraries") && !is_list))
      continue;
    for (const build::CMakeWord& word :
         build::words_in(file, {all.begin + (command.name == "link_libraries" ? 0 : 1), all.end})) {
      const std::string_view name = word.text.substr(starts_with(word.text, "-l") ? 2 : 0);
      if (word.is_ported || targets.count(name) != 0 || !dropin::is_built_in(name)) continue;
      Finding& finding =
          context.report({&file, word.begin}, text("Windows has no library `{}`", name));
      // link only warns of an option that it does not know.
      if (name != word.text) finding.severity = Severity::warning;
      if (is_list || code[word.token] != word.text ||
          code[word.token - 1].in("debug optimized general"))
        continue;
      finding.edits = {
          replacing(code[word.token], text("$<$<NOT:$<PLATFORM_ID:Windows>>:{}>", word.text))};
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "linux-library";
  rule.summary = "A library in a CMake file that Windows does not have";
  rule.why =
      "`m`, `dl`, `rt` and `pthread` are parts of the C runtime there, or are absent, and link "
      "stops at "
      "the missing file. `--fix` keeps them to the other platforms. `gcc-flag` covers the other "
      "kinds of "
      "build file.";
  rule.advice = "Name it only under if(NOT WIN32).";
  rule.symptoms = {{"LNK1104 LNK1181", R"(\b(m|dl|rt|pthread|gomp|stdc\+\+|stdc\+\+fs)\.lib\b)",
                    "LINK : fatal error LNK1181: cannot open input file 'm.lib'"}};
  rule.example.file = "CMakeLists.txt";
  rule.example.before = R"(
target_link_libraries(x PRIVATE m)
)";
  rule.example.after = R"(
target_link_libraries(x PRIVATE $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
