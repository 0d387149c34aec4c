#include <algorithm>

#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail {
namespace {

/// The `(` of the outermost macro call whose arguments hold the directive.
int enclosing_macro_call(const Project& project, const SourceFile& file,
                         const Directive& directive) {
  const Tokens& code = file.code;
  const Token& next = code[directive.next_code];
  int call = Token::kNone;
  for (int open = next.in(") ] }") ? next.partner : next.parent; open != Token::kNone;
       open = code[open].parent) {
    const Token& name = code[open - 1];
    if (code[open] != "(" || !name.is_word()) continue;
    const std::vector<Project::Macro> macros = project.macros(file, name.text);
    const bool is_macro =
        macros.empty() ? (is_in_capitals(name.text) && contains(name.text, "_")) || name == "assert"
                       : macros[0].define->takes_arguments;
    if (is_macro) call = open;
  }
  return call;
}

/// The lines between two directives as the replacement of a macro, after their comments, which a
/// macro's lines cannot hold. Nothing if a token or a comment spans lines.
std::optional<std::string> as_definition(const SourceFile& file, const std::string& name,
                                         const Directive& above, const Directive& below) {
  const Tokens& code = file.code;
  const std::string newline = file.newline(above.begin);
  std::string comments;
  auto comment = std::partition_point(file.comments.begin(), file.comments.end(),
                                      [&](const Token& one) { return one.begin < above.end; });
  for (; comment != file.comments.end() && comment->begin < below.begin; ++comment)
    comments += text("{}{}", comment->text, newline);
  std::vector<std::string> lines;
  for (int first = above.next_code, end = first; first < below.next_code; first = end) {
    while (end < below.next_code && code[end].begin < file.line_end(code[first].begin)) ++end;
    if (contains(code[end - 1].text, "\n")) return {};
    const std::size_t depth = indentation_at(file, code[first].begin).size();
    const std::size_t base = indentation_at(file, code[above.next_code].begin).size();
    lines.push_back(std::string(4 + depth - std::min(depth, base), ' ') + code.spell({first, end}));
  }
  const std::string between = " \\" + newline;
  const std::string body = lines.size() == 1 ? " " + std::string(trimmed(lines[0]))
                           : lines.empty()   ? ""
                                             : between + join(lines, between);
  return text("{}#define {}{}{}", comments, name, body, newline);
}

/// Moves the conditional that `first` opens above the statement of the macro call. There it defines
/// a macro, which takes its place.
std::vector<Edit> hoist_conditional(const SourceFile& file, int open, const Directive& first) {
  const Tokens& code = file.code;
  const Directive* const end = file.directives.data() + file.directives.size();
  const Directive* last = &first + 1;
  while (last != end && last->starts_other_branch()) ++last;
  if (!first.opens_conditional() || last == end || last->name != "endif" || file.is_utf16())
    return {};

  const Declaration* function = function_around(file, open);
  std::string name =
      text("{}_BRANCH", function != nullptr ? code[function->name].text : code[open - 1].text);
  for (char& letter : name)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  const auto earlier = std::count_if(file.directives.data(), &first, [&](const Directive& other) {
    return other.opens_conditional() &&
           other.next_code > (function != nullptr ? function->head.end : open);
  });
  if (earlier > 0 || contains(file.text, name)) name += text("_{}", file.line_of(first.begin));

  const std::string newline = file.newline(first.begin);
  std::string hoisted;
  for (const Directive* part = &first; part != last; ++part) {
    const std::optional<std::string> definition = as_definition(file, name, *part, part[1]);
    if (!definition) return {};
    hoisted += file.slice(part->begin, part->end) + newline + *definition;
  }
  if (last[-1].name != "else") hoisted += text("#else{0}#define {1}{0}", newline, name);
  const int statement = code.statement_start(open - 1);
  return {inserting(file.line_start(code[statement].begin), text("{}#endif{}", hoisted, newline)),
          {file.line_start(first.begin), last->end,
           indentation_at(file, code[first.next_code].begin) + name}};
}

/// `#pragma unroll` becomes `_Pragma("unroll")`.
std::vector<Edit> as_operator(const Directive& pragma) {
  const std::string words = pragma.tokens.spell({0, pragma.tokens.size()});
  if (words.empty() || words.find_first_of("\"\\") != std::string::npos) return {};
  return {{pragma.begin, pragma.tokens[pragma.tokens.size() - 1].end(),
           text("_Pragma(\"{}\")", words)}};
}

void check_directive(Context& context, const SourceFile& file, const Directive& directive) {
  if (directive.starts_other_branch() || directive.name == "endif") return;
  const int open = enclosing_macro_call(context.facts.project(), file, directive);
  if (open == Token::kNone) return;
  context
      .report({&file, directive.begin},
              text("MSVC rejects `#{}` inside the arguments of the macro `{}` (C2121)",
                   directive.name, file.code[open - 1].text))
      .edits = directive.name == "pragma" ? as_operator(directive)
                                          : hoist_conditional(file, open, directive);
}

void check(Context& context, const SourceFile& file) {
  for (const Directive& directive : file.directives) check_directive(context, file, directive);
}

Rule describe() {
  Rule rule;
  rule.name = "directive-in-macro";
  rule.summary = "A directive inside a macro's arguments";
  rule.why =
      "MSVC rejects `#if` or `#pragma` between the parentheses of a macro call (C2121). `--fix` "
      "moves a conditional above the call, where it defines a macro that takes its place, and "
      "writes a `#pragma` as `_Pragma`.";
  rule.advice = "Move the directive outside the macro call, or write #pragma as _Pragma(\"...\").";
  rule.symptoms = {{"C2121 C5101", "", "a.cpp(3): error C2121: '#': invalid character"},
                   {"", R"("#" not expected here)", R"(k.cu(3): error: "#" not expected here)"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#define TWICE(x) (2 * (x))
int size = TWICE(
#ifdef WIDE
    8
#else
    4
#endif
);
)";
  rule.example.after = R"(
#define TWICE(x) (2 * (x))
#ifdef WIDE
#define TWICE_BRANCH 8
#else
#define TWICE_BRANCH 4
#endif
int size = TWICE(
    TWICE_BRANCH
);
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
