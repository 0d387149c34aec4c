// Takes apart the lines of compilers, linkers and build tools, each in one pass.
#ifndef CUPORT_TOOLS_JUDGE_PHRASES_HPP
#define CUPORT_TOOLS_JUDGE_PHRASES_HPP

#include <string>
#include <string_view>

#include "words.hpp"

namespace cuport::detail::judging {

/// The pieces in single or double quotes.
Words quoted_in(std::string_view words);
/// The first of those; empty if there is none.
std::string first_quoted(std::string_view words);
/// Where `word` is, from `start` on, other than as a part of a longer name or number; or npos.
std::size_t find_word(std::string_view whole, std::string_view word, std::size_t start = 0);
bool has_word(std::string_view whole, std::string_view word);
/// Takes `separator` and a number off the end of `words`. It gives -1 if they are not there.
int take_number(std::string_view& words, std::string_view separator);
std::string without_template_arguments(const std::string& name);
/// On one line, with single spaces, and cut if it is too long for a message.
std::string as_phrase(std::string_view words);
/// With a capital and a full stop.
std::string as_sentence(std::string words);

}  // namespace cuport::detail::judging

#endif
