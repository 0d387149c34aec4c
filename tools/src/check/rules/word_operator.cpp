#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kWordOperators =
    "and or not xor bitand bitor compl and_eq or_eq xor_eq not_eq";

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  const Languages languages = facts.languages(file);
  if (!languages.cpp && !languages.cuda) return;
  if (facts.has_flag(file, "permissive-") || facts.has_flag(file, "std:c++20")) return;
  const auto check_word = [&](const Tokens& tokens, int i) {
    if (!facts.is_system_name(file, tokens, i) || facts.includes(file, "ciso646 iso646.h")) return;
    context
        .report({&file, tokens[i].begin},
                text("`{}` is not an operator in MSVC's default mode", tokens[i].text))
        .is_cured_by_dropin = facts.dropin_supplies(file, tokens[i].text);
  };
  file.for_each(kWordOperators, check_word);
  for (const Directive& directive : file.directives) {
    if (!is_one_of(directive.name, "if elif")) continue;
    for (int i = 0; i < directive.tokens.size(); ++i) {
      if (directive.tokens[i].in(kWordOperators)) check_word(directive.tokens, i);
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "word-operator";
  rule.summary = "`and`, `or` and `not`, which MSVC lacks by default";
  rule.why =
      "Before C++20, MSVC takes these words for operators only under `/permissive-`, which does "
      "not reach nvcc's own parser. The drop-in defines them.";
  rule.advice = "Pass /permissive-, or write &&, || and !.";
  rule.symptoms = {
      {"C2065 C2146 C2061 C3861", R"([^\w ](and|or|not|xor)[^\w ])",
       "a.cpp(1): error C2146: syntax error: missing ';' before identifier 'and'"},
      {"", R"((?:expected a "[;)]"|identifier "not" is undefined)\n.*\b(and|or|not)\b)",
       "k.cu(1): error: expected a \";\"\n  return a and b;"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
bool both(bool a, bool b) { return a and b; }
)";
  rule.example.after = R"(
bool both(bool a, bool b) { return a && b; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
