#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  if (node.kind() != CXCursor_VarDecl && node.kind() != CXCursor_FieldDecl) return;
  if (canonical_kind(node.type()) != CXType_ConstantArray || !node.place() ||
      libclang().isInvalidDeclaration(node.cursor()) != 0 ||
      !contains(spelling_of(libclang().getCanonicalType(node.type())), "[0]"))
    return;
  if (node.kind() == CXCursor_FieldDecl) {
    const std::vector<Node> members = node.parent().children();
    const auto last = std::find_if(members.rbegin(), members.rend(), [](const Node& one) {
      return one.kind() == CXCursor_FieldDecl;
    });
    if (last == members.rend() || *last == node || node.parent().kind() == CXCursor_UnionDecl)
      return;
  }
  context.report(node.place(), text("`{}` has no elements{}, which MSVC rejects ({})", node.name(),
                                    visit.in_instance ? " in an instance of the template" : "",
                                    node.kind() == CXCursor_VarDecl ? "C2466" : "C2229"));
}

Rule describe() {
  Rule rule;
  rule.name = "zero-size-array";
  rule.summary = "An array of no elements";
  rule.why =
      "MSVC takes one only as a struct's last member, and nvcc follows it in device code too.";
  rule.advice = "Give it one element at least, as in `T a[N > 0 ? N : 1]`.";
  rule.symptoms = {{"C2466 C2229 C2233", "",
                    "a.cpp(2): error C2466: cannot allocate an array of constant size 0"},
                   {"", "the size of an array must be greater than zero",
                    "k.cu(2): error: the size of an array must be greater than zero"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
const int kExtra = 0;
float extra[kExtra];
)";
  rule.example.after = R"(
const int kExtra = 0;
float extra[kExtra > 0 ? kExtra : 1];
)";
  rule.on_node = check;
  rule.on_instance = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
