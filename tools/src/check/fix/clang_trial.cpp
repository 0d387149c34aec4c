#include "check/fix/clang_trial.hpp"

#include <algorithm>

#include "check/clang/walk.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using Remark = ClangTrial::Remark;

// What clang only warns of, though MSVC's program would be wrong or would not build.
constexpr std::string_view kGraveWarnings =
    "-Wformat -Wincompatible-pointer-types -Wc++11-narrowing -Wpointer-to-int-cast "
    "-Wint-to-pointer-cast";

// libclang takes time for each field in proportion to their number.
constexpr std::size_t kMostFieldsToPlace = 1000;

/// An error that was there before may now spell its types in another way.
std::string without_quotations(const std::string& message) {
  std::string plain;
  bool is_quoted = false;
  for (const char c : message) {
    if (c == '\'') is_quoted = !is_quoted;
    if (!is_quoted && c != '\'' && c != ' ') plain += c;
  }
  for (auto at = plain.find("(aka)"); at != std::string::npos; at = plain.find("(aka)"))
    plain.erase(at, std::string_view("(aka)").size());
  return plain;
}

bool has_a_layout(const Node& node) {
  const CXCursorKind kind = node.kind();
  return (kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl ||
          kind == CXCursor_TypedefDecl || kind == CXCursor_TypeAliasDecl) &&
         libclang().isInvalidDeclaration(node.cursor()) == 0 &&
         canonical_kind(node.type()) != CXType_Auto;
}

std::string layout_of(const Node& node) {
  std::string layout = text("{} {}", libclang().Type_getSizeOf(node.type()),
                            libclang().Type_getAlignOf(node.type()));
  const std::vector<Node> members = node.children();
  for (std::size_t i = 0; i < members.size() && members.size() <= kMostFieldsToPlace; ++i) {
    if (members[i].kind() == CXCursor_FieldDecl)
      layout += text(" {}", libclang().Cursor_getOffsetOfField(members[i].cursor()));
  }
  return layout;
}

Remark about_call(Place line, Place target) {
  return {{line, text("{}:{}", target.file->path, target.offset)}, "", {line, target}};
}

void remove_known(std::vector<Remark>& remarks, const std::vector<Remark>& known) {
  std::set<std::pair<Place, std::string>> keys;
  for (const Remark& remark : known) keys.insert(remark.key);
  const auto is_known = [&keys](const Remark& remark) { return keys.count(remark.key) != 0; };
  remarks.erase(std::remove_if(remarks.begin(), remarks.end(), is_known), remarks.end());
}

Place start_of_line(Place place) { return {place.file, place.file->line_start(place.offset)}; }

/// Those of `some` that `others` has fewer of.
std::vector<Remark> beyond(const std::vector<Remark>& some, const std::vector<Remark>& others) {
  std::map<std::pair<Place, std::string>, int> counts;
  for (const Remark& remark : others) ++counts[remark.key];
  std::vector<Remark> rest;
  for (const Remark& remark : some) {
    if (counts[remark.key]-- <= 0) rest.push_back(remark);
  }
  return rest;
}

std::optional<Complaint> complaint_about(const std::vector<Remark>& remarks,
                                         std::string_view harm) {
  if (remarks.empty()) return {};
  const Remark& first = remarks.front();
  Complaint complaint = {text("the edit would {}{}{}", harm,
                              first.key.first ? " at " + first.key.first.describe() : "",
                              first.message.empty() ? "" : text(" ({})", first.message))};
  for (const Remark& remark : remarks)
    complaint.places.insert(complaint.places.end(), remark.places.begin(), remark.places.end());
  return complaint;
}

}  // namespace

// Nothing here reads the project's tokens, which are those of the text as it is.
ClangTrial::Remarks ClangTrial::read(const Rewriting& rewriting, bool is_for_windows) const {
  std::map<const SourceFile*, std::string> texts;
  for (const auto& [file, edits] : rewriting.edits) texts[file] = rewriting.text_of(*file);
  Job job = parse_.job;
  job.reading.is_for_windows = is_for_windows;
  const std::unique_ptr<Unit> unit =
      parse(job, flags_, flags_.virtual_files(texts), is_for_windows ? "" : precompiled_);
  if (!unit->is_parsed()) throw std::runtime_error("clang could not read the edited text");

  const auto line_of = [&](Place place) {
    return place ? start_of_line(rewriting.to_old(place)) : place;
  };
  Remarks remarks;
  for (Diagnostic& error : unit->errors(kGraveWarnings)) {
    error.related.push_back(error.place);
    std::transform(error.related.begin(), error.related.end(), error.related.begin(), line_of);
    remarks.errors.push_back(
        {{error.related.back(), without_quotations(error.message)}, error.message, error.related});
  }
  walk(*unit, [&](const Visit& visit) {
    const Node& node = visit.node;
    if (!is_for_windows && has_a_layout(node)) {
      const Place line = line_of(node.shown_place());
      remarks.layouts.push_back({{line, layout_of(node)}, "", {line}});
    } else if (const std::optional<Reference> reference = as_reference(node)) {
      // A call that an edit has moved to another line has nothing to be compared with.
      if (rewriting.is_in_an_edit(reference->first)) return;
      remarks.calls.push_back(about_call(line_of(reference->first), line_of(reference->second)));
    }
  });
  return remarks;
}

const ClangTrial::Remarks& ClangTrial::before(bool is_for_windows) {
  std::optional<Remarks>& known = before_[is_for_windows ? 1 : 0];
  if (!known) known = read(Rewriting({}), is_for_windows);
  return *known;
}

std::optional<Complaint> ClangTrial::on_linux(const Groups& groups) {
  const Remarks after = read(Rewriting(groups), false);
  if (auto added =
          complaint_about(beyond(after.errors, before(false).errors), "add an error on Linux"))
    return added;
  return complaint_about(beyond(before(false).layouts, after.layouts),
                         "change a size, alignment or offset on Linux");
}

std::optional<Complaint> ClangTrial::on_windows(const Groups& groups) {
  Remarks after = read(Rewriting(groups), true);
  // The text as it is takes another parse, so it is read only if there is something to explain.
  if (!after.errors.empty()) {
    if (auto added =
            complaint_about(beyond(after.errors, before(true).errors), "add an error on Windows"))
      return added;
  }
  // A call may come to go where it goes on Linux, which is what the edit is for.
  std::vector<Remark> on_linux;
  on_linux.reserve(parse_.references.size());
  for (const auto& [use, target] : parse_.references)
    on_linux.push_back(about_call(start_of_line(use), start_of_line(target)));
  remove_known(after.calls, on_linux);
  for (const bool is_for_windows : {true, false}) {
    if (!after.calls.empty()) remove_known(after.calls, before(is_for_windows).calls);
  }
  return complaint_about(after.calls, "change which function is called on Windows");
}

}  // namespace cuport::detail
