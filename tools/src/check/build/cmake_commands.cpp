#include "check/build/cmake_commands.hpp"

#include <algorithm>
#include <map>

#include "text.hpp"

namespace cuport::detail::build {
namespace {

/// It holds with some compilers, and is taken not to with MSVC.
constexpr Test kNotMsvc = {Truth::no, Truth::maybe};

struct Block {
  Test outer;
  Test taken;
  Branches branches;
};

/// `known` has the variables that are set on some platforms alone, or by trying the compiler.
Test test_of(const Tokens& code, TokenRange condition,
             const std::map<std::string_view, Test>& known) {
  return evaluate(code, condition, [&](TokenRange operand) {
    std::optional<Test> test;
    bool names_the_compiler = false;
    for (int i = operand.begin; i < operand.end; ++i) {
      const std::string_view word = code[i].text;
      const bool is_expanded = starts_with(word, "${") && known.count(word) == 0;
      const auto variable = known.find(is_expanded ? word.substr(2, word.size() - 3) : word);
      const std::optional<Test> named =
          variable != known.end() ? variable->second : test_named_by(word);
      if (named) test = test ? *test || *named : *named;
      names_the_compiler =
          names_the_compiler || (contains(word, "COMPILER_ID") && !contains(word, "CUDA"));
    }
    return test.value_or(names_the_compiler ? kNotMsvc : Test());
  });
}

/// One open `$<`.
struct Expression {
  Offset begin;
  /// It has come past the colon of `$<condition:...>`, or the first comma of `$<IF:...>`.
  bool is_in_value = false;
  Only only = Only::any;
  bool is_ported = false;
};

void enter_value(Expression& expression, std::string_view condition) {
  expression.is_in_value = true;
  const std::size_t list = condition.find("COMPILE_LANGUAGE:");
  expression.is_ported = expression.is_ported || contains(condition, "_ID:") ||
                         test_named_by(condition) ||
                         (list != std::string_view::npos &&
                          (contains(condition, "IF:") || contains(condition, "OR:")));
  if (list == std::string_view::npos) return;
  const std::string_view languages = condition.substr(list, condition.find('>', list) - list);
  const bool has_cuda = contains(languages, "CUDA");
  if (has_cuda && contains(languages, ",")) return;
  const bool is_negated = contains(condition.substr(0, list), "NOT:");
  if (has_cuda || !is_negated) expression.only = has_cuda && !is_negated ? Only::cuda : Only::host;
}

class WordReader {
 public:
  explicit WordReader(const SourceFile& file) : source_(file.text) {}

  // A generator expression with no quotes around it may span arguments.
  void read(const Token& argument, int index) {
    const bool is_quoted = argument.kind == Token::Kind::string;
    if (is_quoted && argument.text[0] == '[') return;
    const Offset end = argument.end() - (is_quoted ? 1 : 0);
    Offset start = argument.begin + (is_quoted ? 1 : 0);
    for (Offset at = start; at <= end; ++at) {
      const Offset word_end = at;
      if (at < end && !is_a_boundary(at)) continue;
      add_word(start, word_end, index);
      if (at < end) cross_boundary(at);
      start = at + 1;
    }
  }

  std::vector<CMakeWord> words;

 private:
  bool opens_a_value(Offset at) const {
    if (open_.empty() || open_.back().is_in_value) return false;
    const bool is_if = source_.substr(open_.back().begin, 5) == "$<IF:";
    return is_if ? source_[at] == ',' : source_[at] == ':' && source_[at - 1] == '>';
  }

  bool is_a_boundary(Offset at) const {
    const char c = source_[at];
    if (contains(" \t\r\n;", {&c, 1}) || source_.substr(at, 2) == "$<") return true;
    if (c == '\\' && (source_[at + 1] == '\n' || source_[at + 1] == '\r')) return true;
    if (open_.empty()) return false;
    return c == '>' || opens_a_value(at) ||
           (c == ',' && source_.substr(open_.back().begin, 5) == "$<IF:");
  }

  void cross_boundary(Offset& at) {
    if (source_[at] == '$') {
      open_.push_back(open_.empty() ? Expression{at} : open_.back());
      open_.back().begin = at++;
      open_.back().is_in_value = false;
    } else if (source_[at] == '>') {
      open_.pop_back();
    } else if (opens_a_value(at)) {
      // A longer condition is no real one, and would take quadratic time.
      constexpr Offset kLongestCondition = 1000;
      enter_value(open_.back(), source_.substr(open_.back().begin, std::min(at - open_.back().begin,
                                                                            kLongestCondition)));
    }
  }

  void add_word(Offset begin, Offset end, int token) {
    constexpr std::string_view kShell = "SHELL:";
    if (starts_with(source_.substr(begin), kShell)) begin += kShell.size();
    if (end <= begin || (!open_.empty() && !open_.back().is_in_value)) return;
    const Expression around = open_.empty() ? Expression{0} : open_.back();
    words.push_back({source_.substr(begin, end - begin), begin, token, around.only, !open_.empty(),
                     around.is_ported});
  }

  std::string_view source_;
  std::vector<Expression> open_;
};

}  // namespace

std::vector<CMakeCommand> read_commands(const SourceFile& file) {
  const Tokens& code = file.code;
  std::vector<CMakeCommand> commands;
  std::vector<Block> blocks;
  std::map<std::string_view, Test> known;
  Test reach = kAlways;
  for (int i = 0; i < code.size(); i = code.next(i)) {
    if (code[i] != "(" || !code[i - 1].is_word()) continue;
    const CMakeCommand command = {lower_case(code[i - 1].text), {i - 1, code.next(i)}, reach};
    const TokenRange arguments = command.arguments();
    commands.push_back(command);
    if (starts_with(command.name, "check_") && ends_with(command.name, "_flag")) {
      known[code[arguments.end - 1].text] = kNotMsvc;
    } else if (command.name == "set" && !reach.is_shared() && code[i + 2].in("ON TRUE 1")) {
      const auto [entry, is_new] = known.emplace(code[i + 1].text, reach);
      if (!is_new) entry->second = entry->second || reach;
    } else if (command.name == "if") {
      blocks.push_back({reach, {}, {}});
    }
    if (blocks.empty()) continue;
    Block& block = blocks.back();
    if (is_one_of(command.name, "if elseif else")) {
      block.taken =
          block.branches.enter(command.name == "else" ? kAlways : test_of(code, arguments, known));
      reach = block.outer && block.taken;
    } else if (command.name == "return") {
      block.outer = block.outer && !block.taken;
    } else if (command.name == "endif") {
      reach = block.outer;
      blocks.pop_back();
    }
  }
  return commands;
}

std::vector<CMakeWord> words_in(const SourceFile& file, TokenRange arguments) {
  WordReader reader(file);
  for (int i = arguments.begin; i < arguments.end; ++i) reader.read(file.code[i], i);
  return std::move(reader.words);
}

}  // namespace cuport::detail::build
