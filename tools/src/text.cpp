#include "text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace cuport::detail {

std::string format_text(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

bool starts_with(std::string_view whole, std::string_view prefix) {
  return whole.substr(0, prefix.size()) == prefix;
}

bool ends_with(std::string_view whole, std::string_view suffix) {
  return whole.size() >= suffix.size() && whole.substr(whole.size() - suffix.size()) == suffix;
}

bool contains(std::string_view whole, std::string_view part) {
  return whole.find(part) != std::string_view::npos;
}

bool contains_any(std::string_view whole, std::string_view parts) {
  const std::vector<std::string> all = split(parts, " ");
  return std::any_of(all.begin(), all.end(), [whole](auto& part) { return contains(whole, part); });
}

bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty() || contains(word, " ")) return false;
  for (auto at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

std::string lower_case(std::string_view words) {
  std::string lower(words);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string> split(std::string_view whole, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t begin = 0; begin < whole.size();) {
    const std::size_t end = std::min(whole.find_first_of(separators, begin), whole.size());
    if (end > begin) pieces.emplace_back(whole.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

std::vector<std::string> split_lines(std::string_view whole) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  if (starts_with(whole, kUtf8Mark)) whole.remove_prefix(kUtf8Mark.size());
  std::vector<std::string> lines;
  for (std::size_t begin = 0; begin < whole.size();) {
    const std::size_t end = std::min(whole.find_first_of("\r\n", begin), whole.size());
    lines.emplace_back(whole.substr(begin, end - begin));
    begin = end + (whole.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  return lines;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::string counted(std::size_t count, std::string_view noun) {
  return text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace cuport::detail
