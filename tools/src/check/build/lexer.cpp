#include "check/build/lexer.hpp"

#include <algorithm>

#include "check/build/script.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using Kind = Token::Kind;

struct Lexeme {
  Kind kind;
  Offset end;
};

/// A string without its closing quote gets the kind `none`.
Lexeme quoted(const std::string& source, Offset begin) {
  for (Offset i = begin + 1; i < source.size(); i += source[i] == '\\' ? 2 : 1) {
    if (source[i] == '"') return {Kind::string, i + 1};
  }
  return {Kind::none, source.size()};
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
  if (source[begin] == '"') return quoted(source, begin);
  if (source[begin] == '(' || source[begin] == ')') return {Kind::punctuation, begin + 1};
  // A word may hold quotes, as in -DNAME="a b".
  Offset end = begin;
  while (end < source.size() && !contains(" \t\r\n#()", {&source[end], 1})) {
    end = source[end] == '"' ? quoted(source, end).end : end + (source[end] == '\\' ? 2 : 1);
  }
  return {Kind::word, std::min(end, source.size())};
}

Lexeme next_in_lines(const SourceFile& file, Offset begin) {
  if (file.text[begin] == '#') return {Kind::comment, file.line_end(begin)};
  const Offset end = std::min(file.text.find_first_of(" \t\r\n", begin), file.text.size());
  return {Kind::word, file.text[end - 1] == '\\' && end - 1 > begin ? end - 1 : end};
}

Token token_of(const SourceFile& file, Offset begin, Lexeme lexeme) {
  Token token;
  token.kind = lexeme.kind;
  token.begin = begin;
  token.text = std::string_view(file.text).substr(begin, lexeme.end - begin);
  return token;
}

}  // namespace

void lex_build_file(SourceFile& file) {
  Tokens& code = file.code = {};
  file.comments.clear();
  for (const auto& [begin, end] : build::script_of(file).comments)
    file.comments.push_back(token_of(file, begin, {Kind::comment, end}));
  if (file.kind == FileKind::python) return;
  const bool is_cmake = file.kind == FileKind::cmake;
  std::vector<int> open;
  for (Offset end = file.mark_size(), at = 0;
       (at = file.text.find_first_not_of(" \t\r\n", end)) != std::string::npos;) {
    Token token = token_of(file, at, is_cmake ? next_in_cmake(file, at) : next_in_lines(file, at));
    const bool continues =
        code.size() > 0 && (end >= file.line_start(at) || contains(file.slice(end - 1, at), "\\"));
    if (!is_cmake) token.parent = continues ? code.items.back().parent : code.size();
    end = token.end();
    (token.kind == Kind::comment ? file.comments : code.items).push_back(token);
    if (token.kind == Kind::punctuation) code.pair_bracket(code.size() - 1, open);
  }
}

bool is_well_formed(const SourceFile& file) {
  return std::none_of(file.code.items.begin(), file.code.items.end(), [](const Token& token) {
    return token.kind == Kind::none ||
           (token.kind == Kind::punctuation && token.partner == Token::kNone);
  });
}

}  // namespace cuport::detail
