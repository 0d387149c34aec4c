#include "check/build/python_names.hpp"

#include <algorithm>
#include <set>

#include "text.hpp"

namespace cuport::detail::build {
namespace {

// A condition with one of these asks what the platform is, or what it has.
constexpr std::string_view kTests =
    "hasattr getattr platform uname compiler_type find_spec is_nccl_available "
    "is_backend_available get_all_start_methods TYPE_CHECKING";
constexpr std::string_view kLeavesTheBlock = "raise return continue exit skip";
// No real name has more parts, and no real expression more brackets around it or tokens in it.
constexpr int kMostParts = 16;
constexpr int kLongestExpression = 400;

struct Block {
  Offset indentation = 0;
  bool is_guarded = false;
  /// A test opened it, so that leaving from it guards the rest of the block around it.
  bool is_a_test = false;
  /// The latest `if` or `try` directly inside it was a guard, and so are its other branches.
  bool follows_a_guard = false;
};

bool has_a_test(const Tokens& code, TokenRange range) {
  for (int i = range.begin; i < range.end; ++i) {
    if (code[i].in(kTests) || (code[i] == "os" && code[i + 2] == "name")) return true;
  }
  return false;
}

}  // namespace

PythonNames::PythonNames(const PythonScript& script) : script_(script), code_(script.code) {
  for (const Statement& statement : script.statements()) {
    if (code_[statement.tokens.begin].in("import from")) read_import(statement.tokens);
  }
  find_guards();
}

void PythonNames::read_import(TokenRange statement) {
  const int keyword = code_.find("import", statement);
  if (keyword == Token::kNone) return;
  const std::string module = code_.spell({statement.begin + 1, keyword});
  for (int begin = keyword + 1, end = begin; begin < statement.end; begin = ++end) {
    if (code_[begin] == "(") end = ++begin;
    while (end < statement.end && !code_[end].in(", )")) ++end;
    if (end == begin) continue;
    const bool has_alias = code_[end - 2] == "as";
    const std::string name = code_.spell({begin, has_alias ? end - 2 : end});
    imports_.push_back({module.empty() ? name : text("{}.{}", module, name), begin});
    // `import a.b` binds `a`.
    paths_[code_[has_alias ? end - 1 : begin].text] =
        has_alias || !module.empty() ? imports_.back().path : std::string(code_[begin].text);
  }
}

void PythonNames::find_guards() {
  const SourceFile& file = script_.file;
  const std::vector<Statement>& statements = script_.statements();
  std::vector<Block> blocks(1);
  // The variables that hold the result of a test, or that a `try` sets.
  std::set<std::string_view> results;
  bool is_decorated = false;
  for (const Statement& statement : statements) {
    const auto [begin, end] = statement.tokens;
    const Token& first = code_[begin];
    const Offset indentation = first.begin - file.line_start(first.begin);
    const bool starts_line =
        file.text.find_first_not_of(" \t", first.begin - indentation) == first.begin;
    while (starts_line && blocks.size() > 1 && blocks.back().indentation >= indentation)
      blocks.pop_back();
    Block& block = blocks.back();
    const bool tests =
        has_a_test(code_, statement.tokens) ||
        std::any_of(code_.items.begin() + begin, code_.items.begin() + end,
                    [&](const Token& token) { return results.count(token.text) != 0; });
    if (statement.assignment == begin + 1 &&
        (tests || (block.is_guarded && code_[end - 1].in("True False"))))
      results.insert(first.text);
    is_guarded_.push_back(block.is_guarded || (tests && code_.has("if and or", statement.tokens)));
    if (block.is_a_test && code_.has(kLeavesTheBlock, statement.tokens))
      blocks[blocks.size() - 2].is_guarded = true;
    if (first == "@")
      is_decorated = is_decorated || tests || test_named_by(code_.spell(statement.tokens));
    if (first == "pytestmark" && tests) block.is_guarded = true;
    if (code_[end] != ":") continue;
    if (!first.in("elif else except")) block.follows_a_guard = false;
    const bool is_a_test = first.in("if elif") && tests;
    block.follows_a_guard = block.follows_a_guard || is_a_test || first == "try";
    const bool suppresses = first == "with" && code_.has("suppress", statement.tokens);
    blocks.push_back({indentation,
                      block.is_guarded || block.follows_a_guard || suppresses || is_decorated,
                      is_a_test, false});
    is_decorated = false;
  }
}

bool PythonNames::imports_from(std::string_view packages) const {
  return std::any_of(imports_.begin(), imports_.end(), [packages](const Import& import) {
    return is_one_of(import.path.substr(0, import.path.find('.')), packages);
  });
}

std::string PythonNames::path_of(int token) const {
  int first = token;
  while (code_[first - 1] == "." && token - first < 2 * kMostParts) first -= 2;
  const auto root = paths_.find(code_[first].text);
  if (root == paths_.end() || code_[script_.statement_of(token).tokens.begin].in("import from"))
    return "";
  std::string path = root->second;
  for (int i = first + 1; i <= token; ++i) path += code_[i].text;
  return path;
}

bool PythonNames::is_shared(int token) const {
  if (!script_.statement_of(token).reach.is_shared()) return false;
  int depth = 0;
  for (int part = token; part != Token::kNone && ++depth < kMostParts; part = code_[part].parent) {
    const TokenRange range = {part, code_.next(part)};
    const TokenRange element = script_.element_around(range);
    if (element.size() < kLongestExpression &&
        !script_.reach_within(element, range).value_or(kAlways).is_shared())
      return false;
  }
  return true;
}

bool PythonNames::is_guarded_in_place(int token) const {
  return is_guarded_[&script_.statement_of(token) - script_.statements().data()] ||
         !is_shared(token);
}

bool PythonNames::is_unguarded(int token) const {
  if (is_guarded_in_place(token)) return false;
  const int function = script_.statement_of(token).function;
  if (function == Token::kNone) return true;
  const auto [entry, is_new] = has_guarded_callers_.try_emplace(function);
  if (is_new) {
    const std::vector<int>& uses = script_.uses(code_[function].text);
    entry->second = uses.size() > 1 && std::all_of(uses.begin(), uses.end(), [&](int use) {
                      return use == function || is_guarded_in_place(use);
                    });
  }
  return !entry->second;
}

}  // namespace cuport::detail::build
