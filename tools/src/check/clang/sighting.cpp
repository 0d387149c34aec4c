#include "check/clang/sighting.hpp"

#include <algorithm>
#include <map>

#include "check/facts/expressions.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_declared_at(const Place& name) {
  const Tokens& code = name.file->code;
  const int index = code.index_at(name.offset);
  return code[index].begin == name.offset && !code[index].in_body &&
         !code.has("= (", {code.statement_start(index), index});
}

bool initializes_an_aggregate(const Visit& visit) {
  if (visit.node.kind() != CXCursor_InitListExpr) return false;
  const CXTypeKind kind = canonical_kind(visit.node.type());
  if (kind != CXType_ConstantArray) return kind == CXType_Record;
  // The values of an initializer_list are an array too.
  return visit.ancestors.back().kind() != CXCursor_UnexposedExpr;
}

/// Whether a buffer's type, before any cast, shows that it holds no text.
bool holds_numbers(const Node& buffer) {
  const CXTypeKind kind = innermost(without_casts(buffer).type()).kind;
  return kind == CXType_Record || kind == CXType_Enum ||
         (kind >= CXType_Bool && kind <= CXType_LongDouble && kind != CXType_Char_S &&
          kind != CXType_Char_U);
}

/// Where the file is named that this call writes or reads numbers in; else empty.
Place file_of_numbers(const Call& call) {
  const std::vector<Node>& arguments = call.arguments;
  if (arguments.size() == 4 && calls_c_library(call, "fread fwrite") && holds_numbers(arguments[0]))
    return arguments[3].as_written().shown_place();
  const bool is_of_stream = arguments.size() == 2 && is_one_of(call.name, "read write") &&
                            call.candidates.size() == 1 && is_in_std(call.candidates[0]);
  if (is_of_stream && holds_numbers(arguments[0]) && !call.callee.operands().empty())
    return call.callee.operands()[0].as_written().shown_place();
  return {};
}

/// Notes whose member this is, if it has a name that PyTorch has replaced.
void note_object(const Node& use, Sight& sight) {
  // With a dependent argument, as in `x.data<T>()`, the member is still a set of overloads.
  const Node member = use.referenced();
  const bool is_unresolved = member.kind() == CXCursor_OverloadedDeclRef;
  const Place name = is_unresolved ? member.place() : use.place();
  if (!name || !is_one_of(member.name(), "data type") || use.operands().empty()) return;
  const CXType type = innermost(use.operands()[0].as_written().type());
  if (type.kind != CXType_Record) return;
  const Node record = use.with(libclang().getTypeDeclaration(type));
  sight.members.emplace(name, !record.is_in_project() && record.identifier() == "c:@N@at@S@Tensor");
}

}  // namespace

void Sighting::visit(const Visit& visit) {
  const Node& node = visit.node;
  if (visit.call) sight_.mark(file_of_numbers(*visit.call), Sight::kMovesNumbers);
  if (node.kind() == CXCursor_MemberRefExpr) note_object(node, sight_);
  const Place place = node.place();
  if (!place) return;
  if (initializes_an_aggregate(visit)) sight_.mark(place, Sight::kAggregate);
  if (visit.in_instance) return sight_.mark(place, Sight::kInstantiated);
  const bool is_record = node.kind() == CXCursor_StructDecl || node.kind() == CXCursor_ClassDecl;
  if (is_record && node.with(libclang().getCursorDefinition(node.cursor())).is_in_project())
    sight_.mark(place, Sight::kOwn);
  const bool is_declaration = node.is_variable() || node.kind() == CXCursor_TypedefDecl ||
                              node.kind() == CXCursor_TypeAliasDecl;
  if (!is_declaration && node.kind() != CXCursor_DeclRefExpr && node.kind() != CXCursor_TypeRef &&
      node.kind() != CXCursor_MemberRefExpr) {
    // A function's own name is no variable's.
    if (node.is_function() &&
        node.name() == place.file->text.substr(place.offset, node.name().size()))
      sight_.mark(place, Sight::kValid);
    return;
  }
  const Node target = node.referenced();
  // A member of something whose type is unknown has the place of that object.
  if (node.kind() == CXCursor_MemberRefExpr && !target.is_variable() && !target.is_function())
    return;
  const bool is_valid = libclang().isInvalidDeclaration(target.cursor()) == 0;
  if (!is_valid && is_declaration) invalid_names_.insert(node.name());
  const Place declared = target.place();
  // clang declares a builtin where it is first used, so such a function is not the project's.
  const bool is_written =
      declared && (target.is_function() ? is_declared_at(declared)
                                        : target.kind() != CXCursor_OverloadedDeclRef);
  const bool is_own = is_written && declared.file->reach_at(declared.offset).on_windows;
  sight_.mark(place, (is_valid ? Sight::kValid : 0) | (is_own ? Sight::kOwn : 0) |
                         (visit.on_device ? Sight::kOnDevice : 0));
}

