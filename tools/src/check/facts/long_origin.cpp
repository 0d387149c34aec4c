#include "check/facts/long_origin.hpp"

#include <algorithm>
#include <set>

#include "check/source/project.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Collects `long` keywords from tokens, looking into the macros among them.
class Keywords {
 public:
  Keywords(const Node& context, Origin& origin) : project_(context.project()), origin_(origin) {}

  void add_between(const Place& begin, const Place& end) {
    const Tokens* first = begin ? &begin.file->tokens_at(begin.offset) : nullptr;
    const Tokens* last = end ? &end.file->tokens_at(end.offset) : nullptr;
    if (first != nullptr && first == last && begin.offset <= end.offset) {
      for (int i = first->index_at(begin.offset);
           i < first->size() && (*first)[i].begin < end.offset; ++i) {
        add(*begin.file, (*first)[i]);
      }
      return;
    }
    // A macro holds one end, so the type is the words that follow the start or precede the end.
    for (int i = first != nullptr ? first->index_at(begin.offset) : 0;
         first != nullptr && is_of_a_type(*begin.file, (*first)[i]); ++i) {
      add(*begin.file, (*first)[i]);
    }
    for (int i = last != nullptr ? last->index_at(end.offset) - 1 : 0;
         last != nullptr && is_of_a_type(*end.file, (*last)[i]); --i) {
      add(*end.file, (*last)[i]);
    }
  }

 private:
  bool is_of_a_type(const SourceFile& file, const Token& token) const {
    return token.in(kTypeWords) || token.in("* & static extern inline __restrict__ __restrict") ||
           (token.is_word() && !project_.macros(file, token.text).empty());
  }

  void add(const SourceFile& file, const Token& token) {
    if (token == "long") origin_.longs.push_back({&file, token.begin});
    if (!token.is_word()) return;
    for (const Project::Macro& macro : project_.macros(file, token.text)) {
      if (macro.define->takes_arguments || !entered_.insert(macro.define).second) continue;
      for (const Token& part : macro.define->tokens.items) add(*macro.file, part);
    }
  }

  const Project& project_;
  Origin& origin_;
  std::set<const Directive*> entered_;
};

void add_longs_between(const Node& context, const Place& begin, const Place& end, Origin& origin) {
  Keywords(context, origin).add_between(begin, end);
}

void add_type(const Node& context, CXType type, Origin& origin) {
  for (const CXCursor& cursor : typedefs_of(type)) {
    const Node alias = context.with(cursor);
    if (is_one_of(alias.name(), kWideTypes)) {
      origin.is_wide = true;
      origin.is_size = origin.is_size || contains(alias.name(), "size_t");
      return;
    }
    add_longs_between(alias, alias.begin(), alias.end(), origin);
  }
  // libclang shows a template's arguments only as text.
  for (const std::string& word : split(spelling_of(type), "<>,:*& ")) {
    origin.is_wide = origin.is_wide || is_one_of(word, kWideTypes);
  }
}

}  // namespace

void Origin::add(const Origin& other) {
  longs.insert(longs.end(), other.longs.begin(), other.longs.end());
  is_wide = is_wide || other.is_wide;
  is_size = is_size || other.is_size;
  has_outside_long = has_outside_long || other.has_outside_long;
}

bool is_long(CXType type) {
  return canonical_kind(type) == CXType_Long || canonical_kind(type) == CXType_ULong;
}

bool is_indirect(CXType type) {
  return innermost(type).kind != canonical_kind(type) || canonical_kind(type) == CXType_Record;
}

std::size_t Origins::Hash::operator()(const Node& node) const {
  return libclang().hashCursor(node.cursor());
}

Origin Origins::of(const Node& node) {
  if (libclang().isExpression(node.kind()) == 0) return of_declaration(node);
  Origin origin;
  add_expression(node, origin);
  return origin;
}

Origin Origins::written_in(const Node& node) {
  Origin origin;
  add_longs_between(node, node.begin(), node.end(), origin);
  return origin;
}

