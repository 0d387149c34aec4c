#include <algorithm>
#include <set>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool has_variable_length(CXType type) {
  for (; type.kind != CXType_Invalid; type = libclang().getArrayElementType(type)) {
    if (type.kind == CXType_VariableArray) return true;
  }
  return false;
}

/// std::vector<bool> has no data(), and a class might notice being made another way.
bool suits_a_vector(CXType element) {
  const CXTypeKind kind = canonical_kind(element);
  return (is_integer(element) && kind != CXType_Bool) || kind == CXType_Float ||
         kind == CXType_Double || kind == CXType_Pointer;
}

/// The places where `array` turns into a pointer to its first element.
void find_decays(const Node& node, const Place& array, std::set<Place>& decays) {
  for (const Node& child : node.children()) {
    if (child.kind() == CXCursor_DeclRefExpr && node.kind() == CXCursor_UnexposedExpr &&
        canonical_kind(node.type()) == CXType_Pointer && child.referenced().place() == array) {
      decays.insert(child.place());
    }
    find_decays(child, array, decays);
  }
}

/// Rewrites `T name[size];`, if each use of it is that of a pointer.
std::vector<Edit> as_vector(const Visit& visit) {
  const Place place = visit.node.place();
  const SourceFile& file = *place.file;
  const Tokens& code = file.code;
  const int name = code.index_at(place.offset);
  const int first = code.statement_start(name);
  const int close = code.close_of(name + 1);
  if (visit.on_device || file.directive_at(place.offset) != nullptr ||
      !suits_a_vector(libclang().getArrayElementType(visit.node.type())) || code[name + 1] != "[" ||
      code[close + 1] != ";" || code[code[name].parent] != "{" ||
      code.has(", ( : const volatile static register", {first, name}) || code[name + 3] == "(") {
    return {};
  }
  const TokenRange scope = {close, code.close_of(code[name].parent)};

  std::vector<Edit> edits = {{code[first].begin, code[first].begin, "std::vector<"},
                             {code[name - 1].end(), code[name].begin, "> "},
                             {code[name + 1].begin, code[name + 1].end(), "("},
                             {code[close].begin, code[close].end(), ")"}};
  std::set<Place> decays;
  find_decays(visit.ancestors[visit.ancestors.size() - 2], place, decays);
  for (int i = scope.begin; i < scope.end; ++i) {
    if (code[i] != code[name].text || code[i - 1].in(". -> ::")) continue;
    if (decays.count({&file, code[i].begin}) == 0) return {};
    // `&a[n]` is the end of an array, and out of a vector's range.
    if (code[i + 1] != "[" || code[i - 1] == "&")
      edits.push_back({code[i].end(), code[i].end(), ".data()"});
  }
  return edits;
}

/// In C a `const int` is no constant, and an enumerator is. Rewrites each `const int n = 64;` that
/// `size` names, and returns whether that makes it a constant.
bool as_enumerators(const Node& size, const SourceFile& file, std::vector<Edit>& edits) {
  if (!size.constant()) return false;
  const Node target = size.referenced();
  if (size.kind() != CXCursor_DeclRefExpr || target.kind() != CXCursor_VarDecl) {
    const std::vector<Node> operands = size.operands();
    return std::all_of(operands.begin(), operands.end(),
                       [&](const Node& operand) { return as_enumerators(operand, file, edits); });
  }
  if (target.place().file != &file) return false;
  const Tokens& code = file.code;
  const int name = code.index_at(target.place().offset);
  const int first = code.statement_start(name);
  const bool is_private = code[first] == "static" || code[code[name].parent] == "{";
  if (!is_private || code.spell({first + (code[first] == "static"), name}) != "const int" ||
      code[name + 1] != "=" || code[name + 2].kind != Token::Kind::number || code[name + 3] != ";")
    return false;
  edits.push_back(replacing(code, {first, name}, "enum {"));
  edits.push_back(inserting(code[name + 2].end(), " }"));
  return true;
}

/// Whether the size is a constant but for a name that clang did not find: it then takes the array
/// for one of variable length. `seen` holds the constants that were already followed.
bool rests_on_an_error(const Node& node, std::set<Place>& seen) {
  const Node target = node.referenced();
  if (node.kind() == CXCursor_DeclRefExpr && target.kind() == CXCursor_VarDecl) {
    if (libclang().isConstQualifiedType(target.type()) == 0 || !seen.insert(target.place()).second)
      return false;
    // clang drops an initializer that it cannot read.
    const bool lost_its_value = target.parent().is_function() && target.operands().empty();
    return lost_its_value || libclang().isInvalidDeclaration(target.cursor()) != 0 ||
           rests_on_an_error(target, seen);
  }
  const std::vector<Node> operands = node.operands();
  // What clang keeps of an expression with an unknown name has no type and no parts.
  if (node.kind() == CXCursor_UnexposedExpr && operands.empty())
    return canonical_kind(node.type()) == CXType_Dependent;
  return std::any_of(operands.begin(), operands.end(),
                     [&seen](const Node& operand) { return rests_on_an_error(operand, seen); });
}

void check(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  if (node.kind() != CXCursor_VarDecl && node.kind() != CXCursor_ParmDecl) return;
  if (!has_variable_length(node.type()) || !node.place() || node.has_child(CXCursor_CUDASharedAttr))
    return;
  const bool is_for_c = context.facts.languages(*node.place().file).c;
  if (std::set<Place> seen; rests_on_an_error(node, seen)) return;
  Finding& finding = context.report(
      node.place(),
      text("the size of `{}` is not a constant, which MSVC rejects (C2131)", node.name()));
  if (is_for_c) finding.advice = "Allocate it with malloc, or give it a constant size.";
  if (node.kind() != CXCursor_VarDecl || visit.ancestors.size() < 2) return;
  if (is_for_c) {
    for (const Node& size : node.operands()) {
      if (as_enumerators(size, *node.place().file, finding.edits)) continue;
      finding.edits.clear();
      break;
    }
    return;
  }
  finding.suggestion = as_vector(visit);
  finding.headers = {"vector"};
}

Rule describe() {
  Rule rule;
  rule.name = "variable-length-array";
  rule.summary = "An array whose size is not a constant";
  rule.why =
      "MSVC has no variable-length arrays (C2131). In C++ on the host a `std::vector` is "
      "suggested; unlike the array, it is zeroed and lives on the heap. In C, `--fix` makes a "
      "size that is a `const int` of the same file an enumerator.";
  rule.advice = "Use std::vector, or a constant size.";
  rule.symptoms = {
      {"C2131 C2057", "", "a.cpp(3): error C2131: expression did not evaluate to a constant"},
      {"", R"(expression must have a constant value\n.*\w ?\[)",
       "k.cu(3): error: expression must have a constant value\n  float row[n];"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
void fill(float*);
void f(int n) {
  float row[n];
  fill(row);
}
)";
  rule.example.after = R"(
#include <vector>

void fill(float*);
void f(int n) {
  std::vector<float> row(n);
  fill(row.data());
}
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
