#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_template_argument(const Place& place) {
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int index = tokens.index_at(place.offset);
  return (tokens[index - 1].in("< ,") && tokens[index + 1].in("> >>")) ||
         (tokens[index - 1].in("< ,") && tokens[index + 1] == "," &&
          tokens.has("> >>", {index, tokens.close_of(tokens[index].parent)}) &&
          tokens.has("<", {std::max(tokens[index].parent, tokens.statement_start(index)), index}));
}

/// In kernel<<<blocks, threads>>>, which clang's lexer gives as `<<` `<`.
bool is_launch_argument(const Place& place) {
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int index = tokens.index_at(place.offset);
  return tokens.has("<< <<<", {tokens.statement_start(index), index});
}

bool declares(const Node& node, const Node& variable) {
  if (node.kind() == CXCursor_VarDecl && node.place() == variable.place()) return true;
  const std::vector<Node> children = node.children();
  return std::any_of(children.begin(), children.end(),
                     [&](const Node& child) { return declares(child, variable); });
}

void check(Context& context, const Visit& visit) {
  if (visit.node.kind() != CXCursor_DeclRefExpr) return;
  const Node variable = visit.node.referenced();
  if (variable.kind() != CXCursor_VarDecl || !variable.place()) return;
  if (context.facts.has_flag("Zc:lambda") || context.facts.has_flag("permissive-")) return;
  std::vector<Node> lambdas;
  for (const Node& ancestor : visit.ancestors) {
    if (ancestor.kind() == CXCursor_LambdaExpr) lambdas.push_back(ancestor);
  }
  const Place use = visit.node.place();
  if (lambdas.size() < 2 || !use || is_launch_argument(use) || !is_template_argument(use) ||
      libclang().Cursor_hasVarDeclGlobalStorage(variable.cursor()) != 0 ||
      libclang().isConstQualifiedType(variable.type()) == 0 || declares(lambdas.back(), variable)) {
    return;
  }
  context
      .report(variable.place(),
              text("MSVC's old lambda parser does not take `{}` for a constant in a nested lambda",
                   variable.name()))
      .is_cured_by_dropin =
      context.facts.dropin_has_flag("/Zc:lambda") || context.facts.dropin_has_flag("/permissive-");
}

Rule describe() {
  Rule rule;
  rule.name = "constexpr-in-lambda";
  rule.summary = "A constexpr local used as a constant in a nested lambda";
  rule.why =
      "MSVC's old lambda parser captures the variable, which then is no constant (C2975). The "
      "drop-in's flags choose the new parser.";
  rule.advice = "Pass /Zc:lambda, or make it static constexpr.";
  rule.symptoms = {
      {"C2975 C3493", "", "k.cu(9): error C2975: 'N': invalid template argument for 'get'", true}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
template <int N> int get();
int f() {
  constexpr int kSize = 4;
  return [&] { return [&] { return get<kSize>(); }(); }();
}
)";
  rule.example.after = R"(
template <int N> int get();
int f() {
  static constexpr int kSize = 4;
  return [&] { return [&] { return get<kSize>(); }(); }();
}
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
