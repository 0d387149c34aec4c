#include <algorithm>

#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// Repeating a longer call for each branch would be worse than a person's rewrite.
constexpr int kMostLinesToRepeat = 40;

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

bool is_straddled(const SourceFile& file, Offset offset) {
  const auto straddles = [offset](const Token& t) { return t.begin < offset && offset < t.end(); };
  return std::any_of(file.comments.begin(), file.comments.end(), straddles) ||
         straddles(file.code[file.code.index_at(offset)]);
}

/// Repeats the lines of a macro call once for each branch of the conditional inside it.
std::vector<Edit> hoist_conditional(const SourceFile& file, int open) {
  const Tokens& code = file.code;
  if (code.close_of(open) == code.size() || file.is_utf16()) return {};
  const Offset begin = file.line_start(code[open - 1].begin);
  const Offset end = file.next_line(code[code.close_of(open)].begin);
  std::vector<const Directive*> parts;
  for (const Directive& directive : file.directives) {
    if (directive.begin >= begin && directive.begin < end) parts.push_back(&directive);
  }
  const auto is_branch = [](const Directive* part) { return part->starts_other_branch(); };
  if (parts.size() < 2 || !parts.front()->opens_conditional() || parts.back()->name != "endif" ||
      !std::all_of(parts.begin() + 1, parts.end() - 1, is_branch) || is_straddled(file, begin) ||
      is_straddled(file, end) || file.line_of(end) - file.line_of(begin) > kMostLinesToRepeat) {
    return {};
  }
  for (const Directive* part : parts) {
    if (is_straddled(file, file.line_start(part->begin)) ||
        is_straddled(file, file.next_line(part->end))) {
      return {};
    }
  }
  const auto line_of = [&](std::size_t i) { return file.line_start(parts[i]->begin); };
  const std::size_t last = parts.size() - 1;
  const std::string newline = file.newline(begin);
  const std::string before = file.slice(begin, line_of(0));
  std::string after = file.slice(file.next_line(parts[last]->end), end);
  if (!ends_with(after, "\n") && !ends_with(after, "\r")) after += newline;
  std::string hoisted;
  for (std::size_t i = 0; i < last; ++i) {
    const Offset body = file.next_line(parts[i]->end);
    hoisted += text("{}{}{}{}", file.slice(line_of(i), body), before,
                    file.slice(body, line_of(i + 1)), after);
  }
  if (parts[last - 1]->name != "else") hoisted += "#else" + newline + before + after;
  return {{begin, end, hoisted + file.slice(line_of(last), file.next_line(parts[last]->end))}};
}

void check_directive(Context& context, const SourceFile& file, const Directive& directive) {
  if (directive.starts_other_branch() || directive.name == "endif") return;
  const int open = enclosing_macro_call(context.facts.project(), file, directive);
  if (open == Token::kNone) return;
  context
      .report({&file, directive.begin},
              text("MSVC rejects `#{}` inside the arguments of the macro `{}` (C2121)",
                   directive.name, file.code[open - 1].text))
      .edits = hoist_conditional(file, open);
}

void check(Context& context, const SourceFile& file) {
  for (const Directive& directive : file.directives) check_directive(context, file, directive);
}

Rule describe() {
  Rule rule;
  rule.name = "directive-in-macro";
  rule.summary = "A directive inside a macro's arguments";
  rule.why =
      "MSVC rejects `#if` or `#pragma` between the parentheses of a macro call (C2121). Where the"
      " call holds one conditional, `--fix` repeats the call in each branch.";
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
int size = TWICE(
    8
);
#else
int size = TWICE(
    4
);
#endif
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
