#include "check/source/outline.hpp"

#include <utility>

#include "check/source/limits.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// A `(` after one of these does not begin a function's parameters.
constexpr std::string_view kNotFunctionNames =
    "__attribute__ __declspec alignas __align__ __launch_bounds__ decltype sizeof alignof noexcept "
    "requires __builtin_align__ static_assert";

bool has_line_break(std::string_view gap) {
  bool is_spliced = false;
  for (std::size_t i = 0; i < gap.size(); ++i) {
    if (gap[i] == '\\') is_spliced = true;
    if (gap[i] != '\n' && gap[i] != '\r') continue;
    if (!std::exchange(is_spliced, false)) return true;
    if (gap.substr(i, 2) == "\r\n") ++i;
  }
  return false;
}

void separate_directives(SourceFile& file, const std::vector<Token>& tokens) {
  bool starts_line = true;
  bool in_directive = false;
  Offset previous_end = 0;
  for (const Token& token : tokens) {
    const auto gap = std::string_view(file.text).substr(previous_end, token.begin - previous_end);
    previous_end = token.end();
    if (has_line_break(gap)) {
      starts_line = true;
      in_directive = false;
    }
    if (token.kind == Token::Kind::comment) {
      file.comments.push_back(token);
    } else if (std::exchange(starts_line, false) && token == "#") {
      in_directive = true;
      file.directives.emplace_back().begin = token.begin;
      file.directives.back().next_code = file.code.size();
    } else if (!in_directive) {
      file.code.items.push_back(token);
    } else if (file.directives.back().name.empty()) {
      file.directives.back().name = token.text;
    } else {
      file.directives.back().tokens.items.push_back(token);
    }
    if (in_directive) file.directives.back().end = token.end();
  }
}

void take_macro_signature(Directive& define) {
  const Tokens& tokens = define.tokens;
  if (tokens.size() == 0) return;
  define.macro = tokens[0];
  define.takes_arguments = tokens[1] == "(" && tokens[1].begin == tokens[0].end();
  int last = 0;
  while (define.takes_arguments && last + 1 < tokens.size() && tokens[last] != ")") {
    ++last;
    if (tokens[last].is_word()) define.parameters.push_back(tokens[last]);
    if (tokens[last] != "...") continue;
    define.is_variadic = true;
    if (!tokens[last - 1].is_word()) define.parameters.emplace_back().text = "__VA_ARGS__";
  }
  define.tokens.items.erase(tokens.items.begin(), tokens.items.begin() + last + 1);
}

void mark_include_guard(SourceFile& file) {
  std::vector<Directive>& all = file.directives;
  std::size_t first = 0;
  while (first < all.size() && all[first].name == "pragma") ++first;
  if (first + 2 >= all.size() || all[first].next_code != 0) return;
  const Directive& define = all[first + 1];
  const bool tests_absence = all[first].name == "ifndef" || all[first].tokens[0] == "!";
  if (!tests_absence || define.name != "define" || !all[first].tokens.has(define.macro.text))
    return;
  int depth = 0;
  for (std::size_t i = first; i < all.size(); ++i) {
    if (all[i].opens_conditional()) ++depth;
    if (depth == 1 && all[i].starts_other_branch()) return;
    if (all[i].name != "endif" || --depth > 0) continue;
    all[first].is_include_guard = all[i].next_code == file.code.size() && i + 1 == all.size();
    return;
  }
}

