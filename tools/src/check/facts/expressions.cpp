#include "check/facts/expressions.hpp"

#include <algorithm>

#include "text.hpp"

namespace cuport::detail {
namespace {

// A value is followed no further, so that a long chain of operators takes linear time.
constexpr int kMostOperators = 16;

Origin origin_if_long(const Node& target) {
  const CXType type =
      target.is_function() ? libclang().getCursorResultType(target.cursor()) : target.type();
  return is_long(innermost(type)) ? Origins().of(target) : Origin();
}

/// A constructor's initializers are each a member's name and then its value.
Origin origin_of_member(const Node& constructor, const Node& value) {
  const std::vector<Node> parts = constructor.children();
  for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
    if (parts[i].kind() == CXCursor_MemberRef && parts[i + 1] == value)
      return origin_if_long(parts[i].referenced());
  }
  return {};
}

Origin origin_of_parameter(const Call& call, const Node& argument) {
  if (call.candidates.size() != 1) return {};
  const std::vector<Node> parameters = call.candidates[0].parameters();
  if (parameters.size() != call.arguments.size()) return {};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!(call.arguments[i].as_written() == argument.as_written())) continue;
    // A container's element has the type that the container was declared with.
    const bool is_element =
        call.candidates[0].is_instantiated() && is_long(innermost(parameters[i].type())) &&
        call.callee.kind() == CXCursor_MemberRefExpr && !call.callee.operands().empty();
    Origin origin = origin_if_long(parameters[i]);
    if (is_element) origin.add(Origins().of(call.callee.operands()[0]));
    return origin;
  }
  return {};
}

}  // namespace

Node without_casts(const Node& expression) {
  Node node = expression.as_written();
  while (node.is_cast() && !node.operands().empty()) node = node.operands().back().as_written();
  return node;
}

Node user_of(const Visit& visit) {
  const auto user = std::find_if(visit.ancestors.rbegin(), visit.ancestors.rend(), [](auto& node) {
    return node.kind() != CXCursor_UnexposedExpr && node.kind() != CXCursor_ParenExpr;
  });
  return user != visit.ancestors.rend() ? *user : visit.node.root();
}

bool is_operation(const Node& node) {
  return node.kind() == CXCursor_BinaryOperator || node.kind() == CXCursor_CompoundAssignOperator;
}

bool names_a_variable(const Node& expression) {
  return (expression.kind() == CXCursor_DeclRefExpr ||
          expression.kind() == CXCursor_MemberRefExpr) &&
         expression.referenced().is_variable();
}

std::string characters_of(const Node& literal) {
  const std::string quoted = literal.name();
  const std::size_t open = quoted.find('"');
  return open == std::string::npos ? "" : quoted.substr(open + 1, quoted.size() - open - 2);
}

std::string typedef_among(const Node& node, std::string_view names) {
  CXType last = node.type();
  for (const CXCursor& cursor : typedefs_of(node.type())) {
    const Node alias = node.with(cursor);
    if (is_one_of(alias.name(), names) && !alias.is_in_project()) return alias.name();
    last = libclang().getTypedefDeclUnderlyingType(cursor);
  }
  // libclang shows what a using-declaration names, such as std::clock_t, only as text.
  if (last.kind == CXType_Elaborated) last = libclang().Type_getNamedType(last);
  if (last.kind != CXType_Unexposed && last.kind != CXType_Auto) return "";
  const std::vector<std::string> words = split(spelling_of(last), ": ");
  return !words.empty() && is_one_of(words.back(), names) ? words.back() : "";
}

bool calls_c_library(const Call& call, std::string_view names) {
  return call.candidates.size() == 1 && is_one_of(call.name, names) &&
         call.candidates[0].has_c_linkage() && !call.candidates[0].is_in_project();
}

bool is_in_std(const Node& declaration) {
  const Node root = declaration.root();
  for (Node scope = declaration; scope.kind() != CXCursor_InvalidFile && !(scope == root);
       scope = scope.parent()) {
    if (scope.kind() == CXCursor_Namespace && scope.name() == "std") return true;
  }
  return false;
}

Origin destination_of(const Visit& visit) {
  Node value = visit.node;
  int operators = 0;
  for (auto above = visit.ancestors.rbegin();
       above != visit.ancestors.rend() && operators < kMostOperators; value = *above++) {
    const CXCursorKind kind = above->kind();
    const CXBinaryOperatorKind operation = above->binary_operator();
    if (kind == CXCursor_ReturnStmt) {
      const auto function = std::find_if(above, visit.ancestors.rend(), [](const Node& node) {
        return node.is_function() || node.kind() == CXCursor_LambdaExpr;
      });
      return function != visit.ancestors.rend() && function->is_function() ? Origins().of(*function)
                                                                           : Origin();
    }
    if (kind == CXCursor_Constructor) return origin_of_member(*above, value);
    if (kind == CXCursor_CallExpr) {
      const std::optional<Call> call = as_call(*above);
      return call ? origin_of_parameter(*call, value) : Origin();
    }
    constexpr long long kWideSize = 8;
    if (!is_integer(above->type()) || libclang().Type_getSizeOf(above->type()) != kWideSize) break;
    // A `long long` has 64 bits under any name.
    if (!is_long(above->type())) return {{}, true};
    if (above->is_variable() || above->is_cast()) return Origins().of(*above);
    if (operation == CXBinaryOperator_Assign || kind == CXCursor_CompoundAssignOperator)
      return Origins().of(above->operands().front());
    if (operation == CXBinaryOperator_Rem || operation == CXBinaryOperator_And) break;
    if (kind != CXCursor_UnexposedExpr && kind != CXCursor_ParenExpr) ++operators;
  }
  return {};
}

}  // namespace cuport::detail
