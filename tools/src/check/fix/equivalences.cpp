#include "check/fix/equivalences.hpp"

#include <algorithm>

#include "check/clang/sight.hpp"
#include "check/facts/syntax.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

enum class Where : std::uint8_t {
  /// The name is the library's: the project declares it in no branch.
  library,
  /// clang resolved the object before the name as an at::Tensor.
  tensor,
  /// The same, and the call is an argument of one of PyTorch's AT_DISPATCH macros.
  dispatch,
};

struct Row {
  std::string_view before;
  std::string_view after;
  Where where = Where::library;
  std::string_view header = {};
};

// In each row, the library's last release with both names made them mean the same.
constexpr Row kRows[] = {
    {"data", "data_ptr", Where::tensor},
    {"type", "scalar_type", Where::dispatch},
    {"AT_CHECK", "TORCH_CHECK"},
    {"AT_WARN", "TORCH_WARN"},
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
    {"cub::CTA_SYNC", "__syncthreads"},
    {"cub::CTA_SYNC_AND", "__syncthreads_and"},
    {"cub::CTA_SYNC_OR", "__syncthreads_or"},
    {"cub::WARP_SYNC", "__syncwarp"},
    {"cub::Sum", "::cuda::std::plus<>", Where::library, "cuda/std/functional"},
    {"cub::Equality", "::cuda::std::equal_to<>", Where::library, "cuda/std/functional"},
    {"c10::make_unique", "std::make_unique", Where::library, "memory"},
};

// The C standard gives each of these names one meaning, so its header is all that a use can lack.
constexpr std::string_view kHeadersOfC = "assert.h float.h limits.h stdint.h";

bool holds(const Facts& facts, Where where, const SourceFile& file, const Edit& edit) {
  const Tokens& tokens = file.tokens_at(edit.begin);
  const int name = tokens.index_at(edit.end - 1);
  const Place place = {&file, tokens[name].begin};
  if (where == Where::library) {
    return !facts.sight().has(place, Sight::kOwn) && !facts.defines(file, tokens[name].text) &&
           !facts.defines(file, edit.replacement);
  }
  if (!facts.sight().is_member_of_a_tensor(place)) return false;
  if (where == Where::tensor) return tokens[name + 1] == "<";
  const std::string_view macro = tokens[tokens[name].parent - 1].text;
  return starts_with(macro, "AT_DISPATCH_") && !facts.defines(file, macro) &&
         tokens[name + 3] == "," && tokens[start_of_operand(tokens, name) - 1].in("( ,");
}

/// A build that takes another branch of the #include lines, as for ROCm, may lack a library's
/// header.
bool may_include(const SourceFile& file, std::string_view header) {
  return !contains(header, "/") ||
         (std::none_of(file.directives.begin(), file.directives.end(),
                       [](const Directive& directive) {
                         return directive.name == "include" && directive.depth > 0;
                       }));
}

bool declares_a_missing_name(const Facts& facts, const Finding& finding) {
  const auto error = facts.errors().find(finding.place);
  return finding.headers.size() == 1 && is_one_of(finding.headers[0], kHeadersOfC) &&
         error != facts.errors().end() && contains_any(error->second, "undeclared unknown");
}

/// Whether the name at `use` would mean the same as an enumerator. An array that gets a fixed
/// length is in the frame on every path, so it must be small.
bool takes_an_enumerator(const Tokens& code, int use) {
  int before = use - 1;
  while (code[before] == "(") --before;
  if (code[before] == "&") return false;
  int open = code[use].parent;
  while (code[open] == "(") open = code[open].parent;
  return code[open] != "[" || (open == use - 1 && code[use + 1] == "]" && code[use + 2] == ";" &&
                               code[use - 3].in("char short int long unsigned float double"));
}

/// In a function of C, `const int n = 64;` becomes `enum { n = 64 };`.
bool makes_an_enumerator(const Facts& facts, const SourceFile& file, const Edit& opening,
                         const Edit& closing) {
  constexpr std::size_t kMostDigits = 3;
  const Tokens& code = file.code;
  const int name = code.index_at(opening.end);
  const Token& value = code[name + 2];
  if (facts.languages(file).cpp || !code[name].in_body || code[name + 1] != "=" ||
      file.slice(opening.begin, opening.end) != "const int" || opening.replacement != "enum {" ||
      value.kind != Token::Kind::number || value.text.size() > kMostDigits ||
      value.text.find_first_not_of("0123456789") != std::string_view::npos ||
      code[name + 3] != ";" || closing.begin != value.end() || closing.replacement != " }") {
    return false;
  }
  for (int use = name + 1; use < code.close_of(code[name].parent); ++use) {
    if (code[use] == code[name].text && !takes_an_enumerator(code, use)) return false;
  }
  return std::none_of(file.directives.begin(), file.directives.end(),
                      [&](const Directive& other) { return other.tokens.has(code[name].text); });
}

}  // namespace

bool is_an_equivalence(const Facts& facts, const Finding& finding) {
  const SourceFile& file = *finding.place.file;
  if (finding.edits.size() == 2)
    return makes_an_enumerator(facts, file, finding.edits[0], finding.edits[1]);
  if (finding.edits.size() != 1) return false;
  const Edit& edit = finding.edits[0];
  const std::string before = file.slice(edit.begin, edit.end);
  if (before.empty() && edit.replacement.empty()) return declares_a_missing_name(facts, finding);
  return std::any_of(std::begin(kRows), std::end(kRows), [&](const Row& row) {
    return (before == row.before || before == text("::{}", row.before)) &&
           edit.replacement == row.after && join(finding.headers, " ") == row.header &&
           may_include(file, row.header) && holds(facts, row.where, file, edit);
  });
}

void propose_replacement(const Facts& facts, Finding& finding, Edit edit) {
  finding.edits = {std::move(edit)};
  if (!is_an_equivalence(facts, finding)) finding.suggestion = std::exchange(finding.edits, {});
}

}  // namespace cuport::detail
