#include "check/facts/syntax.hpp"

#include <algorithm>

namespace cuport::detail {
namespace {

// A declaration that lies further back is seldom the one meant, and the search must stay linear.
constexpr int kFurthestDeclaration = 4000;

}  // namespace

TokenRange extent_of(const Tokens& code, const Declaration& function) {
  return {function.head.begin, code.next(function.head.end)};
}

const Declaration* function_around(const SourceFile& file, int index) {
  const auto& all = file.declarations;
  const auto after = std::partition_point(
      all.begin(), all.end(), [index](const Declaration& one) { return one.head.begin <= index; });
  if (after == all.begin()) return nullptr;
  const Declaration& last = after[-1];
  return last.open != Token::kNone && extent_of(file.code, last).holds(index) ? &last : nullptr;
}

TokenRange scope_around(const SourceFile& file, const Tokens& tokens, int index) {
  const Declaration* function = &tokens == &file.code ? function_around(file, index) : nullptr;
  return function != nullptr ? extent_of(tokens, *function) : TokenRange{0, tokens.size()};
}

bool is_for_device_alone(Place place) {
  const Tokens& code = place.file->code;
  const Declaration* function = function_around(*place.file, code.index_at(place.offset));
  return function != nullptr && code.has("__global__ __device__", function->head) &&
         !code.has("__host__", function->head);
}

int end_of_statement(const Tokens& tokens, int first) {
  int open_ifs = 0;
  for (int at = first;; ++at, --open_ifs) {
    while (tokens[at].in("for while switch if")) {
      open_ifs += tokens[at] == "if" ? 1 : 0;
      at = tokens.next(at + 1);
    }
    const bool is_block = tokens[at] == "{";
    while (!is_block && at < tokens.size() && tokens[at] != ";") at = tokens.next(at);
    at = tokens.next(at);
    if (open_ifs == 0 || tokens[at] != "else") return std::min(at, tokens.size());
  }
}

int start_of_operand(const Tokens& tokens, int last) {
  for (int at = last;;) {
    const bool is_bracket = tokens[at].in(") ]") && tokens[at].partner != Token::kNone;
    if (is_bracket) at = tokens[at].partner;
    const Token& before = tokens[at - 1];
    if (is_bracket && before == ">" && tokens.angle_open_of(at - 1) > 0) {
      at = tokens.angle_open_of(at - 1) - 1;
    } else if (is_bracket &&
               (before.in(") ]") || (before.is_word() && !before.in("return else")))) {
      --at;
    } else if (before.in(". -> ::") && at > 1) {
      at -= 2;
    } else {
      return at;
    }
  }
}

int start_of_standard_name(const Tokens& tokens, int name) {
  if (tokens[name - 1] != "::") return name;
  return tokens[name - 2] == "std" ? name - 2 : name - 1;
}

std::string declared_type(const Tokens& tokens, int use) {
  for (int i = use - 1; i > 0 && i > use - kFurthestDeclaration; --i) {
    if (tokens[i] != tokens[use].text || !tokens[i + 1].in("; = , ) ( { [")) continue;
    int end = i;
    while (tokens[end - 1].in("* & const")) --end;
    int begin = tokens[end - 1] == ">" ? tokens.angle_open_of(end - 1) - 1 : end - 1;
    if (!tokens[begin].is_word() || tokens[begin].in("return else delete")) continue;
    while (tokens[begin - 1] == "::") begin -= 2;
    if (tokens[begin - 1].is_word() || tokens[begin - 1].in("; { } ( , :") || begin == 0)
      return tokens.spell({begin, end});
  }
  return "";
}

std::string indentation_at(const SourceFile& file, Offset offset) {
  const Offset start = file.line_start(offset);
  return file.slice(start, std::min(file.text.find_first_not_of(" \t", start), offset));
}

}  // namespace cuport::detail
