#include <algorithm>
#include <optional>
#include <set>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_template(const Node& node) {
  if (node.kind() != CXCursor_LambdaExpr) {
    return node.kind() == CXCursor_FunctionTemplate || node.kind() == CXCursor_ClassTemplate ||
           node.kind() == CXCursor_ClassTemplatePartialSpecialization;
  }
  const std::vector<Node> parameters = node.parameters();
  return std::any_of(parameters.begin(), parameters.end(), [](const Node& parameter) {
    return contains(spelling_of(parameter.type()), "auto");
  });
}

/// Counts the functions named `name` in every part of the namespace `scope` below `parent`.
void find_overloads(const Node& parent, const std::string& scope, const std::string& name,
                    std::set<std::string>& found) {
  const bool is_the_scope = parent.identifier() == scope;
  for (const Node& child : parent.children()) {
    if (child.kind() == CXCursor_Namespace) {
      if (starts_with(scope, child.identifier())) find_overloads(child, scope, name, found);
    } else if (is_the_scope && child.is_function() && child.name() == name) {
      found.insert(child.identifier());
    }
  }
}

bool is_left_unresolved(const Call& call) {
  const Place place = call.callee.place();
  if (call.callee.kind() != CXCursor_DeclRefExpr || call.candidates.size() != 1 || !place)
    return false;
  const Tokens& tokens = place.file->tokens_at(place.offset);
  if (tokens[tokens.index_at(place.offset) - 1] != "::") return false;
  const Node& function = call.candidates[0];
  if (function.is_instantiated()) return true;
  const Node scope = function.parent();
  std::set<std::string> overloads;
  find_overloads(scope.kind() == CXCursor_Namespace ? scope.root() : scope, scope.identifier(),
                 call.name, overloads);
  return overloads.size() > 1;
}

/// Follows the object through members and `auto` variables to the call that made it.
std::optional<Call> maker_of(Node object) {
  constexpr int kLongestChain = 64;
  for (int step = 0; step < kLongestChain; ++step) {
    object = object.as_written();
    std::optional<Call> call = as_call(object);
    const std::vector<Node> operands = object.operands();
    if (object.kind() == CXCursor_DeclRefExpr) {
      const Node variable = object.referenced();
      if (variable.kind() != CXCursor_VarDecl || !variable.is_deduced()) break;
      object = variable.initializer();
    } else if (call && object.referenced().kind() == CXCursor_FunctionDecl) {
      return call;
    } else if (!operands.empty() && !object.is_cast()) {
      object = operands[0];
    } else {
      break;
    }
  }
  return {};
}

void check(Context& context, const Visit& visit) {
  if (visit.node.kind() != CXCursor_MemberRefExpr) return;
  // With a dependent argument, as in `x.get<T>()`, the member is still a set of overloads.
  const Node member = visit.node.referenced();
  const bool is_unresolved = member.kind() == CXCursor_OverloadedDeclRef;
  const Place place = is_unresolved ? member.place() : visit.node.place();
  if (!place || (!is_unresolved && !member.is_function())) return;
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int name = tokens.index_at(place.offset);
  if (tokens[name + 1] != "<" || !tokens[name - 1].in(". ->") ||
      !context.facts.languages(*place.file).cuda ||
      std::none_of(visit.ancestors.begin(), visit.ancestors.end(), is_template))
    return;
  const std::optional<Call> maker = maker_of(visit.node);
  if (!maker || !is_left_unresolved(*maker)) return;
  Finding& finding = context.report(place, text("under C++20, nvcc on Windows takes the result of "
                                                "`{}` for dependent, so `{}` needs `template`",
                                                maker->name, tokens[name].text));
  if (!context.facts.builds_as_cpp20()) finding.severity = Severity::warning;
  finding.edits = {{place.offset, place.offset, "template "}};
}

Rule describe() {
  Rule rule;
  rule.name = "missing-template-keyword";
  rule.summary = "A member template call that Windows's nvcc needs `template` for";
  rule.why =
      "Under C++20, nvcc on Windows leaves a qualified call of an overloaded function or a "
      "template unresolved until the template around it is instantiated. The result, and any "
      "`auto` variable made from it, is then dependent, so `x.get<int>()` is \"type name is not "
      "allowed\". PyTorch builds extensions as C++20 from 2.16 on. `--fix` writes `template`, "
      "which every compiler accepts. This is an error if the build asks for C++20, and else a "
      "warning.";
  rule.advice = "Write `template` before the name of the member.";
  rule.symptoms = {{"", R"(type name is not allowed\n.*(?:\.|->)\w+ ?<)",
                    "k.cu(5): error: type name is not allowed\n  return buffer.data<int>();"}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
struct Buffer { template <class U> U* data() const; };
namespace pool { Buffer take(int); Buffer take(int, int); }
template <class T> int* f(T) {
  auto buffer = pool::take(4);
  return buffer.data<int>();
}
)";
  rule.example.after = R"(
struct Buffer { template <class U> U* data() const; };
namespace pool { Buffer take(int); Buffer take(int, int); }
template <class T> int* f(T) {
  auto buffer = pool::take(4);
  return buffer.template data<int>();
}
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
