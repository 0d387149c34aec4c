#include <algorithm>

#include "check/facts/facts.hpp"
#include "check/facts/math_calls.hpp"
#include "check/facts/signature.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the drop-in could add an overload with these parameters.
bool has_dropin_signature(const Tokens& code, const Declaration& function) {
  const std::vector<std::string_view> words = signature(code, function);
  const auto is_built_in = [](std::string_view word) {
    return is_one_of(word, kIntegerWords) || is_one_of(word, "float double const , )");
  };
  if (words.size() < 4) return false;
  if (std::all_of(words.begin() + 2, words.end(), is_built_in)) return true;
  // template <class T> T log2(T)
  const int header_end = code.find(">", function.head);
  const auto is_parameter = [&](std::string_view word) {
    return is_built_in(word) || code.has(word, {function.head.begin, header_end});
  };
  return code[function.head.begin] == "template" &&
         std::all_of(words.begin() + 2, words.end(), is_parameter);
}

void check_function(Context& context, const SourceFile& file, const Declaration& declaration) {
  const Tokens& code = file.code;
  const Token& name = code[declaration.name];
  const bool is_global = is_one_of(declaration.scope, ":: std::") || declaration.scope.empty();
  const std::string off_switch = text("CUPORT_DROPIN_NO_{}", name.text);
  if (!is_math_function(name.text) || !is_global || !declaration.has_body ||
      code[declaration.name - 1] == "::" || !has_dropin_signature(code, declaration) ||
      context.facts.has_flag(off_switch) || context.facts.has_flag("CUPORT_DROPIN_NO_MATH")) {
    return;
  }
  context
      .report(
          {&file, name.begin},
          text("the drop-in also has overloads of `{}`, which may clash with this one", name.text))
      .advice = text("Pass -D{} to keep only this one.", off_switch);
}

/// A variable named as one of the drop-in's macros, or its type name with another width.
void check_other(Context& context, const SourceFile& file, const Declaration& declaration) {
  const Tokens& code = file.code;
  const TokenRange head = declaration.head;
  const int equals = code.find("=", head);
  const Token& name = code[equals != Token::kNone ? equals - 1 : head.end - 1];
  const bool is_constant = starts_with(name.text, "M_") && equals != Token::kNone;
  const bool is_narrow_type = code[head.begin].in("typedef using") && declaration.scope.empty() &&
                              name.in("ulong ssize_t off_t") && code.has("int long", head) &&
                              !contains(code.spell(head), "long long");
  const std::string off_switch = text("CUPORT_DROPIN_NO_{}", name.text);
  if ((!is_constant && !is_narrow_type) || !context.facts.dropin_supplies(file, name.text) ||
      context.facts.has_flag(off_switch))
    return;
  // A project that asks `#ifndef M_PI` first has no clash.
  for (const Directive& directive : file.directives) {
    if (directive.opens_conditional() && directive.tokens.has(name.text)) return;
  }
  context.report({&file, name.begin}, text("the drop-in defines `{}` in another way", name.text))
      .advice = text("Remove this one, or pass -D{}.", off_switch);
}

void check(Context& context, const SourceFile& file) {
  for (const Declaration& declaration : file.declarations) {
    check_other(context, file, declaration);
    if (declaration.open != Token::kNone && !declaration.is_member)
      check_function(context, file, declaration);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "dropin-clash";
  rule.severity = Severity::warning;
  rule.summary = "A name of the project's that the drop-in also declares";
  rule.why =
      "The project's own `int log2(int)`, a variable named `M_PI` or a narrower `ssize_t` "
      "collides with the drop-in's. Each of the drop-in's names has an off switch.";
  rule.advice = "Rename it, or switch off that part of the drop-in.";
  rule.example.file = "a.cpp";
  rule.example.before = R"(
int log2(int n) { return n > 1 ? 1 + log2(n / 2) : 0; }
)";
  rule.example.after = R"(
int ilog2(int n) { return n > 1 ? 1 + ilog2(n / 2) : 0; }
)";
  // A project's own cure for Windows is just what the drop-in may clash with.
  rule.covers_windows_branches = true;
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
