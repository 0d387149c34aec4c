// Lists of words, and the pieces of a line of text.
#ifndef CUPORT_TOOLS_WORDS_HPP
#define CUPORT_TOOLS_WORDS_HPP

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::detail {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more);
/// Sorts the words, and keeps one of each.
void put_in_order(Words& words);
/// "a, b, ...", with no more than `most` of the words.
std::string first_few(Words words, std::size_t most);

bool is_name_character(char letter);
/// The identifiers and numbers.
Words names_in(std::string_view words);
std::string_view trimmed(std::string_view words);
/// What follows the first `mark`; empty if there is none.
std::string_view after(std::string_view whole, std::string_view mark);
/// What precedes the first `mark`; all of it if there is none.
std::string_view before(std::string_view whole, std::string_view mark);
/// The last `count` bytes, or all if there are fewer.
std::string_view tail(std::string_view whole, std::size_t count);
std::string replaced(std::string_view whole, std::string_view part, std::string_view with);

}  // namespace cuport::detail

#endif
