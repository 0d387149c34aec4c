#include "check/build/cmake_branches.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <regex>

#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::build {
namespace {

enum Truth : std::uint8_t { kNo, kMaybe, kYes };
/// A variable's value, if it is known. Each of CMake's false constants is "".
using Value = std::optional<std::string>;

struct Builtin {
  std::string_view names;
  const char* on_windows;
  const char* on_linux;
};
constexpr Builtin kBuiltins[] = {
    {"WIN32 MSVC CMAKE_HOST_WIN32", "1", ""},
    {"UNIX LINUX CMAKE_HOST_UNIX CMAKE_HOST_LINUX CMAKE_COMPILER_IS_GNUCC CMAKE_COMPILER_IS_GNUCXX",
     "", "1"},
    {"APPLE CMAKE_HOST_APPLE IOS ANDROID BSD MINGW MSYS CYGWIN EMSCRIPTEN XCODE", "", ""},
    {"CMAKE_SYSTEM_NAME CMAKE_HOST_SYSTEM_NAME CMAKE_SYSTEM", "Windows", "Linux"},
    {"CMAKE_SYSTEM_PROCESSOR CMAKE_HOST_SYSTEM_PROCESSOR", "AMD64", "x86_64"},
    {"CMAKE_C_COMPILER_ID CMAKE_CXX_COMPILER_ID CMAKE_CUDA_HOST_COMPILER_ID "
     "CMAKE_C_COMPILER_FRONTEND_VARIANT CMAKE_CXX_COMPILER_FRONTEND_VARIANT",
     "MSVC", "GNU"},
    {"CMAKE_CUDA_COMPILER_ID", "NVIDIA", "NVIDIA"}};
constexpr int kDeepestCondition = 50;
constexpr std::size_t kLongestOperand = 200;

Truth negated(Truth truth) { return static_cast<Truth>(kYes - truth); }

/// Runs through the commands as one platform would.
class Walk {
 public:
  Walk(bool Reach::* platform, Names& tested) : platform_(platform), tested_(tested) {
    for (const Builtin& builtin : kBuiltins) {
      for (std::string_view rest = builtin.names; !rest.empty(); rest = after(rest, " ")) {
        tested.insert(before(rest, " "));
        builtins_[before(rest, " ")] = is_windows() ? builtin.on_windows : builtin.on_linux;
      }
    }
  }

  void run(std::vector<CMakeCommand>& commands) {
    const SourceFile* file = nullptr;
    for (CMakeCommand& command : commands) {
      if (file != command.file) blocks_ = {Block()};
      file = command.file;
      command.reach.*platform_ = blocks_.back().reach() != kNo;
      command.is_versioned = blocks_.back().is_versioned;
      follow_blocks(command);
      follow_variables(command);
    }
  }

 private:
  struct Block {
    Truth outer = kYes;
    /// Whether the platform takes the current branch, and whether it has taken none so far.
    Truth taken = kYes;
    Truth untaken = kYes;
    bool is_tested = false;
    bool is_versioned = false;
    bool is_function = false;

    Truth reach() const { return std::min(outer, taken); }
  };

  bool is_windows() const { return platform_ == &Reach::on_windows; }

  void follow_blocks(const CMakeCommand& command) {
    if (is_one_of(command.name, "if function macro")) {
      const Block& around = blocks_.back();
      blocks_.push_back({around.reach(), kYes, kYes, around.is_tested, around.is_versioned,
                         command.name != "if"});
    }
    if (blocks_.size() == 1) return;
    Block& block = blocks_.back();
    if (is_one_of(command.name, "if elseif else")) {
      const Truth truth =
          command.name == "else" ? kYes : evaluate(command.file->code, command.arguments, 0);
      block.taken = std::min(block.untaken, truth);
      block.untaken = std::min(block.untaken, negated(truth));
      block.is_tested |= tests_platform(command.file->code, command.arguments);
      block.is_versioned |=
          contains_any(command.file->code.spell(command.arguments), "LESS GREATER");
    } else if (command.name == "return" && !block.is_function && block.taken == kYes) {
      block.outer = blocks_.end()[-2].taken = kNo;
    } else if (is_one_of(command.name, "endif endfunction endmacro")) {
      blocks_.pop_back();
    }
  }

