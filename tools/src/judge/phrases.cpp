#include "judge/phrases.hpp"

#include <cctype>

#include "text.hpp"

namespace cuport::detail::judging {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace

Words quoted_in(std::string_view words) {
  Words pieces;
  for (std::size_t open = 0; open < words.size(); ++open) {
    // The apostrophe of "Don't" opens nothing.
    if (!contains("'\"", words.substr(open, 1)) || (open > 0 && is_name_character(words[open - 1])))
      continue;
    const std::size_t close = words.find(words[open], open + 1);
    if (close == kNowhere) break;
    pieces.emplace_back(words.substr(open + 1, close - open - 1));
    open = close;
  }
  return pieces;
}

std::string first_quoted(std::string_view words) {
  const Words pieces = quoted_in(words);
  return pieces.empty() ? "" : pieces[0];
}

std::size_t find_word(std::string_view whole, std::string_view word, std::size_t start) {
  if (word.empty()) return kNowhere;
  for (auto at = whole.find(word, start); at != kNowhere; at = whole.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    const char previous = at > 0 ? whole[at - 1] : ' ';
    const char next = end < whole.size() ? whole[end] : ' ';
    const bool continues = (is_name_character(word.front()) && is_name_character(previous)) ||
                           (is_digit(word.front()) && previous == '.');
    if (!continues && !(is_name_character(word.back()) && is_name_character(next))) return at;
  }
  return kNowhere;
}

bool has_word(std::string_view whole, std::string_view word) {
  return find_word(whole, word) != kNowhere;
}

int take_number(std::string_view& words, std::string_view separator) {
  constexpr std::size_t kMostDigits = 9;
  std::size_t first = words.size();
  while (first > 0 && words.size() - first < kMostDigits && is_digit(words[first - 1])) --first;
  if (first == words.size() || !ends_with(words.substr(0, first), separator)) return -1;
  const int number = std::stoi(std::string(words.substr(first)));
  words = words.substr(0, first - separator.size());
  return number;
}

std::string without_template_arguments(const std::string& name) {
  std::string plain;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '<') ++depth;
    if (depth == 0) plain += letter;
    if (letter == '>' && depth > 0) --depth;
  }
  return plain;
}

std::string as_sentence(std::string words) {
  if (words.empty()) return words;
  // A file or a program, such as setup.py, keeps its spelling.
  if (!contains(before(words, " "), "."))
    words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
  return words.back() == '.' ? words : words + ".";
}

std::string as_phrase(std::string_view words) {
  constexpr std::size_t kLongest = 600;
  const std::string phrase = join(split(words.substr(0, 2 * kLongest), " \t\r\n"), " ");
  if (phrase.size() > kLongest) return as_valid_utf8(phrase.substr(0, kLongest)) + " [...]";
  return phrase.substr(0, phrase.find_last_not_of(".:") + 1);
}

}  // namespace cuport::detail::judging
