#include "check/build/cmake_commands.hpp"

#include <algorithm>

#include "check/build/cmake_branches.hpp"
#include "check/build/lexer.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

/// One open `$<`.
struct Expression {
  Offset begin;
  /// It has come past the colon of `$<condition:...>`, or the first comma of `$<IF:...>`.
  bool is_in_value = false;
  Only only = Only::any;
  bool is_ported = false;
};

void enter_value(Expression& expression, std::string_view condition, const Names& tested) {
  expression.is_in_value = true;
  const std::size_t list = condition.find("COMPILE_LANG");
  for (const std::string_view name : variables_in(condition))
    expression.is_ported |= tested.count(name) != 0;
  // Both platforms have nvcc, so a test for NVIDIA's compiler is no test of the platform.
  expression.is_ported |= (contains_any(condition, "COMPILER_ID: PLATFORM_ID: AND_ID:") &&
                           !contains(condition, "NVIDIA")) ||
                          (list != std::string_view::npos && contains_any(condition, "IF: OR:"));
  if (list == std::string_view::npos) return;
  const std::string_view languages = condition.substr(list, condition.find('>', list) - list);
  const bool has_cuda = contains(languages, "CUDA");
  if (has_cuda && contains(languages, ",") && !contains(languages, "AND_ID")) return;
  const bool is_negated = contains(condition.substr(0, list), "NOT:");
  if (has_cuda || !is_negated) expression.only = has_cuda && !is_negated ? Only::cuda : Only::host;
}

class WordReader {
 public:
  WordReader(const SourceFile& file, const Names& tested) : source_(file.text), tested_(tested) {}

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
      const Offset begin = open_.back().begin;
      enter_value(open_.back(), source_.substr(begin, std::min(at - begin, kLongestCondition)),
                  tested_);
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
  const Names& tested_;
  std::vector<Expression> open_;
};

}  // namespace

std::vector<std::string_view> variables_in(std::string_view word) {
  std::vector<std::string_view> names;
  for (auto at = word.find("${"); at != std::string_view::npos; at = word.find("${", at + 2))
    names.push_back(word.substr(at + 2, word.find_first_of("$}", at + 2) - at - 2));
  return names;
}

std::string_view CMakeCommand::variable() const {
  if (name == "set") return argument(0);
  const bool appends = is_one_of(name, "list string") && is_one_of(argument(0), "APPEND PREPEND");
  return appends ? argument(1) : "";
}

std::vector<CMakeCommand> read_commands(std::vector<SourceFile*> files) {
  // CMake reads a folder's file before those of the folders below it.
  std::stable_sort(files.begin(), files.end(), [](const SourceFile* a, const SourceFile* b) {
    return std::count(a->path.begin(), a->path.end(), '/') <
           std::count(b->path.begin(), b->path.end(), '/');
  });
  std::vector<CMakeCommand> commands;
  for (const SourceFile* file : files) {
    if (file->kind != FileKind::cmake || !is_well_formed(*file)) continue;
    const Tokens& code = file->code;
    for (int i = 0; i < code.size(); i = code.next(i)) {
      if (code[i] == "(" && code[i - 1].is_word())
        commands.push_back(
            {file, lower_case(code[i - 1].text), {i + 1, code.close_of(i)}, {}, false, {}});
    }
  }
  const Names tested = mark_branches(commands);
  for (CMakeCommand& command : commands) {
    WordReader reader(*command.file, tested);
    for (int i = 0; i < command.arguments.size(); ++i)
      reader.read(command.file->code[command.arguments.begin + i], i);
    command.words = std::move(reader.words);
  }
  return commands;
}

}  // namespace cuport::detail::build
