#include <algorithm>

#include "check/facts/data_flow.hpp"
#include "check/facts/expressions.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr const char* kEnds = "ends the program";

/// A part of a format, and what Microsoft's C runtime does on meeting it.
struct Fault {
  std::string_view part;
  const char* result;
  const char* advice;
};
using Verdict = std::optional<Fault>;

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != kNowhere; }

/// What printf and scanf both lack. A conversion runs from its `%` to its letter.
Verdict judge_shared(std::string_view conversion, const char* result) {
  if (contains(conversion, "$"))
    return Fault{conversion, result, "Give the arguments in the format's order."};
  if (contains(conversion, "'")) return Fault{conversion, result, "Leave the ' out."};
  if (contains_any(conversion, "q Z") ||
      (contains(conversion, "L") && is_among(conversion.back(), "diouxX")))
    return Fault{conversion, "does not take a 64-bit integer", "Write ll, or z for a size_t."};
  return {};
}

Verdict judge_print(std::string_view conversion) {
  const char* const result = "prints the format's own letters";
  if (conversion.back() == 'm') return Fault{conversion, result, "Print strerror(errno) with %s."};
  if (is_among(conversion.back(), "bB")) return Fault{conversion, result, "Print it with %x."};
  if (conversion.back() == 'n') return Fault{conversion, kEnds, "Use the function's result."};
  return judge_shared(conversion, result);
}

Verdict judge_wide_print(std::string_view conversion) {
  if (conversion.back() != 's' || contains_any(conversion, "l h")) return judge_print(conversion);
  return Fault{conversion, "takes a wide string", "Write %hs for a char string."};
}

Verdict judge_scan(std::string_view conversion) {
  const char* const result = "reads nothing";
  if (conversion.back() == 'm') return Fault{conversion, result, "Give it a buffer and a width."};
  return judge_shared(conversion, result);
}

Verdict judge_time(std::string_view conversion) {
  const bool has_flag = conversion.find_first_of("-_^0123456789") != kNowhere;
  if (!has_flag && is_among(conversion.back(), "aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%")) return {};
  return Fault{conversion, kEnds, "Use ISO C's conversions, with no flag or width."};
}

/// The first fault among the conversions, in which `modifiers` may come before the letter.
Verdict judge_each(std::string_view format, std::string_view modifiers,
                   Verdict (*judge)(std::string_view)) {
  for (std::size_t at = format.find('%'); at != kNowhere; at = format.find('%', at + 1)) {
    const std::size_t begin = at;
    at = format.find_first_not_of(modifiers, begin + 1);
    if (at == kNowhere) break;
    if (const Verdict fault = judge(format.substr(begin, at + 1 - begin))) return fault;
    // In scanf's set of characters, a `%` is one of them.
    if (format[at] == '[') at = std::min(format.find(']', at + 2), format.size());
  }
  return {};
}

constexpr std::string_view kModifiers = "-+ #'0123456789.*$hljztLqZ";

Verdict in_print(std::string_view format) { return judge_each(format, kModifiers, judge_print); }
Verdict in_scan(std::string_view format) { return judge_each(format, kModifiers, judge_scan); }
Verdict in_wide_print(std::string_view format) {
  return judge_each(format, kModifiers, judge_wide_print);
}
Verdict in_time(std::string_view format) {
  return judge_each(format, "-_^#0123456789EO", judge_time);
}
Verdict in_mode(std::string_view mode) {
  if (mode.substr(0, mode.find(',')).find_first_not_of("+btxcnNSRTD ", 1) == kNowhere) return {};
  return Fault{mode, kEnds, "Give one of r, w and a, and after it only +, b or x."};
}

struct Reader {
  std::string_view functions;
  /// Which argument is the format.
  std::size_t position;
  Verdict (*judge)(std::string_view);
};
constexpr Reader kReaders[] = {
    {"printf vprintf", 0, in_print},
    {"fprintf vfprintf sprintf vsprintf", 1, in_print},
    {"snprintf vsnprintf", 2, in_print},
    {"wprintf vwprintf", 0, in_wide_print},
    {"fwprintf vfwprintf", 1, in_wide_print},
    {"swprintf vswprintf", 2, in_wide_print},
    {"scanf vscanf wscanf", 0, in_scan},
    {"fscanf vfscanf sscanf vsscanf fwscanf swscanf", 1, in_scan},
    {"strftime wcsftime", 2, in_time},
    {"fopen freopen fdopen", 1, in_mode},
};

/// Judges each literal that reaches the format through variables, parameters and `?:`.
void check_formats(Context& context, const DataFlow& flow, const Call& call, const Reader& reader,
                   NodeMap<bool>& followed) {
  std::vector<Node> pending = {call.arguments[reader.position]};
  while (!pending.empty()) {
    const Node node = without_casts(pending.back());
    pending.pop_back();
    if (node.kind() == CXCursor_ConditionalOperator) {
      const std::vector<Node> operands = node.operands();
      pending.insert(pending.end(), operands.begin() + 1, operands.end());
    } else if (names_a_variable(node) && followed.try_emplace(node.referenced()).second) {
      const std::vector<Node>& values = flow.values_of(node.referenced());
      pending.insert(pending.end(), values.begin(), values.end());
    } else if (node.kind() == CXCursor_StringLiteral && node.shown_place()) {
      const std::string format = characters_of(node);
      if (const Verdict fault = reader.judge(format)) {
        context
            .report(node.shown_place(),
                    text("on Windows `{}` {} at `{}`", call.name, fault->result, fault->part))
            .advice = fault->advice;
      }
    }
  }
}

void check(Context& context, const DataFlow& flow) {
  for (const Reader& reader : kReaders) {
    NodeMap<bool> followed;
    for (const Call& call : flow.calls()) {
      if (reader.position < call.arguments.size() && calls_c_library(call, reader.functions))
        check_formats(context, flow, call, reader, followed);
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "gnu-format";
  rule.summary = "A format or a mode that Microsoft's C runtime does not know";
  rule.why =
      "There `printf` and `scanf` have no `%'d`, `%2$s`, `%m`, `%b`, `%qd`, `%Zd` or `%Ld`, and in "
      "`wprintf` a `%s` is a wide string. The program ends at `printf`'s `%n`, at a conversion or "
      "flag of `strftime` that ISO C lacks, such as `%s` or `%-d`, and at a mode of `fopen` such "
      "as `re` or `rw`. The rule follows a literal through the variables and functions of its "
      "translation unit.";
  rule.advice = "Use only what ISO C has.";
  rule.example.file = "a.c";
  rule.example.before = R"(
#include <stdio.h>
void show(int count) { printf("%'d parameters\n", count); }
)";
  rule.example.after = R"(
#include <stdio.h>
void show(int count) { printf("%d parameters\n", count); }
)";
  rule.on_unit = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
