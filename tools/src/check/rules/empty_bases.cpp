#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr const char* kMacro = R"(
// Without it, MSVC gives room to every empty base but the last.
#ifdef _MSC_VER
#define EMPTY_BASES __declspec(empty_bases)
#else
#define EMPTY_BASES
#endif
)";

bool has_data(const Node& record) {
  const std::vector<Node> members = record.children();
  return std::any_of(members.begin(), members.end(), [](const Node& member) {
    if (member.kind() != CXCursor_CXXBaseSpecifier) return member.kind() == CXCursor_FieldDecl;
    return libclang().Type_getSizeOf(member.type()) > 1 || has_data(member.type_declaration());
  });
}

void check(Context& context, const Visit& visit) {
  const Node& record = visit.node;
  if ((record.kind() != CXCursor_StructDecl && record.kind() != CXCursor_ClassDecl) ||
      !record.place())
    return;
  int empty_bases = 0;
  for (const Node& base : record.children()) {
    if (base.kind() != CXCursor_CXXBaseSpecifier || libclang().Type_getSizeOf(base.type()) != 1)
      continue;
    empty_bases += has_data(base.type_declaration()) ? 0 : 1;
  }
  if (empty_bases < 2 || !has_data(record)) return;
  const Place place = record.place();
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const Token& before = tokens[tokens.index_at(place.offset) - 1];
  // A macro or an attribute there may be the cure.
  if (!before.in("struct class")) return;
  Finding& finding = context.report(
      place, text("MSVC makes `{}` larger than GCC does, since it has {} empty bases",
                  record.name(), empty_bases));
  finding.edits = {inserting(place.offset, "EMPTY_BASES ")};
  finding.headers = {kMacro};
}

Rule describe() {
  Rule rule;
  rule.name = "empty-bases";
  rule.severity = Severity::warning;
  rule.summary = "A class with several empty bases";
  rule.why =
      "MSVC gives each but one a byte of its own, so the members move, and NVIDIA does not allow "
      "such "
      "an object to be copied to the device. `--fix` adds `__declspec(empty_bases)` through a "
      "macro.";
  rule.advice = "Mark it __declspec(empty_bases) for MSVC.";
  rule.example.file = "a.cpp";
  rule.example.before = R"(
struct Readable {};
struct Writable {};
struct Handle : Readable, Writable { float* data; };
)";
  rule.example.after = R"(
// Without it, MSVC gives room to every empty base but the last.
#ifdef _MSC_VER
#define EMPTY_BASES __declspec(empty_bases)
#else
#define EMPTY_BASES
#endif

struct Readable {};
struct Writable {};
struct EMPTY_BASES Handle : Readable, Writable { float* data; };
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
