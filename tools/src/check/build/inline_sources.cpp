#include "check/build/inline_sources.hpp"

#include <algorithm>
#include <set>

#include "check/build/lexer.hpp"
#include "check/build/python_calls.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

// Variables may be made of one another.
constexpr int kDeepestVariable = 8;

/// The strings of an expression, and of the variables in it as they were last set.
void find_strings(const PythonScript& script, TokenRange value, int depth, std::set<int>& strings) {
  const Tokens& code = script.code;
  for (int i = value.begin; i < value.end && depth < kDeepestVariable; ++i) {
    // A function's arguments are a file's name or a pattern, not code.
    if (code[i] == "(" && script.follows_a_value(i) && !code[i - 1].in("dedent join"))
      i = code.close_of(i);
    if (code[i].kind == Token::Kind::string) strings.insert(i);
    if (!code[i].is_word() || code[i - 1] == "." || !strings.insert(i).second) continue;
    const std::vector<int>& uses = script.uses(code[i].text);
    for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
      const Statement& statement = script.statement_of(*use);
      if (statement.tokens.end > i || statement.tokens.begin != *use ||
          statement.assignment == Token::kNone)
        continue;
      find_strings(script, {statement.assignment + 1, statement.tokens.end}, depth + 1, strings);
      if (code[statement.assignment] == "=") break;
    }
  }
}

/// Writes the string's value where its text is. An escape is shorter than its text, and is padded.
void copy_value(const Tokens& code, int index, std::string& result) {
  const std::string_view whole = code[index].text;
  const std::size_t quote = whole.find_first_of("'\"");
  const std::string prefix = lower_case(whole.substr(0, quote));
  const std::size_t marks = whole.substr(quote, 3) == std::string(3, whole[quote]) ? 3 : 1;
  char* const out = &result[code[index].begin];
  for (std::size_t i = quote + marks; i < whole.size() - marks; ++i) {
    const char next = whole[i + 1];
    const bool is_brace = contains(prefix, "f") && (whole[i] == '{' || whole[i] == '}');
    if (whole[i] == '\\' && !contains(prefix, "r")) {
      // `\\n` is C's own escape, whose backslash must touch its letter.
      out[++i] = next == 'n' ? '\n' : next == 't' || next == '\n' ? ' ' : next;
    } else if (is_brace && next == whole[i]) {
      out[++i] = next;
    } else if (is_brace && whole[i] == '{') {
      // A field's value is not known. As a name, it keeps the statement from being followed.
      for (; i < whole.size() - marks && whole[i] != '}'; ++i) out[i] = '_';
    } else {
      out[i] = whole[i];
    }
  }
  if (code[index + 1].kind != Token::Kind::string) out[whole.size() - 1] = '\n';
}

std::string code_of(const Tokens& code, const std::set<int>& tokens) {
  std::string result;
  for (const int token : tokens) {
    if (code[token].kind != Token::Kind::string) continue;
    result.resize(code[token].end(), ' ');
    copy_value(code, token, result);
  }
  return result;
}

/// The strings that define a function for the GPU, or that a call which compiles them is given.
std::set<int> find_kernels(const PythonScript& script) {
  const Tokens& code = script.code;
  std::set<int> tokens;
  for (int i = 0; i < code.size(); ++i) {
    // A string that is a whole statement is documentation.
    if (code[i].kind != Token::Kind::string ||
        !contains_any(code[i].text, "__global__ __device__") ||
        script.statement_of(i).tokens.size() == 1 || !script.statement_of(i).reach.is_shared())
      continue;
    for (tokens.insert(i);
         code[i + 1].kind == Token::Kind::string && code[i].parent != Token::kNone;)
      tokens.insert(++i);
  }
  for (const int open : calls_of(script, "RawKernel RawModule SourceModule")) {
    if (const auto value = argument_of(code, open, "code", 0))
      find_strings(script, *value, 0, tokens);
  }
  for (const int open : calls_of(script, "ElementwiseKernel")) {
    if (const auto value = argument_of(code, open, "operation", 2))
      find_strings(script, *value, 0, tokens);
  }
  return tokens;
}

}  // namespace

std::vector<InlineSource> inline_sources(const SourceFile& file) {
  std::vector<InlineSource> sources;
  if (file.kind != FileKind::python || file.is_utf16()) return sources;
  const bool compiles_kernels = file.code.has("cupy pycuda nvrtc pynvrtc ProgramOptions");
  if ((!compiles_kernels && !contains(file.text, "load_inline")) || !is_well_formed(file))
    return sources;
  const PythonScript script(file);
  const auto add = [&](bool is_cuda, bool is_kernel_text, const std::set<int>& tokens) {
    std::string code = code_of(file.code, tokens);
    if (!code.empty()) sources.push_back({is_cuda, is_kernel_text, std::move(code)});
  };
  for (const int open : calls_of(script, "load_inline")) {
    for (const bool is_cuda : {false, true}) {
      const auto value =
          argument_of(file.code, open, is_cuda ? "cuda_sources" : "cpp_sources", is_cuda ? 2 : 1);
      std::set<int> tokens;
      if (value) find_strings(script, *value, 0, tokens);
      add(is_cuda, false, tokens);
    }
  }
  if (compiles_kernels) add(true, true, find_kernels(script));
  return sources;
}

}  // namespace cuport::detail::build
