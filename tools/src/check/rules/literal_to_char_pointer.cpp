#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool points_to_mutable_text(CXType type) {
  const Libclang& api = libclang();
  return canonical_kind(type) == CXType_Pointer && is_integer(innermost(type)) &&
         api.isConstQualifiedType(api.getPointeeType(api.getCanonicalType(type))) == 0;
}

void check(Context& context, const Visit& visit) {
  const Node& literal = visit.node;
  if (literal.kind() != CXCursor_StringLiteral ||
      !starts_with(spelling_of(literal.type()), "const "))
    return;
  bool loses_const = false;
  auto user = visit.ancestors.rbegin();
  for (; user != visit.ancestors.rend() && user->kind() == CXCursor_UnexposedExpr; ++user)
    loses_const = loses_const || points_to_mutable_text(user->type());
  const Place place = literal.shown_place();
  if (!loses_const || !place || user == visit.ancestors.rend() || user->is_cast() ||
      visit.on_device)
    return;
  const Facts& facts = context.facts;
  if (facts.has_flag("strictStrings-")) return;
  Finding& finding = context.report(
      place, "with /permissive- or C++20, MSVC refuses a string literal as a `char*` (C2440)");
  finding.is_cured_by_dropin = facts.dropin_has_flag("/Zc:strictStrings-");
  if (facts.builds_as_cpp20() || facts.has_flag("permissive-")) finding.severity = Severity::error;
}

Rule describe() {
  Rule rule;
  rule.name = "literal-to-char-pointer";
  rule.severity = Severity::warning;
  rule.summary = "A string literal that is given to a char*";
  rule.why =
      "GCC only warns. `/permissive-`, which C++20 implies, makes it an error. The drop-in passes "
      "`/permissive-`, and so it passes `/Zc:strictStrings-` too.";
  rule.advice = "Make the pointer a const char*, or pass /Zc:strictStrings- last.";
  rule.symptoms = {{"C2440 C2664", R"('const (?:char|wchar_t) \[\d+\]'.*'(?:char|wchar_t) \*')",
                    "a.cpp(2): error C2664: 'void f(char *)': cannot convert argument 1 from "
                    "'const char [8]' to 'char *'",
                    true}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
char* name = "run.log";
)";
  rule.example.after = R"(
const char* name = "run.log";
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
