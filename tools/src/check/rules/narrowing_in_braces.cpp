#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// The type that clang's message narrows to, by a name that means the same on Windows.
std::string target_of(const std::string& message) {
  const std::size_t last = message.rfind('\'');
  const std::size_t first = message.rfind('\'', last - 1);
  const std::string type = message.substr(first + 1, last - first - 1);
  return type == "long" ? "int64_t" : type == "unsigned long" ? "size_t" : type;
}

/// Whether the code may be compiled for several types, of which the message gives one.
bool may_be_generic(const SourceFile& file, int index) {
  const Declaration* function = function_around(file, index);
  const Tokens& code = file.code;
  if (function == nullptr || code.has("template scalar_t auto", function->head))
    return function != nullptr;
  return code.has("scalar_t", {code.statement_start(code[index].parent), index}) ||
         (function->is_member && code.has("template", {0, function->head.begin}));
}

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  const Tokens& code = file.code;
  for (auto error = facts.errors().lower_bound({&file, 0});
       error != facts.errors().end() && error->first.file == &file; ++error) {
    const auto& [place, message] = *error;
    if (!contains(message, "cannot be narrowed") || starts_with(message, "case value") ||
        contains(message, "template argument") || is_for_device_alone(place))
      continue;
    const int first = code.index_at(place.offset);
    const int open = code[first].parent;
    if (code[open] != "{" || !code[first - 1].in("{ ,") ||
        facts.sight().has({&file, code[open].begin}, Sight::kAggregate))
      continue;
    const std::string type = target_of(message);
    Finding& finding = context.report(
        place, text("MSVC refuses to narrow this to `{}` in braces (C2397, C2398)", type));
    int end = first;
    while (end < code.size() && !code[end].in(", } ...")) end = code.next(end);
    // A lone value may also be a constructor's argument, and projects build such calls with MSVC.
    if (end == code[open].partner && first == open + 1 && code[open - 1].in("( ,") &&
        code[code[open].parent] == "(") {
      finding.severity = Severity::warning;
      finding.message =
          text("MSVC may refuse to narrow this to `{}` in braces (C2397, C2398)", type);
    }
    finding.edits = {inserting(code[first].begin, text("static_cast<{}>(", type)),
                     inserting(code[end - 1].end(), ")")};
    if (type == "int64_t" || type == "size_t")
      finding.headers = {type == "size_t" ? "stddef.h" : "stdint.h"};
    // Sizes for a tensor are int64_t in every instance.
    const bool is_a_size = type == "int64_t" && contains(message, "unsigned long");
    if (!is_a_size && may_be_generic(file, first)) finding.edits.clear();
  }
}

Rule describe() {
  Rule rule;
  rule.name = "narrowing-in-braces";
  rule.summary = "A conversion in braces that may lose something";
  rule.why =
      "GCC only warns of `torch::zeros({v.size(), 3})`, where a `size_t` becomes an `int64_t`. "
      "MSVC "
      "refuses it for a constructor or an `initializer_list` (C2398). For an array or a plain "
      "struct "
      "it only warns, and those are not reported. An argument with one value in its braces draws a "
      "warning, since only cl can tell. `--fix` adds the cast that GCC makes.";
  rule.advice = "Add a static_cast.";
  rule.symptoms = {{"C2397 C2398", "",
                    "a.cpp(9): error C2398: Element '1': conversion from 'size_t' to '_Ty' "
                    "requires a narrowing conversion"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <vector>
std::vector<float> pair(double x) { return {x, 1}; }
)";
  rule.example.after = R"(
#include <vector>
std::vector<float> pair(double x) { return {static_cast<float>(x), 1}; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
