#include "check/build/shared_words.hpp"

#include <algorithm>

#include "check/build/cmake_commands.hpp"
#include "check/build/lexer.hpp"
#include "check/build/python_script.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

void add_words_of_string(const Token& string, int index, std::vector<SharedWord>& words) {
  constexpr std::string_view kBetween = " \t\r\n'\"";
  const std::string_view whole = string.text;
  for (std::size_t end = whole.find_first_of("'\""), begin = 0;
       (begin = whole.find_first_not_of(kBetween, end)) != std::string_view::npos;) {
    end = whole.find_first_of(kBetween, begin);
    words.push_back({whole.substr(begin, end - begin), string.begin + begin, index});
  }
}

bool is_given_to_both(const PythonScript& script, int string) {
  const Tokens& code = script.code;
  const Statement& statement = script.statement_of(string);
  if (!statement.reach.is_shared() || statement.tokens.size() == 1 ||
      code[statement.tokens.begin].in("if elif print raise assert") ||
      code[statement.tokens.begin + 2] == "warn")
    return false;
  for (int part = string; part != Token::kNone; part = code[part].parent) {
    const TokenRange range = {part, code.next(part)};
    const std::optional<Test> reach = script.reach_within(script.element_around(range), range);
    if (!reach || !reach->is_shared()) return false;
  }
  return true;
}

}  // namespace

std::vector<SharedWord> shared_words(const SourceFile& file) {
  return file.describes_a_build ? shared_words_of_any(file) : std::vector<SharedWord>();
}

std::vector<SharedWord> shared_words_of_any(const SourceFile& file) {
  std::vector<SharedWord> words;
  const Tokens& code = file.code;
  if (!is_well_formed(file) || code.size() == 0) return words;
  if (file.kind == FileKind::cmake) {
    for (const CMakeCommand& command : read_commands(file)) {
      if (!command.reach.is_shared() || is_one_of(command.name, "if elseif message option"))
        continue;
      for (const CMakeWord& word : words_in(file, command.arguments())) {
        if (!word.is_ported) words.push_back({word.text, word.begin, word.token});
      }
    }
    return words;
  }
  std::optional<PythonScript> script;
  if (file.kind == FileKind::python) script.emplace(file);
  for (int i = 0; i < code.size(); ++i) {
    if (!code[i].reach.is_shared()) continue;
    if (code[i].kind == Token::Kind::string && (!script || is_given_to_both(*script, i))) {
      add_words_of_string(code[i], i, words);
    } else if (file.kind == FileKind::make || ends_with(file.path, ".txt")) {
      words.push_back({code[i].text, code[i].begin, i});
    }
  }
  return words;
}

}  // namespace cuport::detail::build
