#include "check/fix/includes.hpp"

#include <algorithm>

#include "check/fix/saving.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the #include stands inside a namespace, a class, a function or an initializer. A header
/// of C's may be included in `extern "C" { }`.
bool is_nested(const SourceFile::Inclusion& includer) {
  const Tokens& code = includer.file->code;
  const Token& next = code[includer.directive->next_code];
  for (int open = next.in("} )") ? next.partner : next.parent; open != Token::kNone;
       open = code[open].parent) {
    if (code[open - 2] != "extern") return true;
  }
  return false;
}

/// The headers that declare all that `header` is needed for.
std::string equivalents(const std::string& header) {
  if (header == "stdint.h") return "<stdint.h> <cstdint> <inttypes.h> <cinttypes> \"stdint.h\"";
  return text("<{0}> \"{0}\" <c{1}>", header, header.substr(0, header.find('.')));
}

bool is_definition(const std::string& header) { return contains(header, "\n"); }

/// The lines to add, with the file's line ends.
std::string lines_for(const std::string& header, const std::string& newline) {
  if (!is_definition(header)) return text("#include <{}>{}", header, newline);
  return newline + join(split(header, "\n"), newline) + newline;
}

/// The start of the line of `offset`, or of the comment that describes that line.
Offset above_its_comment(const SourceFile& file, Offset offset) {
  Offset start = file.line_start(offset);
  for (auto comment = file.comments.rbegin(); comment != file.comments.rend(); ++comment) {
    if (comment->begin >= start) continue;
    const bool shares_the_line = comment->end() > start;
    if (!shares_the_line && file.next_line(comment->end() - 1) != start) break;
    const Offset line = file.line_start(comment->begin);
    // A comment at the very top describes the file.
    if (line == file.mark_size() && !shares_the_line) return file.line_start(offset);
    start = line;
  }
  return start;
}

/// After the includes and macros that open the file: some of those must come before any other
/// header.
std::vector<Edit> add_include(const SourceFile& file, const std::string& header, Offset first_use,
                              bool is_first, bool is_last) {
  if (is_definition(header) && file.text.find(split(header, "\n").front()) < first_use) return {};
  Offset after = 0;
  bool has_include = false;
  for (const Directive& directive : file.directives) {
    if (directive.end > first_use) break;
    if (directive.depth > 0 || directive.opens_conditional()) continue;
    const bool is_include = directive.name == "include";
    const std::string named = directive.tokens.spell({0, directive.tokens.size()});
    if (is_include && is_one_of(named, equivalents(header))) return {};
    if (directive.next_code > 0 || directive.starts_other_branch()) continue;
    if (is_include || !has_include) after = directive.end;
    has_include = has_include || is_include;
  }
  Offset at = 0;
  if (after > 0) {
    at = file.next_line(after);
    for (const Token& comment : file.comments) {
      if (comment.begin < at && at < comment.end()) at = file.next_line(comment.end());
    }
  } else {
    const Offset first_code = file.code.size() > 0 ? file.code[0].begin : first_use;
    const Offset first = file.directives.empty() ? first_code : file.directives[0].begin;
    at = above_its_comment(file, std::min(first, first_code));
    std::string lines = lines_for(header, file.newline(at));
    // Nothing stands above it, from which a blank line would part it.
    if (is_first && is_definition(header)) lines.erase(0, file.newline(at).size());
    return {{at, at, is_last ? lines + file.newline(at) : lines}};
  }
  return {{at, at, lines_for(header, file.newline(at))}};
}

}  // namespace

std::vector<Place> places_for_include(Place use) {
  const auto& includers = use.file->includers;
  if (std::none_of(includers.begin(), includers.end(), is_nested)) return {use};
  std::vector<Place> places;
  for (const auto& [file, directive] : includers) {
    const auto& above = file->includers;
    if (!file->is_checked || std::any_of(above.begin(), above.end(), is_nested) ||
        !why_not_editable(*file).empty())
      return {};
    places.push_back({file, directive->begin});
  }
  return places;
}

std::vector<Edit> add_includes(const SourceFile& file, std::map<std::string, Offset> headers) {
  // <inttypes.h> includes <stdint.h>.
  if (const auto formats = headers.find("inttypes.h"); formats != headers.end()) {
    const auto types = headers.extract("stdint.h");
    if (types) formats->second = std::min(formats->second, types.mapped());
  }
  std::vector<std::pair<std::string, Offset>> ordered(headers.begin(), headers.end());
  std::stable_partition(ordered.begin(), ordered.end(),
                        [](const auto& entry) { return !is_definition(entry.first); });
  std::vector<Edit> edits;
  for (const auto& [header, first_use] : ordered) {
    const bool is_last = header == ordered.back().first;
    const std::vector<Edit> added = add_include(file, header, first_use, edits.empty(), is_last);
    edits.insert(edits.end(), added.begin(), added.end());
  }
  return edits;
}

}  // namespace cuport::detail