/// Pairs the brackets, and gives each directive its depth. False if something is nested too deeply.
bool pair_brackets(SourceFile& file) {
  struct Conditional {
    /// Each branch starts with the same brackets open.
    std::vector<int> brackets;
    int outer_depth;
  };
  std::vector<Conditional> open;
  std::vector<int> brackets;
  int depth = 0;
  int next = 0;
  const auto pair = [](Tokens& tokens, int& index, int end, std::vector<int>& stack) {
    for (; index < end && stack.size() <= kDeepestNesting; ++index)
      tokens.pair_bracket(index, stack);
    return stack.size() <= kDeepestNesting;
  };
  for (Directive& directive : file.directives) {
    int first = 0;
    std::vector<int> own;
    if (!pair(file.code, next, directive.next_code, brackets) ||
        !pair(directive.tokens, first, directive.tokens.size(), own) ||
        open.size() > kDeepestNesting)
      return false;
    if (directive.opens_conditional()) open.push_back({brackets, depth});
    const bool branches = directive.opens_conditional() || directive.starts_other_branch();
    const bool is_conditional = !open.empty() && (branches || directive.name == "endif");
    if (is_conditional) depth = open.back().outer_depth;
    directive.depth = depth;
    if (!is_conditional) continue;
    if (branches) brackets = open.back().brackets;
    if (branches && !directive.is_include_guard) ++depth;
    if (!branches) open.pop_back();
  }
  return pair(file.code, next, file.code.size(), brackets);
}

/// Finds the name and parameters in `declaration.head`, and returns the index of the keyword if
/// the head is that of a class or namespace.
int read_head(const Tokens& code, Declaration& declaration) {
  int keyword = Token::kNone;
  for (int i = declaration.head.begin; i < declaration.head.end; i = code.next(i)) {
    if (code[i].in("struct class union enum namespace")) keyword = i;
    if (code[i] == "extern" && code[i + 1] == "\"C\"") declaration.is_extern_c = true;
    if (code[i] != "(" || code[i - 1].in(kNotFunctionNames)) continue;
    const int name = code[i - 1].in("> >>") ? code.angle_open_of(i - 1) - 1 : i - 1;
    const bool is_operator = code.has("operator", {declaration.head.begin, i});
    if (!code[name].is_word() && !is_operator) continue;
    // `struct ALIGNED(16) Name` is still a class.
    if (keyword == name - 1 && code[code.next(i)].is_word()) continue;
    keyword = Token::kNone;
    const Token& after_last = code[code.next(declaration.open)];
    const bool last_was_macro = after_last.is_word() && !after_last.in("const noexcept throw");
    if (declaration.open != Token::kNone && !last_was_macro) continue;
    declaration.open = i;
    declaration.name = name;
  }
  return keyword;
}

void list_declarations(SourceFile& file, TokenRange range, const Declaration& outer) {
  Tokens& code = file.code;
  int begin = range.begin;
  for (int i = begin; i <= range.end; i = code.next(i)) {
    if (i < range.end && !code[i].in("; {")) continue;
    Declaration declaration = outer;
    declaration.head = {begin, i};
    declaration.has_body = code[i] == "{";
    const int keyword = read_head(code, declaration);
    if (begin < i) file.declarations.push_back(declaration);
    begin = code.next(i);
    if (!declaration.has_body || code[i].partner <= i) continue;

    const TokenRange body = {i + 1, code[i].partner};
    Declaration inner = outer;
    if (keyword != Token::kNone) {
      inner.is_member = code[keyword] != "namespace";
      inner.scope += code[keyword + 1].is_word() ? text("{}::", code[keyword + 1].text) : "::";
      list_declarations(file, body, inner);
    } else if (code[i - 2] == "extern") {
      inner.is_extern_c = declaration.is_extern_c;
      list_declarations(file, body, inner);
    } else {
      for (int k = body.begin; k < body.end; ++k) code.items[k].in_body = true;
    }
  }
}

}  // namespace

void outline(SourceFile& file, const std::vector<Token>& tokens) {
  separate_directives(file, tokens);
  for (Directive& directive : file.directives) {
    if (directive.name == "define") take_macro_signature(directive);
  }
  mark_include_guard(file);
  if (pair_brackets(file)) {
    list_declarations(file, {0, file.code.size()}, {});
  } else {
    file.refusal =
        text("Its brackets or conditionals are nested more than {} deep.", kDeepestNesting);
    file.code = {};
    file.directives.clear();
  }
  file.is_lexed = true;
}

}  // namespace cuport::detail
