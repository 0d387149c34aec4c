#include "check/rules/rule.hpp"

#include <algorithm>
#include <utility>

#include "text.hpp"

namespace cuport::detail {
namespace {

std::vector<Rule>& registry() {
  static std::vector<Rule> rules;
  return rules;
}

}  // namespace

Finding& Context::report(Place place, std::string message) {
  Finding& finding = findings_.emplace_back();
  finding.found_by = &rule_;
  finding.rule = rule_.name;
  finding.severity = rule_.severity;
  finding.place = place;
  finding.message = std::move(message);
  finding.advice = rule_.advice;
  return finding;
}

std::string any_of_words(std::string_view words) {
  std::string choices;
  for (const char letter : words) {
    if (letter == '.' || letter == '+') choices += '\\';
    choices += letter == ' ' ? '|' : letter;
  }
  return text(R"((?:^|[^\w/.])({})(?!\w))", choices);
}

Symptom undefined_name(std::string_view names) {
  return {
      "C2039 C2061 C2065 C3646 C3861", any_of_words(names),
      text("a.cpp(1): error C2065: '{}': undeclared identifier", names.substr(0, names.find(' ')))};
}

Registration::Registration(const Rule& rule) {
  std::vector<Rule>& rules = registry();
  const auto comes_later = [&rule](const Rule& other) { return other.name > rule.name; };
  rules.insert(std::find_if(rules.begin(), rules.end(), comes_later), rule);
}

const std::vector<Rule>& all_rules() { return registry(); }

const Rule* find_rule(std::string_view name) {
  for (const Rule& rule : all_rules()) {
    if (rule.name == name) return &rule;
  }
  return nullptr;
}

}  // namespace cuport::detail
