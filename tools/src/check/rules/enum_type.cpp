#include <algorithm>
#include <climits>
#include <cmath>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the enum leaves its underlying type to the compiler.
bool is_plain(const Node& declaration) {
  const Place begin =
      declaration.with(libclang().getCursorDefinition(declaration.cursor())).begin();
  if (!begin) return false;
  const Tokens& tokens = begin.file->tokens_at(begin.offset);
  return tokens[tokens.find("class struct : { ;",
                            {tokens.index_at(begin.offset), tokens.size()})] == "{";
}

double value_of(const Node& enumerator) {
  const Libclang& api = libclang();
  const CXTypeKind kind = canonical_kind(api.getEnumDeclIntegerType(enumerator.parent().cursor()));
  return kind >= CXType_Bool && kind <= CXType_ULongLong
             ? static_cast<double>(api.getEnumConstantDeclUnsignedValue(enumerator.cursor()))
             : static_cast<double>(api.getEnumConstantDeclValue(enumerator.cursor()));
}

/// /Zc:enumTypes lets an enum of C++ grow as GCC's does.
bool may_grow(const Facts& facts, const SourceFile& file) {
  return facts.has_flag("Zc:enumTypes") && !facts.has_flag("Zc:enumTypes-") &&
         !facts.languages(file).c;
}

void check_enumerator(Context& context, const Node& enumerator) {
  const double value = value_of(enumerator);
  const Place place = enumerator.shown_place();
  if ((value >= INT_MIN && value <= UINT_MAX) || !place || !is_plain(enumerator.parent()) ||
      may_grow(context.facts, *place.file))
    return;
  context.report(place, text("with MSVC this enum is an int, so `{}` keeps only its low 32 bits",
                             enumerator.name()));
}

/// An enumerator, or a union of them, may be unsigned only with GCC.
bool is_unsigned_everywhere(const Node& operand) {
  const Node written = operand.as_written();
  return canonical_kind(written.type()) == CXType_UInt &&
         written.binary_operator() != CXBinaryOperator_Or &&
         written.referenced().kind() != CXCursor_EnumConstantDecl;
}

/// Whether the use of a 32-bit value gives another result if the value is signed.
bool sign_matters(const Visit& visit) {
  // So many steps are enough for any mask, and keep a long chain of `|` linear.
  constexpr int kMostSteps = 32;
  auto above = visit.ancestors.rbegin();
  for (int step = 0; above != visit.ancestors.rend() && step < kMostSteps; ++above, ++step) {
    if (above->kind() == CXCursor_CallExpr)
      return above->name() == "operator<<" || above->name() == "to_string";
    if (above->kind() == CXCursor_BinaryOperator) {
      const CXBinaryOperatorKind operation = above->binary_operator();
      const std::vector<Node> operands = above->operands();
      if (operation == CXBinaryOperator_Shr) return true;
      if (std::any_of(operands.begin(), operands.end(), is_unsigned_everywhere)) return false;
      if (operation != CXBinaryOperator_Or)
        return operation == CXBinaryOperator_Div || operation == CXBinaryOperator_Rem ||
               (operation >= CXBinaryOperator_LT && operation <= CXBinaryOperator_GE);
    } else if (above->kind() == CXCursor_UnexposedExpr) {
      const CXTypeKind kind = canonical_kind(above->type());
      if (kind == CXType_Float || kind == CXType_Double ||
          (is_integer(above->type()) && libclang().Type_getSizeOf(above->type()) > 4))
        return true;
    } else if (above->kind() != CXCursor_ParenExpr &&
               above->kind() != CXCursor_ConditionalOperator) {
      return false;
    }
  }
  return false;
}

void check_use(Context& context, const Visit& visit) {
  Node enumerator = visit.node.referenced();
  if (enumerator.kind() == CXCursor_VarDecl && canonical_kind(enumerator.type()) == CXType_Enum)
    enumerator = enumerator.initializer().as_written().referenced();
  if (enumerator.kind() != CXCursor_EnumConstantDecl) return;
  const double value = value_of(enumerator);
  const Place place = visit.node.shown_place();
  if (value <= INT_MAX || value > UINT_MAX || !place || !is_plain(enumerator.parent()) ||
      may_grow(context.facts, *place.file) || !sign_matters(visit))
    return;
  context
      .report(place, text("with MSVC its enum is an int, so `{}` is {} here", enumerator.name(),
                          static_cast<long long>(value) - UINT_MAX - 1))
      .severity = Severity::warning;
}

void check_bit_field(Context& context, const Node& field) {
  constexpr int kBitsOfInt = 32;
  if (canonical_kind(field.type()) != CXType_Enum) return;
  const int width = libclang().getFieldDeclBitWidth(field.cursor());
  const Node declaration = field.type_declaration();
  // With a negative value, GCC's enum is signed too.
  if (width <= 0 || width >= kBitsOfInt || !field.shown_place() || !is_plain(declaration) ||
      canonical_kind(libclang().getEnumDeclIntegerType(declaration.cursor())) != CXType_UInt)
    return;
  for (const Node& enumerator : declaration.children()) {
    if (enumerator.kind() != CXCursor_EnumConstantDecl) continue;
    const double value = value_of(enumerator);
    if (value < std::exp2(width - 1) || value >= std::exp2(width)) continue;
    context
        .report(field.shown_place(),
                text("with MSVC the bit-field `{}` is signed, so `{}` is read back as {}",
                     field.name(), enumerator.name(), value - std::exp2(width)))
        .severity = Severity::warning;
    return;
  }
}

void check(Context& context, const Visit& visit) {
  const CXCursorKind kind = visit.node.kind();
  if (kind == CXCursor_EnumConstantDecl) check_enumerator(context, visit.node);
  if (kind == CXCursor_DeclRefExpr) check_use(context, visit);
  if (kind == CXCursor_FieldDecl) check_bit_field(context, visit.node);
}

Rule describe() {
  Rule rule;
  rule.name = "enum-type";
  rule.summary = "An enum that needs another type than int";
  rule.why =
      "Where an enum names no underlying type, GCC chooses one that holds its values, and prefers "
      "`unsigned`. MSVC takes `int`. A value of more than 32 bits is cut, which is an error. A "
      "value from 2^31 on is negative, which is a warning where it is widened, ordered, divided, "
      "shifted right or printed. A bit-field's top bit is its sign, which is a warning too. "
      "`/Zc:enumTypes` cures the first two in C++, from MSVC 19.34; the drop-in does not pass it.";
  rule.advice =
      "Name the type, as in `enum E : unsigned` or `: uint64_t`. In C, use unsigned constants and "
      "bit-fields.";
  rule.example.file = "a.cpp";
  rule.example.before = R"(
enum Kind { kConv, kPool, kDense, kNorm };
struct Layer { Kind kind : 2; };
)";
  rule.example.after = R"(
enum Kind : unsigned { kConv, kPool, kDense, kNorm };
struct Layer { Kind kind : 2; };
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
