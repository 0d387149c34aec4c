#include "check/facts/file_uses.hpp"

#include <algorithm>
#include <optional>

#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// A file is followed through no more functions than this, to spare this program's stack.
constexpr int kDeepestCall = 32;
// Nor is it followed as a later argument than this, so that a huge call takes linear time.
constexpr int kLastArgument = 32;

void add(Uses& uses, const Uses& more) {
  uses.as_bytes |= more.as_bytes;
  uses.as_text |= more.as_text;
  uses.for_numbers |= more.for_numbers;
}

/// Netpbm's binary formats begin with a line of text that names them.
bool begins_a_binary_image(const Token& token) {
  constexpr std::size_t kAfterName = 3;
  if (token.kind != Token::Kind::string || !is_one_of(token.text.substr(1, 2), "P4 P5 P6 P7 PF Pf"))
    return false;
  // The line's end or the image's width comes next.
  const std::size_t next = token.text.find_first_not_of(' ', kAfterName);
  return next != std::string_view::npos &&
         contains("\\\"%0123456789", token.text.substr(next, 1)) &&
         (next > kAfterName || contains("\\\"", token.text.substr(next, 1)));
}

bool is_opened_at(const Tokens& tokens, int named) {
  if (tokens[named + 1].in(". ->")) return tokens[named + 2] == "open";
  const int function = tokens[named + 2] == "std" ? named + 4 : named + 2;
  return tokens[named + 1] == "=" && contains(tokens[function].text, "open");
}

/// Whether an `else` parts two openings that stand close together, so that only one of them runs.
bool is_in_other_branch(const Tokens& tokens, int first, int second) {
  constexpr int kNearby = 32;
  return second - first < kNearby && tokens.has("else", {first, second});
}

bool is_declared_at(const Tokens& tokens, int named) {
  const Token& type = tokens[tokens[named - 1] == "*" ? named - 2 : named - 1];
  return type.is_word() && !type.in("else do return");
}

int position_of(const Tokens& tokens, int argument) {
  int position = 0;
  for (int i = tokens[argument].parent + 1; i < argument && position <= kLastArgument;
       i = tokens.next(i))
    position += tokens[i] == "," ? 1 : 0;
  return position;
}

}  // namespace

FileUses::FileUses(const Facts& facts) : facts_(facts) {
  for (const SourceFile* file : facts.project().sources()) {
    for (const Declaration& declaration : file->declarations) {
      if (!declaration.has_body || declaration.open == Token::kNone) continue;
      const std::string_view name = file->code[declaration.name].text;
      functions_[{file, name}].push_back({file, &declaration});
      functions_[{nullptr, name}].push_back({file, &declaration});
    }
  }
}

template <class Search>
Uses FileUses::once(const Name& name, int position, const Search& search) {
  if (depth_ >= kDeepestCall) return {};
  // The entry is made first, so that a recursive function ends the search.
  const auto [entry, is_new] = known_.try_emplace({name, position});
  if (is_new) {
    ++depth_;
    entry->second = search();
    --depth_;
  }
  return entry->second;
}

Uses FileUses::of_variable(const SourceFile& file, const Tokens& tokens, int named) {
  if (!tokens[named].is_word()) return {};
  const std::string_view name = tokens[named].text;
  const bool is_declaration = is_declared_at(tokens, named);
  const int block = tokens[named].parent;
  const int end = is_declaration && tokens[block] == "{" ? tokens.close_of(block)
                                                         : scope_around(file, tokens, named).end;
  const Uses uses = in_range(file, tokens, name, {named + 1, end}, true);
  if (uses.as_bytes || uses.as_text || is_declaration || &tokens != &file.code ||
      !declared_type(tokens, named + 1).empty())
    return uses;
  // One that its function does not use may be a member.
  return once({&file, name}, kEveryUse,
              [&] { return in_range(file, tokens, name, {0, tokens.size()}, false); });
}

Uses FileUses::of_result(const SourceFile& file, const Tokens& tokens, int call) {
  const int first = start_of_standard_name(tokens, call);
  if (tokens[first - 1] == "=") return of_variable(file, tokens, first - 2);
  return at(file, tokens, {first, tokens.next(call + 1)});
}

