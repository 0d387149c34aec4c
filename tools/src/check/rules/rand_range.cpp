#include "check/facts/expressions.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr const char* kMacro = R"(
// rand() gives 31 bits on Linux, and 15 on Windows.
#ifdef _WIN32
#define RAND_31() ((rand() << 16) ^ (rand() << 1) ^ (rand() & 1))
#else
#define RAND_31() rand()
#endif
)";
constexpr double kValuesOnWindows = 32768;
// A smaller divisor or shift only drops low bits.
constexpr double kLeastScale = 1e6;
constexpr double kLeastShift = 8;

/// Whether `rand() OPERATOR other` counts on more than 15 bits.
bool needs_more_bits(CXBinaryOperatorKind operation, const Node& other) {
  const std::optional<double> value = other.constant();
  if (operation == CXBinaryOperator_Rem)
    return value ? *value > kValuesOnWindows
                 : libclang().Type_getSizeOf(other.as_written().type()) > 2;
  if (!value) return false;
  if (operation == CXBinaryOperator_Shr) return *value >= kLeastShift;
  if (operation == CXBinaryOperator_And) return *value >= kValuesOnWindows;
  if (operation == CXBinaryOperator_Mul) return *value > 0 && 1 / *value >= kLeastScale;
  return (operation == CXBinaryOperator_Div ||
          (operation >= CXBinaryOperator_LT && operation <= CXBinaryOperator_GE)) &&
         *value >= kLeastScale;
}

void check(Context& context, const Visit& visit) {
  if (visit.node.kind() != CXCursor_BinaryOperator) return;
  const std::vector<Node> operands = visit.node.operands();
  if (operands.size() != 2) return;
  const Node left = without_casts(operands[0]);
  if (left.kind() != CXCursor_CallExpr || left.name() != "rand" ||
      left.referenced().is_in_project())
    return;
  const std::optional<Call> call = as_call(left);
  const Place place = call ? call->callee.place() : Place();
  if (!place || !needs_more_bits(visit.node.binary_operator(), operands[1])) return;
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int name = tokens.index_at(place.offset);
  const Node limit = without_casts(operands[1]);
  // RAND_MAX, and a constant that is made from it, fit the platform.
  const Place defined =
      limit.kind() == CXCursor_DeclRefExpr ? limit.referenced().place() : limit.place();
  for (const Place& part : {place, defined}) {
    if (!part) continue;
    const Tokens& around = part.file->tokens_at(part.offset);
    const int index = around.index_at(part.offset);
    if (around.has("RAND_MAX", {around.statement_start(index), end_of_statement(around, index)}))
      return;
  }
  if (tokens[name] != "rand" || (!defined && limit.constant())) return;
  Finding& finding = context.report(
      place, operands[1].constant()
                 ? "on Windows `rand()` stops at 32,767, and this counts on more"
                 : "on Windows `rand()` stops at 32,767, so it never draws a higher index");
  const int first = start_of_standard_name(tokens, name);
  finding.edits = {replacing(tokens, {first, name + 1}, "RAND_31")};
  finding.headers = {kMacro};
}

Rule describe() {
  Rule rule;
  rule.name = "rand-range";
  rule.severity = Severity::warning;
  rule.summary = "A use of rand() that needs more than 15 bits";
  rule.why =
      "`RAND_MAX` is 32,767 on Windows, so `rand() % count` never picks most of a large data set. "
      "`--fix` joins three draws there, and leaves Linux's numbers as they are. The two platforms "
      "still "
      "draw different numbers; `std::mt19937` draws the same.";
  rule.advice = "Draw from a std::mt19937.";
  rule.example.file = "a.c";
  rule.example.before = R"(
#include <stdlib.h>
int pick(void) { return rand() % 200000; }
)";
  rule.example.after = R"(
#include <stdlib.h>

// rand() gives 31 bits on Linux, and 15 on Windows.
#ifdef _WIN32
#define RAND_31() ((rand() << 16) ^ (rand() << 1) ^ (rand() & 1))
#else
#define RAND_31() rand()
#endif
int pick(void) { return RAND_31() % 200000; }
)";
  rule.edits_change_linux = true;
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