  void follow_variables(const CMakeCommand& command) {
    const Tokens& code = command.file->code;
    const auto [begin, end] = command.arguments;
    const Block& block = blocks_.back();
    std::string_view name = command.name == "option" ? command.argument(0) : command.variable();
    Value value;
    if (starts_with(command.name, "check_") && ends_with(command.name, "_flag")) {
      // The flags that a project tries are GCC's, or else are given only where they work.
      tested_.insert(name = code[end - 1].text);
      if (is_windows()) value = "";
    } else if (command.name == "set" && (end - begin == 2 || block.is_tested)) {
      value = end - begin > 1 ? expanded(code[begin + 1].text) : "";
      if (value && is_one_of(lower_case(*value), "0 off no false n ignore notfound")) value = "";
      const bool copies_a_test = contains(command.argument(1), "${") && value;
      if (block.is_tested || copies_a_test) tested_.insert(name);
    }
    if (name.empty()) return;
    // A variable that only another platform switches on is off here.
    if (block.reach() == kNo && value.value_or("").empty()) return;
    Value& known = values_.try_emplace(name, "").first->second;
    if (block.reach() == kYes) known = value;
    if (block.reach() == kMaybe && known != value) known.reset();
  }

  bool tests_platform(const Tokens& code, TokenRange range) const {
    const Words names = names_in(code.spell(range));
    return std::any_of(names.begin(), names.end(),
                       [&](auto& name) { return tested_.count(name) != 0; });
  }

  Value variable(std::string_view name) const {
    if (const auto builtin = builtins_.find(name); builtin != builtins_.end())
      return builtin->second;
    const auto own = values_.find(name);
    return own != values_.end() && tested_.count(name) != 0 ? own->second : std::nullopt;
  }

  Value expanded(std::string_view argument) const {
    if (argument.size() > kLongestOperand) return std::nullopt;
    std::string result(starts_with(argument, "\"") ? argument.substr(1, argument.size() - 2)
                                                   : argument);
    for (const std::string_view name : variables_in(argument)) {
      if (const Value value = variable(name))
        result = replaced(result, text("${{{}}}", name), *value);
    }
    return contains(result, "$") || result.size() > kLongestOperand ? Value() : result;
  }

  Value operand(const Token& token) const {
    const bool is_a_name = tested_.count(token.text) != 0 || values_.count(token.text) != 0;
    return is_a_name ? variable(token.text) : expanded(token.text);
  }

  Truth compare(const Tokens& code, TokenRange test) const {
    const Token& relation = code[test.begin + 1];
    const Value left = operand(code[test.begin]);
    const Value right = operand(code[test.end - 1]);
    if (!left || !right || !tests_platform(code, test)) return kMaybe;
    if (test.size() == 1) return left->empty() ? kNo : kYes;
    if (test.size() == 2 && *left == "DEFINED" && builtins_.count(relation.text) != 0)
      return right->empty() ? kNo : kYes;
    if (relation == "STREQUAL") return *left == *right ? kYes : kNo;
    try {
      if (relation == "MATCHES") return std::regex_search(*left, std::regex(*right)) ? kYes : kNo;
    } catch (const std::regex_error&) {
      return kMaybe;
    }
    return kMaybe;
  }

  /// CMake gives AND and OR the same precedence, and joins their operands in pairs from the left
  /// until one remains. So `a AND b AND c OR d` means `(a AND b) AND (c OR d)`.
  static Truth joined(std::vector<std::pair<bool, Truth>> parts) {
    for (std::size_t step = 1; step < parts.size(); step *= 2) {
      for (std::size_t i = 0; i + step < parts.size(); i += 2 * step) {
        const auto [follows_or, right] = parts[i + step];
        parts[i].second =
            follows_or ? std::max(parts[i].second, right) : std::min(parts[i].second, right);
      }
    }
    return parts[0].second;
  }

  Truth evaluate(const Tokens& code, TokenRange condition, int depth) const {
    const auto [begin, end] = condition;
    if (depth > kDeepestCondition || begin >= end) return kMaybe;
    std::vector<std::pair<bool, Truth>> parts;
    for (int start = begin, i = begin; i <= end; i = code.next(i)) {
      if (i == end ? start == begin : !code[i].in("AND OR")) continue;
      parts.emplace_back(code[start - 1] == "OR", evaluate(code, {start, i}, depth + 1));
      start = i + 1;
    }
    if (!parts.empty()) return joined(parts);
    if (code[begin] == "NOT") return negated(evaluate(code, {begin + 1, end}, depth + 1));
    return code[begin] == "(" ? evaluate(code, {begin + 1, end - 1}, depth + 1)
                              : compare(code, condition);
  }

  bool Reach::* platform_;
  Names& tested_;
  std::map<std::string_view, std::string> builtins_;
  std::map<std::string_view, Value> values_;
  std::vector<Block> blocks_;
};

}  // namespace

Names mark_branches(std::vector<CMakeCommand>& commands) {
  Names tested;
  Walk on_windows(&Reach::on_windows, tested);
  Walk on_linux(&Reach::on_linux, tested);
  // The second walk of each knows the variables that an included file sets.
  for (Walk* walk : {&on_windows, &on_linux, &on_windows, &on_linux}) walk->run(commands);
  return tested;
}

}  // namespace cuport::detail::build
