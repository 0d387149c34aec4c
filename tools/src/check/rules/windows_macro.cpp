#include <algorithm>

#include "check/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// WIN32_LEAN_AND_MEAN keeps these out.
constexpr std::string_view kRpcMacros = "small interface hyper";
constexpr std::string_view kWindowsMacros =
    "near far pascal IN OUT OPTIONAL ERROR DELETE CONST IGNORE ABSOLUTE "
    "RELATIVE TRANSPARENT OPAQUE DIFFERENCE NO_ERROR";
// <cuport/undef_windows.hpp> takes back all but these.
constexpr std::string_view kLastingMacros = "pascal IGNORE NO_ERROR";
constexpr std::string_view kHeadersWithWindowsH =
    "windows.h winsock2.h winsock.h ws2tcpip.h d3d9.h d3d11.h d3d12.h gl/gl.h gl/glut.h "
    "cuda_gl_interop.h cuda_d3d11_interop.h nvtx3/nvtoolsext.h";

/// The declaration of the parameter or local variable that this token names, or Token::kNone.
int local_declaration(const SourceFile& file, int use) {
  const Tokens& code = file.code;
  const Declaration* function = function_around(file, use);
  if (function == nullptr || use <= function->open || code[use - 1].in(". -> ::"))
    return Token::kNone;
  const TokenRange scope = {function->open, extent_of(code, *function).end};
  int first = code.find(code[use].text, scope);
  while (code[first - 1].in(". -> ::")) first = code.find(code[use].text, {first + 1, scope.end});
  int type = first - 1;
  while (code[type].in("* & &&")) --type;
  const bool is_parameter = code[first].parent == function->open;
  const bool follows_a_type = code[type].is_word() ? !code[type].in("return else case") &&
                                                         (is_parameter || type == first - 1 ||
                                                          code[type - 1].in("; { } const"))
                                                   : code[type] == ">" && is_parameter;
  const bool follows_another = code[first - 1] == "," && code[code[first].parent] == "{" &&
                               code[first + 1].in("= ;") &&
                               code[code.statement_start(first) + 1].is_word();
  const bool is_taken = code.has(text("{}_", code[use].text), scope);
  return (follows_a_type || follows_another) && code[first + 1].in(", ) = ; [ ( { :") && !is_taken
             ? first
             : Token::kNone;
}

void rename_if_local(Finding& finding, const Tokens& tokens, int i) {
  const SourceFile& file = *finding.place.file;
  const int declaration = &tokens == &file.code ? local_declaration(file, i) : Token::kNone;
  // A macro could bind the old name to something else.
  const auto has_it = [&](const Directive& directive) {
    return directive.tokens.has(tokens[i].text);
  };
  if (declaration == Token::kNone ||
      std::any_of(file.directives.begin(), file.directives.end(), has_it))
    return;
  finding.edits = {inserting(tokens[i].end(), "_")};
  finding.group = {&file, tokens[declaration].begin};
}

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  if (!facts.includes(file, kHeadersWithWindowsH)) return;
  const bool has_undef_windows = facts.includes(file, "cuport/undef_windows.hpp");
  const auto is_set = [&](std::string_view macro) {
    return facts.defines(file, macro) || facts.has_flag(macro);
  };
  const auto report = [&](const Tokens& tokens, int i, bool is_cured, bool is_sure) {
    const Token& token = tokens[i];
    const bool lasts = token.in(kLastingMacros);
    if (facts.undefines(file, token.text) || (has_undef_windows && !lasts)) return;
    Finding& finding = context.report(
        {&file, token.begin}, text("`{}` is a macro once windows.h is included{}", token.text,
                                   is_sure ? "" : ", unless nvcc compiles this file"));
    finding.is_cured_by_dropin = is_cured;
    if (lasts) finding.advice = "Rename it, or #undef it after windows.h.";
    if (!is_sure) finding.severity = Severity::warning;
    if (!is_cured) rename_if_local(finding, tokens, i);
  };
  file.for_each("min max", [&](const Tokens& tokens, int i) {
    const Token& before = tokens[i - 1];
    const bool is_plain_call = !before.in(":: . ->") && (!before.is_word() || before == "return");
    if (tokens[i + 1] != "(" || is_plain_call || is_set("NOMINMAX")) return;
    // nvcc defines NOMINMAX itself.
    const Languages languages = facts.languages(file);
    report(tokens, i, facts.dropin_supplies(file, tokens[i].text), languages.c || languages.cpp);
  });
  file.for_each(kRpcMacros, [&](const Tokens& tokens, int i) {
    if (is_set("WIN32_LEAN_AND_MEAN")) return;
    report(tokens, i, facts.dropin_supplies(file, tokens[i].text), true);
  });
  file.for_each(kWindowsMacros, [&](const Tokens& tokens, int i) {
    if (tokens[tokens[i].parent - 1] != "LOG") report(tokens, i, false, true);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "windows-macro";
  rule.summary = "A name that windows.h defines as a macro";
  rule.why =
      "Once windows.h is included, `min`, `max`, `small`, `near`, `ERROR` and others are macros. "
      "The drop-in keeps out `min`, `max`, `small`, `interface` and `hyper`. `--fix` adds `_` to "
      "the name of a parameter or a local variable.";
  rule.advice = "Rename it, or include <cuport/undef_windows.hpp> after windows.h.";
  rule.symptoms = {
      {"C4003", R"(\b(min|max)\b)",
       "a.cpp(5): warning C4003: not enough arguments for function-like macro invocation 'max'"},
      {"C2589", R"(\(.*::)", "a.cpp(5): error C2589: '(': illegal token on right side of '::'",
       true},
      {"", R"(invalid combination of type specifiers\n.*\b(small|char)\b)",
       "k.cu(4): error: invalid combination of type specifiers\n  bool small;", true}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#ifdef _WIN32
#include <windows.h>
#endif
float depth(float near, float far) { return far - near; }
)";
  rule.example.after = R"(
#ifdef _WIN32
#include <windows.h>
#endif
float depth(float near_, float far_) { return far_ - near_; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
