#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// The extension that starts at token `i`, or null.
const char* extension_at(const Tokens& tokens, int i) {
  const Token& before = tokens[i - 1];
  if (tokens[i] == "(" && tokens[i + 1] == "{" && tokens[tokens.close_of(i + 1) - 1] == ";" &&
      (before.in("return __extension__ else") || (!before.is_word() && !before.in("> ) ]")))) {
    return "statement expressions";
  }
  if (tokens[i] == "?" && tokens[i + 1] == ":") return "`?:` without a middle operand";
  if (tokens[i] == "..." && tokens[i - 2] == "case") return "case ranges";
  if (tokens[i] == "goto" && tokens[i + 1] == "*") return "computed goto";
  return nullptr;
}

/// The letters after a decimal floating-point number, as in 1.5d.
std::string_view suffix_of(const Token& token) {
  const std::string_view number = token.text;
  if (token.kind != Token::Kind::number || !contains(number, ".") ||
      starts_with(lower_case(number), "0x"))
    return "";
  return number.substr(std::min(number.find_first_not_of("0123456789.eE+-'"), number.size()));
}

void check_suffix(Context& context, const SourceFile& file, const Token& token) {
  const std::string suffix = lower_case(suffix_of(token));
  if (suffix.empty() || !is_one_of(suffix, "d q w j fj jf fi df dd dl f32 f64 f128")) return;
  Finding& finding =
      context.report(file, token, text("MSVC has no suffix `{}` for a number (C3688)", suffix));
  finding.advice = "Use float, double or std::complex.";
  if (suffix == "d") finding.edits = {{token.end() - 1, token.end(), ""}};
}

void check_escapes(Context& context, const SourceFile& file, const Token& token) {
  if (token.kind != Token::Kind::string && token.kind != Token::Kind::character) return;
  const std::string_view literal = token.text;
  if (ends_with(literal.substr(0, literal.find_first_of("\"'")), "R")) return;
  for (auto at = literal.find('\\'); at < literal.size() - 1; at = literal.find('\\', at + 2)) {
    if (literal[at + 1] != 'e' && literal[at + 1] != 'E') continue;
    context
        .report({&file, token.begin + at},
                text("MSVC reads `\\{0}` as the letter {0} (C4129)", literal[at + 1]))
        .advice = "Write \\033.";
    return;
  }
}

constexpr const char* kDesignatorMessage =
    "MSVC takes designated initializers only as C++20 (C7555)";
constexpr const char* kDesignatorAdvice = "Pass /std:c++20, or list the values in order.";

/// Turns `{.a = 1, .c = 3}` into `{/*a=*/1, {}, /*c=*/3}`, if the order and the defaults allow it.
std::vector<Edit> as_positional(const Tokens& tokens, int open, const Node& record) {
  std::vector<Node> fields;
  for (const Node& member : record.children()) {
    const bool is_nameless = member.name().empty() || contains(member.name(), "(");
    if (member.kind() == CXCursor_CXXBaseSpecifier ||
        (is_nameless && member.kind() <= CXCursor_FieldDecl))
      return {};
    if (member.kind() == CXCursor_FieldDecl) fields.push_back(member);
  }
  std::vector<Edit> edits;
  auto field = fields.begin();
  for (const TokenRange& value : tokens.arguments(open)) {
    if (value.size() == 0) continue;
    const std::string_view name = tokens[value.begin + 1].text;
    if (tokens[value.begin] != "." || tokens[value.begin + 2] != "=") return {};
    std::string skipped;
    for (; field != fields.end() && field->name() != name; ++field) {
      const bool may_have_default = !field->operands().empty();
      if (may_have_default || record.kind() == CXCursor_UnionDecl) return {};
      skipped += "{}, ";
    }
    if (field++ == fields.end()) return {};
    edits.push_back({tokens[value.begin].begin, tokens[value.begin + 3].begin,
                     text("{}/*{}=*/", skipped, name)});
  }
  return edits;
}

void check_designators(Context& context, const Node& list) {
  const Place place = list.begin();
  if (!place || context.facts.builds_as_cpp20()) return;
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int open = tokens.index_at(place.offset);
  const Languages languages = context.facts.languages(*place.file);
  if (tokens[open] != "{" || tokens[open + 1] != "." || tokens[open + 3] != "=" ||
      (!languages.cpp && !languages.cuda))
    return;
  Finding& finding = context.report(*place.file, tokens[open + 1], kDesignatorMessage);
  finding.advice = kDesignatorAdvice;
  if (languages.c || canonical_kind(list.type()) != CXType_Record) return;
  finding.edits = as_positional(tokens, open, list.type_declaration());
}

/// Turns `(T){...}` into `T{...}`.
std::vector<Edit> as_construction(Place place) {
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int open = tokens.index_at(place.offset);
  const int close = tokens.close_of(open);
  const int name = tokens[open + 1].in("struct union") ? open + 2 : open + 1;
  if (tokens[open] != "(" || tokens[open - 1] == "&" || tokens[close + 1] != "{" ||
      tokens.has("[ * const unsigned signed long", {name, close}))
    return {};
  const bool needs_space =
      tokens[open - 1].is_word() && tokens[open - 1].end() == tokens[open].begin;
  return {{tokens[open].begin, tokens[name].begin, needs_space ? " " : ""},
          {tokens[close - 1].end(), tokens[close + 1].begin, ""}};
}

