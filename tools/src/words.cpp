#include "words.hpp"

#include <algorithm>
#include <cctype>

#include "text.hpp"

namespace cuport::detail {

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

void put_in_order(Words& words) {
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
}

std::string first_few(Words words, std::size_t most) {
  if (words.size() > most) {
    words.resize(most);
    words.emplace_back("...");
  }
  return join(words, ", ");
}

bool is_name_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

Words names_in(std::string_view words) {
  std::string spaced(words);
  std::replace_if(spaced.begin(), spaced.end(), [](char c) { return !is_name_character(c); }, ' ');
  return split(spaced, " ");
}

std::string_view trimmed(std::string_view words) {
  constexpr std::string_view kSpaces = " \t\r\n";
  const std::size_t first = words.find_first_not_of(kSpaces);
  if (first == std::string_view::npos) return {};
  return words.substr(first, words.find_last_not_of(kSpaces) + 1 - first);
}

std::string_view after(std::string_view whole, std::string_view mark) {
  const std::size_t at = whole.find(mark);
  return at == std::string_view::npos ? std::string_view() : whole.substr(at + mark.size());
}

std::string_view before(std::string_view whole, std::string_view mark) {
  return whole.substr(0, whole.find(mark));
}

std::string_view tail(std::string_view whole, std::size_t count) {
  return whole.substr(whole.size() - std::min(whole.size(), count));
}

std::string replaced(std::string_view whole, std::string_view part, std::string_view with) {
  std::string result;
  for (std::size_t at = whole.find(part); at != std::string_view::npos; at = whole.find(part)) {
    result.append(whole.substr(0, at)).append(with);
    whole.remove_prefix(at + part.size());
  }
  return result.append(whole);
}

}  // namespace cuport::detail
