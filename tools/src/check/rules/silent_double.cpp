#include <optional>

#include "check/facts/math_calls.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// The double literal, perhaps from a macro, that alone makes this expression a double.
std::optional<Node> double_literal(const Node& expression) {
  const Node node = expression.as_written();
  if (node.kind() == CXCursor_FloatingLiteral) {
    return canonical_kind(node.type()) == CXType_Double ? std::optional(node) : std::nullopt;
  }
  std::optional<Node> literal;
  for (const Node& operand : arithmetic_operands(node)) {
    if (number_of(operand) == Number::integer) continue;
    literal = double_literal(operand);
    if (!literal) break;
  }
  return literal;
}

void report_fault(Context& context, Place place, std::string message, bool is_generic) {
  Finding& finding = context.report(place, std::move(message));
  finding.is_guess_about_template = is_generic;
  finding.is_optional = true;
}

void check_arithmetic(Context& context, const std::vector<Node>& operands) {
  for (std::size_t side = 0; side < 2 && operands.size() == 2; ++side) {
    const std::optional<Node> literal = double_literal(operands[side]);
    if (!literal) continue;
    const Number other = number_of(operands[1 - side]);
    const Place place = literal->place() ? literal->place() : operands[1 - side].begin();
    if (!may_be_float(other) || !place) continue;
    report_fault(context, place,
                 text("a double literal makes this arithmetic run in double{}",
                      other == Number::generic ? " even when T is float" : ", not float"),
                 other == Number::generic);
  }
}

void check(Context& context, const Visit& visit) {
  if (!visit.on_device) return;
  check_arithmetic(context, arithmetic_operands(visit.node));
  const std::optional<MathCall> call = as_math_call(visit);
  if (!call || call->has_int_exponent || call->compares() || !call->has_float()) return;
  if (!call->has(Number::real) && !call->has(Number::integer)) return;
  report_fault(context, call->place,
               text("{} runs in double{}", call->describe(), call->condition()),
               call->has(Number::generic));
}

Rule describe() {
  Rule rule;
  rule.name = "silent-double";
  rule.severity = Severity::warning;
  rule.summary = "Float math in device code that runs in double";
  rule.why =
      "A double literal or an integer argument promotes float math to double, which most GPUs "
      "run far more slowly. It is the same on both platforms, but these are the calls that a "
      "port is tempted to change, and narrowing them changes results. It is reported only with "
      "`--enable silent-double`.";
  rule.advice =
      "If float is meant, write 0.5f or T(0.5), or name the type: cuport::pow<float>(x, y).";
  rule.example.file = "a.cu";
  rule.example.before = R"(
__global__ void k(float* x) { *x = *x * 0.5; }
)";
  rule.example.after = R"(
__global__ void k(float* x) { *x = *x * 0.5f; }
)";
  rule.on_node = check;
  rule.on_instance = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