void check_named_variadic(Context& context, const SourceFile& file, const Directive& define) {
  const Token& name = define.parameters.back();
  if (name == "__VA_ARGS__") return;
  Finding& finding = context.report(
      {&file, name.begin},
      text("MSVC does not take a name, `{}...`, for a macro's variable arguments", name.text));
  finding.edits = {{name.begin, name.end(), ""}};
  for (const Token& token : define.tokens.items) {
    if (token == name.text) finding.edits.push_back({token.begin, token.end(), "__VA_ARGS__"});
  }
}

void check_tokens(Context& context, const SourceFile& file) {
  const Languages languages = context.facts.languages(file);
  const bool has_designators =
      (!languages.cpp && !languages.cuda) || context.facts.builds_as_cpp20();
  for (const Tokens* run : file.token_runs()) {
    const Tokens& tokens = *run;
    for (int i = 0; i < tokens.size(); ++i) {
      const Place place = {&file, tokens[i].begin};
      if (const char* extension = extension_at(tokens, i))
        context.report(place, text("MSVC has no {}", extension));
      check_suffix(context, file, tokens[i]);
      check_escapes(context, file, tokens[i]);
      if (!has_designators && tokens[i] == "." && tokens[i - 1] == "{" && tokens[i + 2] == "=")
        context.report(place, kDesignatorMessage).advice = kDesignatorAdvice;
      if (!languages.c && tokens[i] == "[" && tokens[i - 1] == "{" && tokens[tokens.next(i)] == "=")
        context.report(place, "MSVC has no designators for an array's elements in C++").advice =
            "List the values in order.";
    }
  }
  for (const Directive& directive : file.directives) {
    if (directive.is_variadic) check_named_variadic(context, file, directive);
    if (directive.name == "include_next" || (directive.name == "warning" && directive.depth == 0)) {
      context.report({&file, directive.begin}, text("MSVC has no `#{}` (C1021)", directive.name));
    }
  }
}

void check_node(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  if (node.kind() == CXCursor_GCCAsmStmt && !visit.on_device && node.begin()) {
    context.report(node.begin(), "64-bit MSVC has no inline assembly").advice =
        "Use an intrinsic from <intrin.h>.";
  } else if (node.kind() == CXCursor_CompoundLiteralExpr && node.begin() &&
             !context.facts.languages(*node.begin().file).c) {
    Finding& finding = context.report(node.begin(), "MSVC has no compound literals in C++ (C4576)");
    finding.advice = "Write T{...} for (T){...}, or declare a variable.";
    finding.edits = as_construction(node.begin());
  } else if (node.kind() == CXCursor_InitListExpr) {
    check_designators(context, node);
  }
}

void check_error(Context& context, const Diagnostic& error) {
  if (!starts_with(error.message, "arithmetic on") || !ends_with(error.message, "to void")) return;
  context.report(error.place, "MSVC has no arithmetic on void* (C2036)").advice =
      "Cast it to char* first.";
}

Rule describe() {
  Rule rule;
  rule.name = "gnu-extension";
  rule.summary = "Syntax that is not standard C++17";
  rule.why =
      "MSVC rejects statement expressions, case ranges, computed goto, `?:` without a middle "
      "operand, arithmetic on `void*`, inline assembly, compound literals in C++, designated "
      "initializers before C++20, suffixes such as `1.0d`, `#include_next`, `#warning` "
      "and a named `args...`. `--fix` rewrites the last, compound literals, the suffix `d`, and "
      "designators that are in order. MSVC also reads the escape `\\e` as the letter e, with only "
      "a warning.";
  rule.advice = "Rewrite it in standard C++.";
  rule.symptoms = {
      {"C1021", "", "a.cpp(1): fatal error C1021: invalid preprocessor command 'warning'"},
      {"C4576 C7555", "",
       "a.cpp(4): error C7555: use of designated initializers requires at least '/std:c++20'"},
      {"C3688", "", "a.cpp(2): error C3688: invalid literal suffix 'd'"},
      {"", R"(expected an expression.*\n.*\{ ?\.\w+ ?=)",
       "k.cu(2): error: expected an expression\n  Tile t = {.rows = 4};"},
      {"C2036", R"(void ?\*)", "a.cpp(2): error C2036: 'void *': unknown size"},
      {"", R"(expected an expression.*\n.*\(\{)",
       "k.cu(2): error: expected an expression\n  int y = ({ 1; });"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#define LOG(args...) print(args)
)";
  rule.example.after = R"(
#define LOG(...) print(__VA_ARGS__)
)";
  rule.on_source = check_tokens;
  rule.on_node = check_node;
  rule.on_error = check_error;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