void Sighting::finish(const Unit& unit, const std::vector<const SourceFile*>& files,
                      const std::vector<Diagnostic>& errors) {
  std::set<Place> places;
  for (const Diagnostic& error : errors) {
    // clang reads on past a byte of another encoding, as if it were a space, and past a narrowing.
    if (!contains(error.message, "not valid UTF-8") && !contains(error.message, "be narrowed"))
      places.insert(error.place);
  }
  std::map<const SourceFile*, std::vector<Unit::Skipped>> skipped;
  for (const Unit::Skipped& range : unit.skipped()) skipped[range.first.file].push_back(range);
  for (const SourceFile* file : files) mark_file(*file, skipped[file], places);
}

void Sighting::mark_file(const SourceFile& file, const std::vector<Unit::Skipped>& skipped,
                         const std::set<Place>& errors) {
  std::vector<bool> is_skipped(file.text.size() + 1);
  for (const Unit::Skipped& range : skipped) {
    const Directive* first = file.directive_at(range.first.offset);
    if (first == nullptr || first->is_include_guard) continue;
    // The directives at both ends of the range were read.
    const Directive* last = file.directive_at(range.second - 1);
    const Offset end = std::min(last != nullptr ? last->begin : range.second, file.text.size());
    for (Offset offset = first->end; offset < end; ++offset) is_skipped[offset] = true;
  }
  for (const Directive& directive : file.directives) {
    if (!is_skipped[directive.begin])
      sight_.mark({&file, directive.begin}, Sight::kActive | Sight::kFollowed);
  }

  const Tokens& code = file.code;
  for (int begin = 0, end = 0; begin < code.size(); begin = end) {
    while (end + 1 < code.size() && !code[end].in("; { }")) ++end;
    ++end;
    const auto error = errors.lower_bound({&file, code[begin].begin});
    bool is_followed =
        error == errors.end() || error->file != &file || error->offset >= code[end - 1].end();
    for (int i = begin + 1; i < end && !is_followed; ++i) {
      // clang may leave no trace of a declaration that it could not read.
      const bool is_declarator = code[i].is_word() &&
                                 (code[i - 1].is_word() || code[i - 1].in("* & >")) &&
                                 code[i + 1].in("; = ( , { [");
      if (is_declarator && !sight_.has({&file, code[i].begin}, Sight::kValid))
        invalid_names_.emplace(code[i].text);
    }
    for (int i = begin; i < end && !invalid_names_.empty(); ++i) {
      is_followed =
          is_followed && (is_skipped[code[i].begin] || invalid_names_.count(code[i].text) == 0 ||
                          sight_.has({&file, code[i].begin}, Sight::kValid));
    }
    for (int i = begin; i < end; ++i) {
      if (!is_skipped[code[i].begin])
        sight_.mark({&file, code[i].begin}, Sight::kActive | (is_followed ? Sight::kFollowed : 0));
    }
  }
}

}  // namespace cuport::detail
