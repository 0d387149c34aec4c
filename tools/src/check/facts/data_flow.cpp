#include "check/facts/data_flow.hpp"

#include <algorithm>

#include "check/facts/expressions.hpp"

namespace cuport::detail {
namespace {

bool is_expression(const Node& node) { return libclang().isExpression(node.kind()) != 0; }

bool has_a_body(const Node& node) {
  return node.is_function() || node.kind() == CXCursor_LambdaExpr;
}

Node first_declaration(const Node& declaration) {
  return declaration.with(libclang().getCanonicalCursor(declaration.cursor()));
}

}  // namespace

void DataFlow::visit(const Visit& visit) {
  const Node& node = visit.node;
  if (visit.on_device) return;
  if (visit.call) {
    visit_call(*visit.call);
  } else if (has_a_body(node)) {
    visit_function(node);
  } else if (node.kind() == CXCursor_VarDecl) {
    give(node, node.initializer());
  } else if (node.kind() == CXCursor_FieldDecl) {
    for (const Node& value : node.operands()) give(node, value);
  } else if (node.kind() == CXCursor_ReturnStmt) {
    const auto function =
        std::find_if(visit.ancestors.rbegin(), visit.ancestors.rend(), has_a_body);
    if (function == visit.ancestors.rend()) return;
    for (const Node& value : node.operands()) give(*function, value);
  } else if (is_operation(node)) {
    const std::vector<Node> operands = node.operands();
    if (operands.size() != 2) return;
    operations_.push_back(node);
    if (node.binary_operator() == CXBinaryOperator_Assign ||
        node.kind() == CXCursor_CompoundAssignOperator)
      give(operands[0].as_written().referenced(), operands[1]);
  }
}

const std::vector<Node>& DataFlow::values_of(const Node& declaration) const {
  static const std::vector<Node> kNone;
  const auto known = values_.find(first_declaration(declaration));
  return known != values_.end() ? known->second : kNone;
}

void DataFlow::give(const Node& declaration, const Node& value) {
  if (is_expression(value) && (declaration.is_variable() || declaration.is_function()))
    values_[first_declaration(declaration)].push_back(value);
}

void DataFlow::visit_call(const Call& call) {
  calls_.push_back(call);
  if (call.candidates.size() != 1) return;
  const Node& function = call.candidates[0];
  if (call.name == "operator=" && call.arguments.size() == 2)
    give(call.arguments[0].as_written().referenced(), call.arguments[1]);
  if (!function.is_in_project()) return;
  const std::vector<Node> parameters =
      function.with(libclang().getCursorDefinition(function.cursor())).parameters();
  // A member operator's first argument is its object.
  const std::size_t first =
      function.kind() == CXCursor_CXXMethod && call.arguments.size() == parameters.size() + 1 ? 1
                                                                                              : 0;
  for (std::size_t i = 0; i < parameters.size() && first + i < call.arguments.size(); ++i)
    give(parameters[i], call.arguments[first + i]);
}

void DataFlow::visit_function(const Node& function) {
  const std::vector<Node> parts = function.children();
  if (parts.empty() || parts.back().kind() != CXCursor_CompoundStmt) return;
  functions_.push_back(function);
  // A constructor's initializers are each a member's name and then its value.
  for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
    if (parts[i].kind() == CXCursor_MemberRef) give(parts[i].referenced(), parts[i + 1]);
  }
}

}  // namespace cuport::detail
