#include "check/build/lexer.hpp"

#include <algorithm>
#include <cctype>

#include "check/build/make_and_meson.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using Kind = Token::Kind;

struct Lexeme {
  Kind kind;
  Offset end;
};

/// One that is not closed has no kind.
Lexeme quoted(const std::string& source, Offset begin, const std::string& quote, bool spans_lines) {
  for (Offset i = begin + quote.size(); i < source.size(); ++i) {
    if (source.compare(i, quote.size(), quote) == 0) return {Kind::string, i + quote.size()};
    if (source[i] == '\n' && !spans_lines) return {Kind::none, i};
    if (source[i] == '\\') i += source.compare(i + 1, 2, "\r\n") == 0 ? 2 : 1;
  }
  return {Kind::none, source.size()};
}

std::string quote_at(const std::string& source, Offset at) {
  const std::string triple(3, source[at]);
  return source.compare(at, 3, triple) == 0 ? triple : triple.substr(2);
}

/// From Python 3.12 on, a field of an f-string may hold strings in the same quotes.
Lexeme formatted(const std::string& source, Offset begin) {
  const std::string quote = quote_at(source, begin);
  int brackets = 0;
  // After a field's colon, a quote is a character to pad with.
  bool is_in_format = false;
  for (Offset i = begin + quote.size(); i < source.size(); ++i) {
    const char c = source[i];
    if (brackets > 0 && !is_in_format && (c == '"' || c == '\'')) {
      const std::string inner = quote_at(source, i);
      const Lexeme string = quoted(source, i, inner, inner.size() > 1);
      if (string.kind == Kind::none) return string;
      i = string.end - 1;
    } else if (brackets > 0) {
      if (contains(is_in_format ? "{" : "([{", {&c, 1})) ++brackets;
      if (contains(is_in_format ? "}" : ")]}", {&c, 1})) --brackets;
      is_in_format = brackets > 0 && (is_in_format || (brackets == 1 && c == ':'));
    } else if (source.compare(i, quote.size(), quote) == 0) {
      return {Kind::string, i + quote.size()};
    } else if (c == '\n' && quote.size() == 1) {
      return {Kind::none, i};
    } else if (c == '\\' && source[i + 1] != '{') {
      i += source.compare(i + 1, 2, "\r\n") == 0 ? 2 : 1;
    } else if (source.compare(i, 2, "{{") == 0) {
      ++i;
    } else if (c == '{') {
      brackets = 1;
    }
  }
  return {Kind::none, source.size()};
}

Lexeme next_in_python(const SourceFile& file, Offset begin) {
  const std::string& source = file.text;
  if (source[begin] == '#') return {Kind::comment, file.line_end(begin)};
  const auto is_in_a_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
  };
  Offset end = begin;
  while (is_in_a_name(source[end])) ++end;
  const std::string prefix =
      source[end] == '"' || source[end] == '\'' ? lower_case(file.slice(begin, end)) : "none";
  if (is_one_of(prefix, "f rf fr t rt tr")) return formatted(source, end);
  if (prefix.empty() || is_one_of(prefix, "r u b rb br")) {
    const std::string quote = quote_at(source, end);
    return quoted(source, end, quote, quote.size() > 1);
  }
  if (end > begin) return {Kind::word, end};
  const bool is_pair = source[begin + 1] == '=' && contains("=!<>+-*/|&%:", {&source[begin], 1});
  return {Kind::punctuation, begin + (is_pair ? 2 : 1)};
}

/// The end of a CMake bracket such as [=[...]=] that opens at `begin`; 0 if none does.
Offset end_of_bracket(const std::string& source, Offset begin) {
  const Offset second =
      source[begin] == '[' ? source.find_first_not_of('=', begin + 1) : std::string::npos;
  if (second == std::string::npos || source[second] != '[') return 0;
  const std::string closer = text("]{}]", std::string(second - begin - 1, '='));
  const Offset at = source.find(closer, second);
  return at == std::string::npos ? source.size() : at + closer.size();
}

Lexeme next_in_cmake(const SourceFile& file, Offset begin) {
  const std::string& source = file.text;
  if (source[begin] == '#') {
    const Offset end = end_of_bracket(source, begin + 1);
    return {Kind::comment, end != 0 ? end : file.line_end(begin)};
  }
  if (const Offset end = end_of_bracket(source, begin)) return {Kind::string, end};
  if (source[begin] == '"') return quoted(source, begin, "\"", true);
  if (source[begin] == '(' || source[begin] == ')') return {Kind::punctuation, begin + 1};
  // A word may hold quotes, as in -DNAME="a b".
  Offset end = begin;
  while (end < source.size() && !contains(" \t\r\n#()", {&source[end], 1})) {
    end = source[end] == '"' ? quoted(source, end, "\"", true).end
                             : end + (source[end] == '\\' ? 2 : 1);
  }
  return {Kind::word, std::min(end, source.size())};
}

}  // namespace

void lex_build_file(SourceFile& file) {
  file.code = {};
  file.comments.clear();
  if (file.kind == FileKind::make ||
      (file.kind == FileKind::requirements && ends_with(file.path, ".txt")))
    return build::lex_by_lines(file);
  // Meson's language and TOML have Python's strings, comments and brackets.
  const bool is_python = file.kind != FileKind::cmake;
  std::vector<int> open;
  Offset at = file.mark_size();
  while ((at = file.text.find_first_not_of(is_python ? " \t\r\n\f\\" : " \t\r\n", at)) !=
         std::string::npos) {
    const Lexeme lexeme = is_python ? next_in_python(file, at) : next_in_cmake(file, at);
    Token token;
    token.kind = lexeme.kind;
    token.begin = at;
    token.text = std::string_view(file.text).substr(at, lexeme.end - at);
    at = token.end();
    (token.kind == Kind::comment ? file.comments : file.code.items).push_back(token);
    if (token.kind == Kind::comment) continue;
    if (token.kind == Kind::punctuation) {
      file.code.pair_bracket(file.code.size() - 1, open);
    } else {
      file.code.items.back().parent = open.empty() ? Token::kNone : open.back();
    }
  }
  if (file.kind == FileKind::meson) build::mark_meson_branches(file);
}

bool is_well_formed(const SourceFile& file) {
  return std::none_of(file.code.items.begin(), file.code.items.end(), [](const Token& token) {
    const bool is_bracket = token.kind == Kind::punctuation && token.in("( ) [ ] { }");
    return token.kind == Kind::none || (is_bracket && token.partner == Token::kNone);
  });
}

}  // namespace cuport::detail
