#include "front/suppression.hpp"

#include <cstdint>
#include <optional>

#include "front/rule_names.hpp"
#include "text.hpp"

namespace cuport::detail::front {
namespace {

struct Suppression {
  enum class Span : std::uint8_t { line, next_line, file };
  Span span = Span::line;
  /// Empty for all rules.
  std::vector<std::string> rules;
};

std::optional<Suppression> read_suppression(std::string_view comment) {
  constexpr std::string_view kMarker = "cuport:";
  const std::size_t marker = comment.find(kMarker);
  if (marker == std::string_view::npos) return {};
  const std::string_view rest = comment.substr(marker + kMarker.size());
  const std::vector<std::string> words = split(rest, " \t\r\n(*");
  if (words.empty() || !is_one_of(words[0], "ignore ignore-next-line ignore-file")) return {};
  Suppression suppression;
  if (words[0] == "ignore-next-line") suppression.span = Suppression::Span::next_line;
  if (words[0] == "ignore-file") suppression.span = Suppression::Span::file;
  const std::string_view list = rest.substr(rest.find(words[0]) + words[0].size());
  if (starts_with(list, "(")) suppression.rules = split(list.substr(0, list.find(')')), "(, ");
  return suppression;
}

}  // namespace

void Suppressions::add(std::string_view comment, int first_line, int last_line) {
  const std::optional<Suppression> suppression = read_suppression(comment);
  if (!suppression) return;
  int line = 0;
  if (suppression->span == Suppression::Span::line) line = first_line;
  if (suppression->span == Suppression::Span::next_line) line = last_line + 1;
  if (suppression->rules.empty()) rules_by_line_[line].emplace_back();
  for (const std::string& name : suppression->rules) {
    rules_by_line_[line].push_back(name);
    if (!is_rule(name)) unknown_.emplace_back(first_line, name);
  }
}

bool Suppressions::name(std::string_view rule, int line) const {
  for (const int key : {0, line}) {
    const auto names = rules_by_line_.find(key);
    if (names == rules_by_line_.end()) continue;
    for (const std::string& each : names->second) {
      if (each == rule) return true;
    }
  }
  return false;
}

}  // namespace cuport::detail::front
