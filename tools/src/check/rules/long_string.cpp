#include <algorithm>

#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::size_t kMostBytes = 16380;
// Short enough for a wide literal too, and for line ends that Git turns into two bytes.
constexpr std::size_t kPiece = 4000;
// \U0001F600 is the longest escape.
constexpr std::size_t kLongestEscape = 10;

std::size_t size_of(std::string_view body, bool is_raw) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < body.size(); ++i, ++size) {
    if (is_raw || body[i] != '\\') continue;
    const bool is_number = body[i + 1] == 'x' || (body[i + 1] >= '0' && body[i + 1] <= '7');
    i += is_number ? 3 : 1;
  }
  return size;
}

/// The last place up to `limit` at which the literal can be cut: after a line if there is one near.
std::size_t cut_before(std::string_view body, std::size_t limit, bool is_raw) {
  const std::size_t earliest = limit - kPiece / 2;
  const std::size_t line = body.rfind('\n', limit);
  if (line != std::string_view::npos && line > earliest) return line + 1;
  for (std::size_t at = limit; at > earliest; --at) {
    const bool starts_an_escape = body[at] == '\\' && body[at - 1] != '\\';
    const bool is_clear = !contains(body.substr(at - kLongestEscape, kLongestEscape), "\\");
    if (!continues_a_character(body[at]) && (is_raw || starts_an_escape || is_clear)) return at;
  }
  return 0;
}

void check_literal(Context& context, const SourceFile& file, const Token& token) {
  const std::size_t quote = token.text.find('"');
  const bool is_raw = quote > 0 && token.text[quote - 1] == 'R';
  const std::string_view opening =
      token.text.substr(0, (is_raw ? token.text.find('(') : quote) + 1);
  const std::string closing =
      is_raw ? text("){}\"", opening.substr(quote + 1, opening.size() - quote - 2)) : "\"";
  const std::string_view body =
      token.text.substr(opening.size(), token.text.size() - opening.size() - closing.size());
  const bool is_wide = opening[0] == 'L' || (opening[0] == 'u' && opening[1] != '8');
  if (size_of(body, is_raw) * (is_wide ? 2 : 1) <= kMostBytes) return;
  Finding& finding = context.report(
      file, token, "MSVC takes no more than 16,380 bytes in one string literal (C2026)");
  for (std::size_t done = 0; body.size() - done > kPiece;) {
    done = cut_before(body, done + kPiece, is_raw);
    if (done == 0) return finding.withhold("it has no place to cut between its escapes");
    finding.edits.push_back(
        inserting(token.begin + opening.size() + done, text("{} {}", closing, opening)));
  }
}

void check(Context& context, const SourceFile& file) {
  const Languages languages = context.facts.languages(file);
  if (!languages.c && !languages.cpp) return;
  for (const Tokens* run : file.token_runs()) {
    for (const Token& token : run->items) {
      if (token.kind == Token::Kind::string && token.text.size() > kMostBytes / 2 &&
          token.text.back() == '"')
        check_literal(context, file, token);
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "long-string";
  rule.summary = "A string literal of more than 16,380 bytes";
  rule.why =
      "Before 14.51, MSVC rejects it (C2026). `--fix` cuts it into adjacent literals, which are "
      "joined "
      "again. Before Visual Studio 2022 the whole must also stay below 65,535 bytes. nvcc cuts the "
      "literals of a CUDA source itself.";
  rule.advice = "Cut it into adjacent literals.";
  rule.symptoms = {
      {"C2026", "", "a.cpp(2): error C2026: string too big, trailing characters truncated"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
const char* source = "[20000 letters]";
)";
  rule.example.after = R"(
const char* source = "[4000 letters]" "[4000 letters]" "[4000 letters]" "[4000 letters]" "[4000 letters]";
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
