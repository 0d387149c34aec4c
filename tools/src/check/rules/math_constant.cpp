#include <algorithm>
#include <optional>
#include <set>

#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kMathConstants =
    "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 "
    "M_SQRT1_2 MAXFLOAT";

/// Follows the directives of a translation unit in order.
struct Order {
  /// nvcc has included <cmath> before the source begins.
  bool has_read_math;
  bool has_asked = false;
  bool has_constants = false;
  std::set<const SourceFile*> entered = {};

  void enter(const Project& project, const SourceFile& file) {
    if (!entered.insert(&file).second) return;
    for (const Directive& directive : file.directives) {
      if (!directive.reach.on_windows) continue;
      if (directive.macro == "_USE_MATH_DEFINES") has_asked = true;
      for (const HeaderName& header : project.headers_named(file, directive)) {
        // Microsoft's <math.h> looks at the macro each time; <cmath> includes it once.
        has_constants |= has_asked && is_one_of(header.name, "math.h corecrt_math_defines.h");
        has_read_math |= is_one_of(header.name, "math.h cmath");
      }
      has_constants |= has_asked && !has_read_math;
      for (const SourceFile::Inclusion& inclusion : file.includes) {
        if (inclusion.directive == &directive) enter(project, *inclusion.file);
      }
    }
  }
};

bool has_constants(const Facts& facts, const SourceFile& file) {
  if (facts.has_flag(file, "_USE_MATH_DEFINES")) return true;
  if (!facts.defines(file, "_USE_MATH_DEFINES")) return false;
  const std::set<const SourceFile*> units = facts.project().including(file);
  return std::any_of(units.begin(), units.end(), [&](const SourceFile* root) {
    Order order = {facts.languages(*root).cuda};
    if (root->includers.empty()) order.enter(facts.project(), *root);
    return order.has_constants;
  });
}

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  std::optional<bool> has_them;
  file.for_each(kMathConstants, [&](const Tokens& tokens, int i) {
    const Token& name = tokens[i];
    if (!has_them) has_them = has_constants(facts, file);
    if (*has_them || !facts.is_system_name(file, tokens, i)) return;
    const char* const reason =
        name == "MAXFLOAT" ? "is POSIX's, and MSVC does not have it"
                           : "needs _USE_MATH_DEFINES before the first math header with MSVC";
    context.report({&file, name.begin}, text("`{}` {}", name.text, reason)).is_cured_by_dropin =
        facts.dropin_supplies(file, name.text);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "math-constant";
  rule.summary = "M_PI and its kin, which MSVC hides";
  rule.why =
      "MSVC defines them only if `_USE_MATH_DEFINES` comes before the first math header, and nvcc"
      " includes <cmath> before the source begins. The drop-in defines them.";
  rule.advice = "Pass -D_USE_MATH_DEFINES to every compile.";
  rule.symptoms = {
      {"C2065", R"(\b(M_(?:PI|E|LOG2E|LOG10E|LN2|LN10|PI_[24]|[12]_PI|2_SQRTPI|SQRT2|SQRT1_2))\b)",
       "a.cpp(2): error C2065: 'M_PI': undeclared identifier"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <cmath>
double turn() { return 2 * M_PI; }
)";
  rule.example.after = R"(
#define _USE_MATH_DEFINES
#include <cmath>
double turn() { return 2 * M_PI; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
