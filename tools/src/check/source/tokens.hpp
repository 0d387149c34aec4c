// The tokens of a file as it is written: before preprocessing, with every #if branch.
#ifndef CUPORT_TOOLS_CHECK_SOURCE_TOKENS_HPP
#define CUPORT_TOOLS_CHECK_SOURCE_TOKENS_HPP

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::detail {

/// A count of bytes from the start of a file's text.
using Offset = std::size_t;

/// What the surrounding #if directives say about a piece of code.
struct Reach {
  bool on_windows = true;
  bool on_linux = true;
  /// A test of the GPU's architecture, or of the version of CUDA, CCCL or PyTorch, may keep the
  /// current releases out of it.
  bool tests_toolkit = false;
  /// Such a test surely keeps out CUDA 13, on every GPU that it supports.
  bool is_for_old_toolkit = false;

  /// Code for one platform alone is not being ported.
  bool is_shared() const { return on_windows && on_linux; }
};

struct Token {
  enum class Kind : std::uint8_t { none, word, number, string, character, punctuation, comment };
  static constexpr int kNone = -1;

  Kind kind = Kind::none;
  std::string_view text;
  Offset begin = 0;
  Reach reach;
  /// Inside a function's body or an initializer.
  bool in_body = false;
  /// The index of the matching bracket, and of the innermost open one.
  int partner = kNone;
  int parent = kNone;

  Offset end() const { return begin + text.size(); }
  bool is_word() const { return kind == Kind::word; }
  bool operator==(std::string_view other) const { return text == other; }
  bool operator!=(std::string_view other) const { return text != other; }
  /// Whether this is one of the space-separated `words`.
  bool in(std::string_view words) const;
};

/// Whether the name, in capitals, looks like a macro's.
bool is_in_capitals(std::string_view name);

/// The indices [begin, end) of some tokens.
struct TokenRange {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool holds(int index) const { return begin <= index && index < end; }
};

/// A file's code, or the tokens of one directive. An index out of range gives an empty token.
class Tokens {
 public:
  std::vector<Token> items;

  int size() const { return static_cast<int>(items.size()); }
  const Token& operator[](int index) const;
  /// Sets the token's `partner` and `parent`, given the brackets still open, which it updates.
  void pair_bracket(int index, std::vector<int>& open);
  /// The index of the first token that ends after `offset`.
  int index_at(Offset offset) const;
  /// The index of the bracket that closes `open`, or size().
  int close_of(int open) const;
  /// The index after this token, or after the group that it opens.
  int next(int index) const;
  /// The index of the `<` that this `>` or `>>` closes, or Token::kNone.
  int angle_open_of(int close) const;
  /// Where the statement or declaration that holds this token begins.
  int statement_start(int index) const;
  /// The comma-separated parts inside the bracket `open`.
  std::vector<TokenRange> arguments(int open) const;
  /// The index of the first of `words` in `range`, or Token::kNone.
  int find(std::string_view words, TokenRange range) const;
  bool has(std::string_view words, TokenRange range) const;
  bool has(std::string_view words) const { return has(words, {0, size()}); }
  /// The tokens' text, with a space wherever the source has a gap.
  std::string spell(TokenRange range) const;
};

struct Directive {
  /// "define", "include", "if"...
  std::string_view name;
  Offset begin = 0;
  Offset end = 0;
  /// What follows the name. For #define, the replacement alone.
  Tokens tokens;
  Reach reach;
  /// How many conditionals enclose it, not counting an include guard or its own.
  int depth = 0;
  bool is_include_guard = false;
  /// The index of the code token that follows.
  int next_code = 0;

  // For #define.
  Token macro;
  bool takes_arguments = false;
  /// The last is "__VA_ARGS__" for a plain `...`.
  std::vector<Token> parameters;
  bool is_variadic = false;

  bool opens_conditional() const;
  bool starts_other_branch() const;
};

/// A declaration, or a macro call, outside any function.
struct Declaration {
  TokenRange head;
  /// The `(` of its parameters and the name before it, or Token::kNone.
  int open = Token::kNone;
  int name = Token::kNone;
  bool has_body = false;
  bool is_member = false;
  bool is_extern_c = false;
  /// The enclosing namespaces and classes, as "a::b::".
  std::string scope;
};

}  // namespace cuport::detail

#endif
