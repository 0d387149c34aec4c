#include <algorithm>
#include <map>
#include <set>

#include "check/clang/compile_flags.hpp"
#include "check/clang/node.hpp"
#include "check/clang/sight.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the file declares a function that has the type in its symbol, and is defined elsewhere.
bool is_in_a_symbol(const SourceFile& file, std::string_view name) {
  return std::any_of(file.declarations.begin(), file.declarations.end(),
                     [&](const Declaration& one) {
                       return one.open != Token::kNone && !one.has_body && !one.is_extern_c &&
                              file.code.has(name, one.head);
                     });
}

void report_fault(Context& context, const SourceFile& file, int keyword) {
  const Tokens& code = file.code;
  const char* const other = code[keyword] == "class" ? "struct" : "class";
  Finding& finding =
      context.report(file, code[keyword],
                     text("`{}` is defined as a {}, and MSVC puts that word into symbols",
                          code[keyword + 1].text, other));
  finding.edits = {replacing(code[keyword], other)};
  if (!is_in_a_symbol(file, code[keyword + 1].text)) finding.severity = Severity::warning;
}

bool only_declares(const Tokens& code, int keyword) {
  return code[keyword].in("class struct") && code[keyword + 2] == ";" &&
         !code[keyword - 1].in("enum friend template");
}

/// The type's name, which may follow macros and attributes, as in `class API Tensor {`.
int name_after(const Tokens& code, int keyword) {
  int name = keyword + 1;
  for (int i = name; code[i].is_word() || code[i].in("( ["); i = code.next(i)) {
    if (code[i].is_word() && code[i] != "final") name = i;
  }
  return name;
}

/// With the namespaces and classes around it.
std::string full_name(const Tokens& code, int keyword) {
  std::string name(code[name_after(code, keyword)].text);
  for (int open = code[keyword].parent; open != Token::kNone; open = code[open].parent) {
    if (code[open - 2] == "extern") continue;
    const int first = code.statement_start(open - 1);
    name = text("{}::{}", code.spell({code[first] == "namespace" ? first + 1 : first, open}), name);
  }
  return name;
}

/// A declaration and the definition often share no translation unit.
void check_project(Context& context) {
  std::map<std::string, std::set<std::string_view>> defined_as;
  std::vector<std::pair<const SourceFile*, int>> declarations;
  for (const SourceFile* file : context.facts.project().sources()) {
    const Tokens& code = file->code;
    file->for_each("class struct", [&](const Tokens& tokens, int i) {
      if (&tokens != &code || code[i].in_body || code[i - 1] == "enum" || !code[i].reach.on_windows)
        return;
      if (code[name_after(code, i) + 1].in("{ : final"))
        defined_as[full_name(code, i)].insert(code[i].text);
      if (only_declares(code, i) && !context.facts.languages(*file).c)
        declarations.emplace_back(file, i);
    });
  }
  for (const auto& [file, keyword] : declarations) {
    const std::set<std::string_view>& words = defined_as[full_name(file->code, keyword)];
    // Where clang saw the definition, its word counts, and not that of another type of this name.
    const bool is_settled =
        context.facts.sight().has({file, file->code[keyword + 1].begin}, Sight::kOwn);
    if (words.size() == 1 && !is_settled && file->code[keyword] != *words.begin())
      report_fault(context, *file, keyword);
  }
}

/// The definition may be a library's.
void check_node(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  if ((node.kind() != CXCursor_StructDecl && node.kind() != CXCursor_ClassDecl) || !node.begin())
    return;
  const Node definition = node.with(libclang().getCursorDefinition(node.cursor()));
  const CXCursorKind defined = definition.kind();
  if (defined == node.kind() || (defined != CXCursor_StructDecl && defined != CXCursor_ClassDecl))
    return;
  if (starts_with(definition.path(), kTorchModelFolder) ||
      starts_with(definition.path(), kCudaModelFolder))
    return;
  const SourceFile& file = *node.begin().file;
  const int keyword = file.code.index_at(node.begin().offset);
  if (only_declares(file.code, keyword) && !context.facts.languages(file).c)
    report_fault(context, file, keyword);
}

Rule describe() {
  Rule rule;
  rule.name = "class-struct";
  rule.summary = "A type that is declared as a class and defined as a struct, or the reverse";
  rule.why =
      "MSVC puts the word that it saw into each symbol, so a caller that sees only the declaration "
      "does "
      "not link. It is a warning where the same file declares no such function. `--fix` makes the "
      "declaration match.";
  rule.advice = "Write the same word in both.";
  rule.symptoms = {{"C4099", "",
                    "a.cpp(3): warning C4099: 'Settings': type name first seen using 'class' now "
                    "seen using 'struct'"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
class Settings;
int weigh(const Settings& settings);
struct Settings { int count; };
)";
  rule.example.after = R"(
struct Settings;
int weigh(const Settings& settings);
struct Settings { int count; };
)";
  rule.on_node = check_node;
  rule.on_project = check_project;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
