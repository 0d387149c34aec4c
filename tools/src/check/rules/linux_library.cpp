#include <algorithm>
#include <set>

#include "check/build/cmake_commands.hpp"
#include "check/build/lexer.hpp"
#include "check/build/python_calls.hpp"
#include "check/build/python_names.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "dropin/translation.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the string ends as "libx.so" or "libx.so.1" does.
bool names_a_shared_object(const Token& token) {
  const std::size_t at = token.text.rfind(".so");
  return token.kind == Token::Kind::string && at != std::string_view::npos &&
         token.text.find_first_not_of(".0123456789*'\"", at + 3) == std::string_view::npos;
}

void check_python(Context& context, const SourceFile& file) {
  const Tokens& code = file.code;
  // A script that knows Windows's names chooses among them somehow.
  const auto names_a_dll = [](const Token& token) {
    return token.kind == Token::Kind::string && contains_any(lower_case(token.text), ".dll .pyd");
  };
  if (!contains(file.text, ".so") || std::any_of(code.items.begin(), code.items.end(), names_a_dll))
    return;
  const build::PythonScript script(file);
  const build::PythonNames names(script);
  std::vector<TokenRange> values;
  for (const int open : build::calls_of(script, "CDLL PyDLL LoadLibrary load_library dlopen")) {
    const std::string path = names.path_of(open - 1);
    const bool loads = starts_with(path, "ctypes.") || starts_with(path, "torch.") ||
                       (code[open - 1] == "dlopen" && names.imports_from("cffi"));
    const std::vector<TokenRange> arguments = code.arguments(open);
    if (loads && !arguments.empty() && names.is_unguarded(open - 1))
      values.push_back(arguments.front());
  }
  // The list grows by the values of the variables in it.
  std::set<std::string_view> followed;
  for (std::size_t next = 0; next != values.size(); ++next) {
    const TokenRange value = values[next];
    for (int i = value.begin; i < value.end; ++i) {
      if (names_a_shared_object(code[i]) && names.is_unguarded(i)) {
        context
            .report(file, code[i],
                    "this loads a library by its Linux name, and on Windows it is a .dll")
            .advice =
            "Choose the name by sys.platform: libkernels.so is kernels.dll, and libcudart.so.12 is "
            "cudart64_12.dll.";
      }
      if (!code[i].is_word() || !followed.insert(code[i].text).second) continue;
      for (const int use : script.uses(code[i].text)) {
        const build::Statement& statement = script.statement_of(use);
        if (statement.assignment == use + 1) values.push_back({use + 2, statement.tokens.end});
      }
    }
  }
}

void check(Context& context, const SourceFile& file) {
  if (file.kind == FileKind::python && is_well_formed(file)) check_python(context, file);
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
  rule.summary = "A library, linked by CMake or loaded by Python, that Windows does not have";
  rule.why =
      "`m`, `dl`, `rt` and `pthread` are parts of the C runtime there, or are absent, and link "
      "stops at "
      "the missing file. `--fix` keeps them to the other platforms. `gcc-flag` covers the other "
      "kinds of "
      "build file. Python that gives ctypes, cffi or PyTorch a name ending in `.so` is reported "
      "too, unless the file also has a name for Windows.";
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
