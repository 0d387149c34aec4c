#include "check/facts/facts.hpp"
#include "check/facts/long_plan.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check(Context& context) {
  for (const auto& [conversion, group, doubt, is_broken] : context.facts.longs().formats) {
    Finding& finding = context.report(
        conversion.place,
        text("`%l{}` takes 32 bits on Windows, and its argument {}", conversion.long_letter,
             group ? "is a `long` that --fix widens" : "needs 64"));
    // Until the `long` changes, the two agree.
    if (group) finding.severity = Severity::warning;
    finding.edits = conversion.edits;
    finding.headers = {"inttypes.h"};
    finding.group = group;
    finding.only_follows = static_cast<bool>(group);
    if (!is_broken) withhold_unless_followed(context.facts, finding);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "long-format";
  rule.summary = "%ld and its kin, given a 64-bit value";
  rule.why =
      "`%ld` reads 32 bits on Windows. `--fix` writes `PRId64` or its kin, which give the same "
      "string on Linux and one that printf knows on the device too. It also does so for a `long` "
      "that it widens.";
  rule.advice = "Write \"%\" PRId64 for int64_t, and \"%\" PRIu64 for size_t.";
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <stdio.h>
void show(size_t n) { printf("%lu rows", n); }
)";
  rule.example.after = R"(
#include <stdio.h>
#include <inttypes.h>
void show(size_t n) { printf("%" PRIu64 " rows", n); }
)";
  rule.on_project = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
