#include "check/facts/facts.hpp"
#include "check/facts/long_plan.hpp"
#include "check/rules/rule.hpp"

namespace cuport::detail {
namespace {

void check(Context& context) {
  for (const auto& [use, group, doubt, is_broken] : context.facts.longs().types) {
    Finding& finding = context.report(use.place, use.message);
    if (use.is_accessor) finding.severity = Severity::error;
    finding.edits = use.edits;
    finding.headers = {"stdint.h"};
    finding.group = group;
    finding.only_follows = use.only_follows;
    if (!is_broken) withhold_unless_followed(context.facts, finding);
    if (!doubt.empty()) finding.withhold(doubt);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "long-width";
  rule.severity = Severity::warning;
  rule.summary = "`long`, its literals and its limits, which are 32-bit on Windows";
  rule.why =
      "`long` has 64 bits on Linux and 32 on Windows, where `int64_t` is `long long`, so "
      "`data_ptr<long>` does not even link; that one is an error. `--fix` writes `int64_t`, which"
      " is the same type on Linux, for a `long` and all that must match it. A `long` stays, "
      "unreported, where an outside interface demands it (by pointer, as a variadic argument, in "
      "a callback or an override), and in code that lists both `long` and `long long`.";
  rule.advice = "Write int64_t or uint64_t where 64 bits are meant.";
  rule.symptoms = {
      {"LNK2001 LNK2019", R"((?:data_ptr|item|data)<(?:unsigned )?long(?: const)? ?(?:,\s*0)?>)",
       R"x(a.obj : error LNK2001: unresolved external symbol "at::TensorBase::data_ptr<long>(void)")x"},
      {"C2664 C2440",
       R"(\blong \*[\s\S]*(?:int64_t|__int64) \*|(?:int64_t|__int64) \*[\s\S]*[^g] ?\blong \*)",
       "a.cpp(3): error C2440: '=': cannot convert from 'int64_t *' to 'long *'"},
      {"",
       R"("(?:const )?long \*".*"(?:const )?int64_t \*"|"(?:const )?int64_t \*".*"(?:const )?long \*")",
       R"(k.cu(3): error: argument of type "int64_t *" is incompatible with parameter of type "long *")"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
long bit(int n) { return 1L << n; }
)";
  rule.example.after = R"(
#include <stdint.h>

int64_t bit(int n) { return INT64_C(1) << n; }
)";
  rule.on_project = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
