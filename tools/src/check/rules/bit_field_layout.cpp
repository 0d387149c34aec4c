#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr long long kByte = 8;

/// Sizes and offsets are in bits.
struct Field {
  Node node;
  long long size;
  long long alignment;
  /// Negative if it is no bit-field.
  long long width;
  long long offset_on_linux;
};

long long round_up(long long value, long long step) { return (value + step - 1) / step * step; }

std::vector<Field> fields_of(const Node& record) {
  const Libclang& api = libclang();
  std::vector<Field> fields;
  for (const Node& member : record.children()) {
    if (member.kind() != CXCursor_FieldDecl) continue;
    // A packed struct lowers the alignment of its members.
    const long long alignment =
        std::min(api.Type_getAlignOf(member.type()), api.Type_getAlignOf(record.type()));
    fields.push_back({member, api.Type_getSizeOf(member.type()) * kByte, alignment * kByte,
                      api.getFieldDeclBitWidth(member.cursor()),
                      api.Cursor_getOffsetOfField(member.cursor())});
    const Field& field = fields.back();
    if (field.size <= 0 || field.alignment <= 0 || field.offset_on_linux < 0) return {};
  }
  return fields;
}

/// The first field that MSVC puts elsewhere; else null. It shares a unit only among bit-fields
/// whose types have one size, and leaves the rest of a unit empty.
const Field* first_moved(const std::vector<Field>& fields) {
  long long end = fields.front().offset_on_linux;
  long long unit = 0;
  long long room = 0;
  for (const Field& field : fields) {
    if (field.width <= 0 || field.size != unit || field.width > room) {
      if (field.width == 0) {
        end = unit == 0 ? end : round_up(end, field.alignment);
        unit = 0;
        continue;
      }
      end = round_up(end, field.alignment) + field.size;
      room = field.size;
      unit = field.width > 0 ? field.size : 0;
    }
    if (end - room != field.offset_on_linux) return &field;
    room -= field.width;
  }
  return nullptr;
}

/// A bool turns 2 into 1, and an unsigned bit into 0.
bool gets_only_truths(const Facts& facts, const SourceFile& file, std::string_view name) {
  bool does = !facts.languages(file).c;
  for (const SourceFile* other : facts.project().neighbours(file)) {
    other->for_each(name, [&](const Tokens& tokens, int i) {
      const bool is_written =
          tokens[i + 1].in("= |= ^= += -= ++ -- ( {") || tokens[i - 1].in("++ --");
      does = does &&
             (!is_written || (tokens[i + 2].in("true false 0 1") && tokens[i + 3].in("; , ) }")));
    });
  }
  return does;
}

/// Gives every bit-field a type of the widest one's size, if that brings back Linux's layout.
std::vector<Edit> widened(const Facts& facts, const SourceFile& file, std::vector<Field> fields) {
  const auto size_as_bits = [](const Field& field) { return field.width > 0 ? field.size : 0; };
  const Field widest = *std::max_element(fields.begin(), fields.end(), [&](auto& a, auto& b) {
    return size_as_bits(a) < size_as_bits(b);
  });
  const char* const word = widest.size == 2 * kByte   ? "short"
                           : widest.size == 4 * kByte ? "int"
                                                      : "long long";
  const Tokens& code = file.code;
  std::vector<Edit> edits;
  for (Field& field : fields) {
    if (field.width <= 0 || field.size == widest.size) continue;
    const Place place = field.node.place();
    const int name = code.index_at(place.offset);
    const std::string type = spelling_of(libclang().getCanonicalType(field.node.type()));
    int first = name;
    while (code[first - 1].is_word() || code[first - 1] == "::") --first;
    if (place.file != &file || code[name] != field.node.name() || code[name + 3] != ";" ||
        first == name || code.has("const volatile mutable", {first, name}) ||
        canonical_kind(field.node.type()) == CXType_Enum ||
        (canonical_kind(field.node.type()) == CXType_Bool &&
         !gets_only_truths(facts, file, code[name].text)))
      return {};
    const bool is_unsigned =
        starts_with(type, "unsigned") || canonical_kind(field.node.type()) == CXType_Bool;
    edits.push_back(
        replacing(code, {first, name}, text("{}{}", is_unsigned ? "unsigned " : "", word)));
    field.size = widest.size;
    field.alignment = widest.alignment;
  }
  return first_moved(fields) == nullptr ? edits : std::vector<Edit>();
}

void check(Context& context, const Visit& visit) {
  const Node& record = visit.node;
  if (record.kind() != CXCursor_StructDecl && record.kind() != CXCursor_ClassDecl) return;
  const std::vector<Node> members = record.children();
  const auto is_bit_field = [](const Node& one) {
    return one.kind() == CXCursor_FieldDecl && libclang().getFieldDeclBitWidth(one.cursor()) > 0;
  };
  const auto hides_fields = [](const Node& one) {
    return one.kind() <= CXCursor_ClassDecl && one.kind() >= CXCursor_StructDecl;
  };
  if (std::none_of(members.begin(), members.end(), is_bit_field) ||
      std::any_of(members.begin(), members.end(), hides_fields))
    return;
  const std::vector<Field> fields = fields_of(record);
  const Field* moved = fields.empty() ? nullptr : first_moved(fields);
  if (moved == nullptr || !moved->node.place()) return;
  const Place place = moved->node.place();
  context
      .report(place,
              text("MSVC puts `{}` at another offset than GCC does, because of the bit-fields",
                   moved->node.name()))
      .edits = widened(context.facts, *place.file, fields);
}

Rule describe() {
  Rule rule;
  rule.name = "bit-field-layout";
  rule.severity = Severity::warning;
  rule.summary = "Bit-fields that MSVC lays out differently";
  rule.why =
      "MSVC starts a new unit wherever the size of a bit-field's type changes, and puts no other "
      "member "
      "into a unit's spare bytes. The struct then disagrees with files and messages from Linux. "
      "`--fix` "
      "gives the bit-fields types of one size, if that restores Linux's layout and keeps their "
      "values.";
  rule.advice = "Give adjacent bit-fields types of one size that they fill, or use masks.";
  rule.example.file = "a.cpp";
  rule.example.before = R"(
struct Node {
  unsigned char kind : 2;
  unsigned count : 30;
};
)";
  rule.example.after = R"(
struct Node {
  unsigned int kind : 2;
  unsigned count : 30;
};
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
