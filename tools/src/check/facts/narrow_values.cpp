#include "check/facts/narrow_values.hpp"

#include <algorithm>
#include <cmath>

#include "check/facts/expressions.hpp"

namespace cuport::detail {
namespace {

// Deeper operands are not read, so that a long chain of operators takes linear time.
constexpr int kDeepestOperand = 12;
// What is assumed of an `int` that is no constant, and of the seconds between two times.
constexpr double kOrdinaryNumber = 1000;
// Windows counts this many in 17 minutes.
constexpr double kOrdinaryTicks = 1e6;
constexpr std::string_view kEnginesOf32Bits =
    "mt19937 minstd_rand minstd_rand0 knuth_b default_random_engine";

struct Member {
  std::string_view record;
  std::string_view name;
  double magnitude;
};
constexpr Member kMembers[] = {
    {"timespec", "tv_nsec", 1e9}, {"timeval", "tv_usec", 1e6}, {"timeval", "tv_sec", 1.7e9}};

std::optional<NarrowValue> estimate(const Node& expression, int depth);

std::optional<NarrowValue> estimate_operand(const Node& node) {
  if (node.kind() == CXCursor_MemberRefExpr && !node.referenced().is_in_project()) {
    for (const Member& member : kMembers) {
      if (node.name() == member.name && node.referenced().parent().name() == member.record)
        return NarrowValue{node.name(), member.magnitude, member.record == "timeval"};
    }
  }
  if (!typedef_among(node, "clock_t").empty()) return NarrowValue{"clock_t", kOrdinaryTicks};
  if (const std::string type = typedef_among(node, kFastTypes); !type.empty()) {
    const Node first_value = names_a_variable(node) ? node.referenced().initializer() : node;
    return NarrowValue{type, std::max(1.0, std::abs(first_value.constant().value_or(1)))};
  }
  const std::optional<Call> call = as_call(node);
  if (!call || call->name != "operator()" || call->arguments.size() != 1) return {};
  const Node object = call->arguments[0].as_written();
  const std::string engine = typedef_among(object, kEnginesOf32Bits);
  if (engine.empty()) return {};
  return NarrowValue{engine + "::result_type", 1};
}

std::optional<NarrowValue> estimate_operation(const Node& node, int depth) {
  const std::vector<Node> operands = node.operands();
  const std::optional<NarrowValue> left =
      operands.size() == 2 ? estimate(operands[0], depth + 1) : std::nullopt;
  const std::optional<NarrowValue> right = left ? estimate(operands[1], depth + 1) : std::nullopt;
  if (!left || !right) return {};
  NarrowValue result = left->source.empty() ? *right : *left;
  result.is_of_timeval = (left->is_of_timeval || left->source.empty()) &&
                         (right->is_of_timeval || right->source.empty());
  const double a = left->magnitude;
  const double b = right->magnitude;
  const CXBinaryOperatorKind operation = node.binary_operator();
  if (operation == CXBinaryOperator_Mul || operation == CXBinaryOperator_MulAssign) {
    result.magnitude = a * b;
  } else if (operation == CXBinaryOperator_Shl || operation == CXBinaryOperator_ShlAssign) {
    result.magnitude = a * std::exp2(operands[1].constant().value_or(0));
  } else if (operation == CXBinaryOperator_Shr) {
    result.magnitude = a / std::exp2(b);
  } else if (operation == CXBinaryOperator_Div) {
    result.magnitude = a / std::max(b, 1.0);
  } else if (operation == CXBinaryOperator_Rem || operation == CXBinaryOperator_And) {
    result.magnitude = std::min(a, b);
  } else if (operation == CXBinaryOperator_Sub && right->source == "tv_sec") {
    result.magnitude = kOrdinaryNumber;
  } else {
    result.magnitude = std::max(a, b);
  }
  return result;
}

std::optional<NarrowValue> estimate(const Node& expression, int depth) {
  const Node node = expression.as_written();
  if (depth > kDeepestOperand) return {};
  if (!is_long(node.type())) {
    const bool is_int = (is_integer(node.type()) || canonical_kind(node.type()) == CXType_Enum) &&
                        libclang().Type_getSizeOf(node.type()) <= 4;
    if (!is_int) return {};
    return NarrowValue{"", std::abs(node.constant().value_or(kOrdinaryNumber))};
  }
  if (node.kind() == CXCursor_DeclRefExpr && node.referenced().kind() == CXCursor_VarDecl &&
      node.referenced().is_deduced())
    return estimate(node.referenced().initializer(), depth + 1);
  return is_operation(node) ? estimate_operation(node, depth) : estimate_operand(node);
}

}  // namespace

std::optional<NarrowValue> as_narrow_value(const Node& expression) {
  return estimate(expression, 0);
}

bool exceeds_32_bits(double magnitude, CXType type) {
  constexpr double kSignedLimit = 2147483648.0;
  return magnitude >= (canonical_kind(type) == CXType_ULong ? 2 * kSignedLimit : kSignedLimit);
}

}  // namespace cuport::detail