const Origin& Origins::of_declaration(const Node& declaration) {
  // The entry is made first, so that a variable whose initializer names it ends the search.
  const auto [entry, is_new] = declarations_.try_emplace(declaration);
  Origin& known = entry->second;
  if (!is_new) return known;
  const CXType type = declaration.is_function()
                          ? libclang().getCursorResultType(declaration.cursor())
                          : declaration.type();
  Origin origin;
  add_type(declaration, type, origin);
  // Unlike a visited cursor, a canonical one starts at the type in `long a, b`.
  const Node whole = declaration.kind() == CXCursor_VarDecl
                         ? declaration.with(libclang().getCanonicalCursor(declaration.cursor()))
                         : declaration;
  Place end = whole.place();
  if (end && whole.begin().file == end.file && declaration.is_variable()) {
    // In `long a = 1, b`, the type ends before the first name.
    const Tokens& tokens = end.file->tokens_at(end.offset);
    int after = tokens.index_at(whole.begin().offset);
    const int name = tokens.index_at(end.offset);
    while (after < name && (tokens[after].is_word() || tokens[after].in("* &"))) ++after;
    if (after < name && tokens[after].in(", = [")) end.offset = tokens[after].begin;
  }
  add_longs_between(whole, whole.begin(), end, origin);
  if (declaration.kind() == CXCursor_VarDecl && declaration.is_deduced()) {
    const Node value = whole.initializer();
    if (libclang().isExpression(value.kind()) != 0) add_expression(value, origin);
  }
  if (is_long(innermost(type)) && !origin.is_wide && origin.longs.empty() &&
      !declaration.is_in_project() && !declaration.is_instantiated()) {
    origin.has_outside_long = true;
  }
  std::sort(origin.longs.begin(), origin.longs.end());
  origin.longs.erase(std::unique(origin.longs.begin(), origin.longs.end()), origin.longs.end());
  return known = std::move(origin);
}

void Origins::add_call(const Node& node, const Call& call, Origin& origin) {
  if (call.candidates.size() == 1) origin.add(of_declaration(call.candidates[0]));
  // as<long>()
  if (call.callee.place() && call.callee.place().file == call.callee.end().file)
    add_longs_between(node, call.callee.place(), call.callee.end(), origin);
  if (call.candidates.size() == 1 && !call.candidates[0].is_instantiated()) return;
  const bool passes_type_on = is_long(innermost(node.type())) || is_indirect(node.type()) ||
                              canonical_kind(node.type()) == CXType_Dependent;
  if (!passes_type_on || origin.is_size) return;
  // A container's element has the container's type; std::max's result has its arguments'.
  if (call.callee.kind() == CXCursor_MemberRefExpr) {
    for (const Node& object : call.callee.operands()) add_expression(object, origin);
    return;
  }
  for (const Node& argument : call.arguments) {
    add_expression(argument, origin);
    if (call.name == "operator[]") break;
  }
}

void Origins::add_expression(const Node& expression, Origin& origin) {
  const Node node = expression.as_written();
  if (canonical_kind(node.type()) == CXType_Bool || node.kind() == CXCursor_LambdaExpr) return;
  const std::vector<Node> operands = node.operands();
  const CXBinaryOperatorKind op = node.binary_operator();
  if (const std::optional<Call> call = as_call(node)) {
    add_call(node, *call, origin);
  } else if (node.kind() == CXCursor_DeclRefExpr || node.kind() == CXCursor_MemberRefExpr) {
    if (node.referenced().is_variable()) origin.add(of_declaration(node.referenced()));
  } else if (node.kind() == CXCursor_IntegerLiteral) {
    if (is_long(node.type()) && node.place()) origin.longs.push_back(node.place());
    origin.is_wide = origin.is_wide || (is_long(node.type()) && !node.place());
  } else if (node.is_cast() || node.kind() == CXCursor_CXXNewExpr) {
    add_type(node, node.type(), origin);
    add_longs_between(node, node.begin(), operands.empty() ? node.end() : operands.back().begin(),
                      origin);
  } else if (node.kind() == CXCursor_UnaryExpr) {
    origin.is_wide = origin.is_size = true;
  } else if (!operands.empty() &&
             (node.kind() == CXCursor_ArraySubscriptExpr || op == CXBinaryOperator_Shl ||
              op == CXBinaryOperator_Shr || canonical_kind(node.type()) == CXType_Pointer)) {
    add_expression(operands[node.kind() == CXCursor_ConditionalOperator ? 1 : 0], origin);
  } else {
    const std::size_t first = node.kind() == CXCursor_ConditionalOperator ? 1 : 0;
    for (std::size_t i = first; i < operands.size(); ++i) add_expression(operands[i], origin);
  }
}

}  // namespace cuport::detail