const std::vector<int>& FileUses::occurrences(const Tokens& tokens, std::string_view name) {
  const auto [entry, is_new] = occurrences_.try_emplace(&tokens);
  for (int i = 0; is_new && i < tokens.size(); ++i) {
    if (tokens[i].is_word()) entry->second[tokens[i].text].push_back(i);
  }
  return entry->second[name];
}

Uses FileUses::in_range(const SourceFile& file, const Tokens& tokens, std::string_view name,
                        TokenRange range, bool stops_at_opening) {
  const std::vector<int>& all = occurrences(tokens, name);
  Uses uses;
  for (auto use = std::lower_bound(all.begin(), all.end(), range.begin);
       use != all.end() && *use < range.end; ++use) {
    if (stops_at_opening && is_opened_at(tokens, *use) &&
        !is_in_other_branch(tokens, range.begin, *use))
      break;
    add(uses, at(file, tokens, {*use, *use + 1}));
  }
  return uses;
}

Uses FileUses::at(const SourceFile& file, const Tokens& tokens, TokenRange value) {
  const Token& first = tokens[value.begin];
  const Token& next = tokens[value.end];
  if (tokens[value.begin - 1] == "return" && next == ";" && &tokens == &file.code)
    return by_callers(file, value.begin);
  const std::string_view callee = tokens[first.parent - 1].text;
  Uses uses = by_callee(file, tokens, value);
  // Projects wrap them in macros, such as freadCheck.
  uses.as_bytes |= next.in(". ->")
                       ? tokens[value.end + 1].in("read write")
                       : starts_with(callee, "fread") || starts_with(callee, "fwrite") ||
                             is_one_of(callee, "read write pread pwrite");
  if (next.in("<< >>") || is_one_of(callee, "fprintf vfprintf fscanf fgets fputs getline")) {
    uses.as_text = true;
    uses.for_numbers |= begins_a_binary_image(tokens[value.end + 1]) ||
                        begins_a_binary_image(tokens[value.begin - 2]);
  }
  uses.for_numbers |= facts_.sight().has({&file, first.begin}, Sight::kMovesNumbers);
  return uses;
}

Uses FileUses::by_callee(const SourceFile& file, const Tokens& tokens, TokenRange argument) {
  const int open = tokens[argument.begin].parent;
  if (tokens[open] != "(" || !tokens[argument.end].in(", )")) return {};
  auto found = functions_.find({&file, tokens[open - 1].text});
  if (found == functions_.end()) found = functions_.find({nullptr, tokens[open - 1].text});
  if (found == functions_.end()) return {};
  const int position = position_of(tokens, argument.begin);
  if (position > kLastArgument) return {};
  return once(found->first, position, [&] {
    // Of several functions with one name, only what all of them do is known.
    std::optional<Uses> common;
    for (const auto& [home, function] : found->second) {
      const Tokens& code = home->code;
      const std::vector<TokenRange> parameters = code.arguments(function->open);
      if (position >= static_cast<int>(parameters.size())) continue;
      const int equals = code.find("=", parameters[position]);
      const int name = (equals != Token::kNone ? equals : parameters[position].end) - 1;
      const Uses uses =
          in_range(*home, code, code[name].text, {name + 1, extent_of(code, *function).end}, true);
      const Uses others = common.value_or(uses);
      common = {others.as_bytes && uses.as_bytes, others.as_text || uses.as_text,
                others.for_numbers && uses.for_numbers};
    }
    return common.value_or(Uses());
  });
}

Uses FileUses::by_callers(const SourceFile& file, int statement) {
  const Tokens& code = file.code;
  const Declaration* function = function_around(file, statement);
  if (function == nullptr) return {};
  const std::string_view name = code[function->name].text;
  return once({&file, name}, kResult, [&] {
    Uses uses;
    for (const int call : occurrences(code, name)) {
      if (code[call].in_body && code[call + 1] == "(") add(uses, of_result(file, code, call));
    }
    return uses;
  });
}

}  // namespace cuport::detail
