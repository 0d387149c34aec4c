#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_zero(const Token& token) {
  return token.kind == Token::Kind::number &&
         token.text.find_first_not_of("0.fFlLuU") == std::string_view::npos;
}
bool is_floating(const Token& token) { return contains(token.text, "."); }
bool is_float(const Token& token) {
  return is_floating(token) && ends_with(lower_case(token.text), "f");
}

void check(Context& context, const SourceFile& file) {
  file.for_each("/ %", [&](const Tokens& tokens, int i) {
    const Token& left = tokens[i - 1];
    const Token& right = tokens[i + 1];
    const Token& before = tokens[tokens[i - 2].in("- +") ? i - 3 : i - 2];
    const Place place = {&file, left.begin};
    if (left.kind != Token::Kind::number || !is_zero(right) || before.in("* / %") ||
        is_for_device_alone(place))
      return;
    const Languages languages = context.facts.languages(file);
    const bool is_in_macro = &tokens != &file.code;
    Finding& finding = context.report(place, "MSVC rejects a constant division by zero (C2124)");
    // Device code alone may use the macro.
    if (is_in_macro && !languages.c && !languages.cpp) finding.severity = Severity::warning;
    if ((!is_floating(left) && !is_floating(right)) ||
        contains(lower_case(tokens.spell({i - 1, i + 2})), "l"))
      return;
    const bool is_double =
        (is_floating(left) && !is_float(left)) || (is_floating(right) && !is_float(right));
    // Device code cannot call numeric_limits.
    const bool needs_macros = languages.c || languages.cuda;
    const std::string value =
        needs_macros ? (is_zero(left) ? (is_double ? "(double)NAN" : "NAN")
                        : is_double   ? "HUGE_VAL"
                                      : "HUGE_VALF")
                     : text("std::numeric_limits<{}>::{}()", is_double ? "double" : "float",
                            is_zero(left) ? "quiet_NaN" : "infinity");
    finding.edits = {replacing(tokens, {i - 1, i + 2}, value)};
    finding.headers = {needs_macros ? "math.h" : "limits"};
  });
}

Rule describe() {
  Rule rule;
  rule.name = "division-by-zero";
  rule.summary = "Infinity or NaN, written as a division by zero";
  rule.why = "MSVC rejects `1.0f / 0.0f` in host code (C2124). `--fix` names the value.";
  rule.advice = "Write std::numeric_limits<T>::infinity() or quiet_NaN().";
  rule.symptoms = {{"C2124", "", "a.cpp(2): error C2124: divide or mod by zero"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
float worst() { return -1.0f / 0.0f; }
)";
  rule.example.after = R"(
#include <limits>

float worst() { return -std::numeric_limits<float>::infinity(); }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
