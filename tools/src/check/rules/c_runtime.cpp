#include <algorithm>
#include <cmath>

#include "check/facts/data_flow.hpp"
#include "check/facts/expressions.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr double kTicksOnWindows = 1000;
constexpr double kTicksOnLinux = 1e6;
// How far from a call its companions are sought, in tokens, and how far a value is followed.
constexpr int kNearby = 200;
constexpr int kDeepestValue = 16;

void check_buffer(Context& context, const Visit&, const Call& call, Place place) {
  // These are _IONBF in glibc and in Microsoft's headers.
  const std::optional<double> mode = call.arguments[2].constant();
  if (!mode || *mode == 2 || *mode == 4 || call.arguments[3].constant().value_or(2) >= 2) return;
  Finding& finding = context.report(
      place, "on Windows `setvbuf` ends the program if the buffer's size is less than 2");
  finding.severity = Severity::error;
  finding.advice = "Pass _IONBF, or a size such as BUFSIZ. Windows treats _IOLBF as _IOFBF.";
}

/// Whether a call in `range` of one of `functions` has this path as its first argument.
bool has_call_on(const Tokens& tokens, TokenRange range, std::string_view functions,
                 TokenRange path) {
  const auto spell = [&tokens](TokenRange argument) {
    const std::string words = tokens.spell(argument);
    return words.substr(0, words.rfind(".c_str()"));
  };
  for (int i = range.begin; i < range.end; ++i) {
    if (tokens[i + 1] != "(" || !tokens[i].in(functions)) continue;
    const std::vector<TokenRange> arguments = tokens.arguments(i + 1);
    if (!arguments.empty() && spell(arguments[0]) == spell(path)) return true;
  }
  return false;
}

/// Where the code begins that runs before each run of this node: its loop, or its function.
Place start_of_round(const Visit& visit) {
  const auto round = std::find_if(visit.ancestors.rbegin(), visit.ancestors.rend(), [](auto& n) {
    return n.is_function() || n.kind() == CXCursor_ForStmt || n.kind() == CXCursor_WhileStmt ||
           n.kind() == CXCursor_CXXForRangeStmt;
  });
  return round != visit.ancestors.rend() ? round->shown_begin() : Place();
}

void check_rename(Context& context, const Visit& visit, const Call&, Place place) {
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int name = tokens.index_at(place.offset);
  const std::vector<TokenRange> paths = tokens.arguments(name + 1);
  if (paths.size() != 2) return;
  const Place round = start_of_round(visit);
  const int first =
      round.file == place.file && &tokens == &place.file->code ? tokens.index_at(round.offset) : 0;
  const TokenRange before = {std::max(first, name - kNearby), name};
  const TokenRange after = {name + 1,
                            std::min(scope_around(*place.file, tokens, name).end, name + kNearby)};
  constexpr std::string_view kRemovers = "remove unlink _unlink DeleteFile DeleteFileA";
  const bool is_cleared = has_call_on(tokens, before, kRemovers, paths[1]) ||
                          has_call_on(tokens, before, "rename exists access stat", paths[1]);
  const bool is_retried = user_of(visit).kind() != CXCursor_CompoundStmt &&
                          has_call_on(tokens, after, kRemovers, paths[1]) &&
                          has_call_on(tokens, after, "rename", paths[0]);
  if (is_cleared || is_retried) return;
  context.report(place, "on Windows `rename` fails if a file has the new name").advice =
      "Call std::filesystem::rename, which replaces that file, or remove it first.";
}

struct Function {
  std::string_view name;
  std::size_t arguments;
  void (*check)(Context&, const Visit&, const Call&, Place);
};
constexpr Function kFunctions[] = {{"rename", 2, check_rename}, {"setvbuf", 4, check_buffer}};

void check_call(Context& context, const Visit& visit) {
  if (!visit.call) return;
  const Call& call = *visit.call;
  for (const Function& function : kFunctions) {
    if (call.arguments.size() == function.arguments && calls_c_library(call, function.name) &&
        call.callee.place())
      function.check(context, visit, call, call.callee.place());
  }
}

/// Tells which values are counts of `clock`'s ticks.
class Ticks {
 public:
  explicit Ticks(const DataFlow& flow) : flow_(flow) {}

  bool are_in(const Node& expression, int depth = 0) {
    const Node node = without_casts(expression);
    if (depth > kDeepestValue) return false;
    if (node.binary_operator() == CXBinaryOperator_Sub)
      return are_in(node.operands().front(), depth + 1);
    const std::optional<Call> call = as_call(node);
    if (call && calls_c_library(*call, "clock")) return true;
    if (!call && !names_a_variable(node)) return false;
    // The entry is made first, so that a variable that is given its own value ends the search.
    const auto [entry, is_new] = known_.try_emplace(node.referenced(), false);
    bool& answer = entry->second;
    if (!is_new) return answer;
    const std::vector<Node>& values = flow_.values_of(node.referenced());
    // A parameter whose callers are elsewhere is known only by its type.
    if (values.empty() && node.referenced().kind() == CXCursor_ParmDecl)
      return answer = !typedef_among(node, "clock_t").empty();
    return answer = std::any_of(values.begin(), values.end(),
                                [&](const Node& value) { return are_in(value, depth + 1); });
  }

