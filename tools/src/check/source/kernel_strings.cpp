#include "check/source/kernel_strings.hpp"

#include "text.hpp"

namespace cuport::detail {
namespace {

/// Appends the literal's value. An escape is shorter than its text, and is padded.
void append_value(const Token& literal, std::string& code) {
  const std::string_view whole = literal.text;
  const std::size_t quote = whole.find('"');
  const bool is_raw = quote > 0 && whole[quote - 1] == 'R';
  const std::size_t begin = (is_raw ? whole.find('(') : quote) + 1;
  const std::size_t end = whole.rfind(is_raw ? ')' : '"');
  code.resize(literal.begin + begin, ' ');
  for (std::size_t i = begin; i < end && end != std::string_view::npos; ++i) {
    if (is_raw || whole[i] != '\\') {
      code += whole[i];
    } else {
      const char letter = whole[++i];
      code += {' ', letter == 'n' ? '\n' : letter == 't' ? ' ' : letter};
    }
  }
}

}  // namespace

std::string kernel_strings(const SourceFile& file) {
  const Tokens& tokens = file.code;
  std::string code;
  for (int first = 0, end = 0; first < tokens.size(); first = end + 1) {
    // Adjacent literals are one string.
    bool is_kernel = false;
    for (end = first; tokens[end].kind == Token::Kind::string; ++end)
      is_kernel = is_kernel || contains_any(tokens[end].text, "__global__ __device__");
    if (!is_kernel || !file.is_shared_at(tokens[first].begin)) continue;
    for (int i = first; i < end; ++i) append_value(tokens[i], code);
    code += '\n';
  }
  return code;
}

}  // namespace cuport::detail
