#include <algorithm>

#include "check/facts/expressions.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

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

/// Whether RAND_MAX is in the statement of `node`, or in that of a constant which it names.
bool rests_on_rand_max(const Node& node, int depth = 0) {
  constexpr int kDeepestConstant = 12;
  if (const Place place = node.shown_place()) {
    const Tokens& around = place.file->tokens_at(place.offset);
    const int index = around.index_at(place.offset);
    if (around.has("RAND_MAX", {around.statement_start(index), end_of_statement(around, index)}))
      return true;
  }
  const std::vector<Node> parts =
      node.kind() == CXCursor_DeclRefExpr ? node.referenced().operands() : node.operands();
  return depth < kDeepestConstant &&
         std::any_of(
             parts.begin(), parts.end(),
             [depth](const Node& part) { return rests_on_rand_max(part, depth + 1); });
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
  if (tokens.has("RAND_MAX", {tokens.statement_start(name), end_of_statement(tokens, name)}) ||
      rests_on_rand_max(limit))
    return;
  const Place defined =
      limit.kind() == CXCursor_DeclRefExpr ? limit.referenced().place() : limit.place();
  if (tokens[name] != "rand" || (!defined && limit.constant())) return;
  context.report(place,
                 operands[1].constant()
                     ? "on Windows `rand()` stops at 32,767, and this counts on more"
                     : "on Windows `rand()` stops at 32,767, so it never draws a higher index");
}

Rule describe() {
  Rule rule;
  rule.name = "rand-range";
  rule.severity = Severity::warning;
  rule.summary = "A use of rand() that needs more than 15 bits";
  rule.why =
      "`RAND_MAX` is 32,767 on Windows, so `rand() % count` never picks most of a large data "
      "set. A scale that is made from `RAND_MAX` fits both platforms, and is not reported. "
      "`std::mt19937` draws the same numbers on both.";
  rule.advice = "Draw from a std::mt19937.";
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <stdlib.h>
int pick(void) { return rand() % 200000; }
)";
  rule.example.after = R"(
#include <random>
int pick(std::mt19937& bits) { return bits() % 200000; }
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
