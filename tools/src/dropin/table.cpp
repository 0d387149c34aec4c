#include "dropin/table.hpp"

#include <algorithm>
#include <map>

#include "dropin/generated.hpp"
#include "text.hpp"

namespace cuport::detail::dropin {
namespace {

std::map<std::string, std::vector<Row>> read_table() {
  std::map<std::string, std::vector<Row>> sections;
  std::string section;
  for (const std::string& line : split(kTranslationFile, "\n")) {
    if (starts_with(line, "[")) section = line.substr(1, line.size() - 2);
    if (starts_with(line, "[") || starts_with(line, "#")) continue;
    const std::vector<std::string> words = split(line, " ");
    const auto arrow = std::find(words.begin(), words.end(), "=>");
    const std::vector<std::string> result(arrow == words.end() ? arrow : arrow + 1, words.end());
    for (auto word = words.begin(); word != arrow; ++word) {
      sections[section].push_back({*word, result});
    }
  }
  return sections;
}

}  // namespace

const std::vector<Row>& rows_of(const char* section) {
  static const std::map<std::string, std::vector<Row>> table = read_table();
  return table.at(section);
}

const Row* find_row(const char* section, std::string_view option) {
  for (const Row& row : rows_of(section)) {
    const std::string_view pattern = row.pattern;
    const bool is_open = ends_with(pattern, "*");
    if (is_open ? starts_with(option, pattern.substr(0, pattern.size() - 1)) : option == pattern) {
      return &row;
    }
  }
  return nullptr;
}

}  // namespace cuport::detail::dropin