 private:
  const DataFlow& flow_;
  NodeMap<bool> known_;
};

bool is_ticks_per_second(const Node& expression) {
  const Node node = without_casts(expression);
  // The macro's number is written outside the project.
  if (node.kind() != CXCursor_IntegerLiteral || node.place()) return false;
  const Place use = node.shown_place();
  return use && use.file->text.compare(use.offset, std::string_view("CLOCKS_PER_SEC").size(),
                                       "CLOCKS_PER_SEC") == 0;
}

/// Whether a number that meets ticks in this operation stands for a length of time.
bool stands_for_time(CXBinaryOperatorKind operation, double number) {
  const auto is_unit = [](double ticks) {
    return std::abs(ticks / kTicksOnLinux - 1) < 1e-6 ||
           std::abs(ticks / kTicksOnWindows - 1) < 1e-6;
  };
  if (operation == CXBinaryOperator_Div) return is_unit(number);
  if (operation == CXBinaryOperator_Mul) return number > 0 && is_unit(1 / number);
  return number >= kTicksOnWindows;
}

bool statement_has_the_macro(Place place) {
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int at = tokens.index_at(place.offset);
  for (const int step : {-1, 1}) {
    for (int i = at; std::abs(i - at) < kNearby && !tokens[i].in("; { }"); i += step) {
      if (tokens[i] == "CLOCKS_PER_SEC") return true;
    }
  }
  return false;
}

void check_clock(Context& context, const Node& node, Ticks& ticks) {
  const CXBinaryOperatorKind operation = node.binary_operator();
  const bool divides = operation == CXBinaryOperator_Div;
  const bool orders = operation >= CXBinaryOperator_LT && operation <= CXBinaryOperator_GE;
  const Place place = node.shown_place();
  if (!place || (!divides && !orders && operation != CXBinaryOperator_Mul)) return;
  const Facts& facts = context.facts;
  if (!facts.mentions(*place.file, "clock clock_t CLOCKS_PER_SEC")) return;
  std::vector<Node> operands = node.operands();
  if (divides && is_ticks_per_second(operands[0])) {
    // A fraction of the macro is sound if ticks are then divided by it.
    if (operands[1].constant().value_or(0) <= kTicksOnWindows ||
        (!is_integer(node.type()) && facts.mentions(*place.file, "clock")))
      return;
    context
        .report(place, text("`CLOCKS_PER_SEC` is 1,000 on Windows, so this is {}",
                            is_integer(node.type()) ? "0" : "less than 1"))
        .advice = "Divide the ticks by CLOCKS_PER_SEC as a double, and scale the result.";
    return;
  }
  if (!divides && !ticks.are_in(operands[0])) std::swap(operands[0], operands[1]);
  if (!ticks.are_in(operands[0]) || !stands_for_time(operation, operands[1].constant().value_or(0)))
    return;
  // A named number may be made from the macro, or may count repetitions.
  const Node number = without_casts(operands[1]);
  const bool is_bare = number.operands().empty() && !names_a_variable(number) && number.place() &&
                       number.place() == number.shown_place();
  if (is_bare ? statement_has_the_macro(place) : facts.mentions(*place.file, "CLOCKS_PER_SEC"))
    return;
  context.report(place, "`clock` ticks 1,000 times a second on Windows, and 1,000,000 on Linux")
      .advice = "Divide by CLOCKS_PER_SEC. On Windows the result is elapsed time, not CPU time.";
}

void check_unit(Context& context, const DataFlow& flow) {
  Ticks ticks(flow);
  for (const Node& operation : flow.operations()) check_clock(context, operation, ticks);
}

Rule describe() {
  Rule rule;
  rule.name = "c-runtime";
  rule.severity = Severity::warning;
  rule.summary = "A standard function that behaves differently in Microsoft's C runtime";
  rule.why =
      "`rename` does not replace a file; a call is not reported if the code nearby removes or "
      "tests the new name. `setvbuf` ends the program at a size of 0, which is an error. `clock` "
      "counts milliseconds, so a number in place of `CLOCKS_PER_SEC` is wrong by a factor of "
      "1,000.";
  rule.advice = "Use the C++ standard library, or add a branch for _WIN32.";
  rule.example.file = "a.c";
  rule.example.before = R"(
#include <stdio.h>
void start(void) { setvbuf(stdout, NULL, _IOLBF, 0); }
)";
  rule.example.after = R"(
#include <stdio.h>
void start(void) { setvbuf(stdout, NULL, _IONBF, 0); }
)";
  rule.on_node = check_call;
  rule.on_unit = check_unit;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
