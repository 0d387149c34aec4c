#include <optional>

#include "check/facts/expressions.hpp"
#include "check/facts/math_calls.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check_power(Context& context, const Visit& visit) {
  const std::optional<MathCall> call = as_math_call(visit);
  if (!call || !call->has_int_exponent || !may_be_float(call->arguments[0])) return;
  context
      .report(call->place, text("{} gives float with MSVC 19.27 and NVRTC{}, and double elsewhere",
                                call->describe(), call->condition()))
      .is_guess_about_template = call->has(Number::generic);
}

/// Whether the text is a literal that is too short to give more than 32 bits in base 16 or less.
bool is_short_number(const Node& digits) {
  constexpr std::size_t kMostDigits = 7;
  const Node literal = digits.as_written();
  return literal.kind() == CXCursor_StringLiteral && characters_of(literal).size() <= kMostDigits;
}

void check(Context& context, const Visit& visit) {
  if (!visit.call) return;
  check_power(context, visit);
  const Call& call = *visit.call;
  if (call.arguments.empty() || (call.candidates.size() == 1 && call.candidates[0].is_in_project()))
    return;
  const auto report = [&](std::string_view verb, const std::string& wide_function) {
    if (!call.callee.place()) return;
    context
        .report(
            call.callee.place(),
            text("`{}` {} a long, which on Windows cannot hold this 64-bit value", call.name, verb))
        .advice = text("Call `{}`.", wide_function);
  };
  if (is_one_of(call.name, "labs ldiv")) {
    const Origin origin = Origins().of(call.arguments[0]);
    if (origin.is_wide || !origin.longs.empty()) report("takes", "l" + call.name);
  } else if (is_one_of(call.name, "lround lroundf lroundl lrint lrintf lrintl")) {
    // A rounded size is seldom large, where one that a user gives often is.
    const Origin destination = destination_of(visit);
    if (destination.is_wide && !destination.is_size) report("gives", "l" + call.name);
  } else if (is_one_of(call.name, "strtol strtoul wcstol wcstoul atol stol stoul")) {
    if (destination_of(visit).is_wide && !is_short_number(call.arguments[0]))
      report("gives", call.name + "l");
  }
}

Rule describe() {
  Rule rule;
  rule.name = "host-dependent-type";
  rule.severity = Severity::warning;
  rule.summary = "A call whose type depends on the host";
  rule.why =
      "`pow(float, int)` gives float with MSVC 19.27 and NVRTC, and double elsewhere. `labs`, "
      "`atol`, `strtol`, `lround` and their kin pass a value through `long`, which has 32 bits on"
      " Windows; they are reported where the value comes from, or goes to, a type of 64 bits.";
  rule.advice =
      "Call the function of that name in <cuport/math.hpp>, or give both arguments one type.";
  rule.example.file = "a.cu";
  rule.example.before = R"(
__global__ void k(float* x) { *x = pow(*x, 2); }
)";
  rule.example.after = R"(
__global__ void k(float* x) { *x = pow(*x, 2.0f); }
)";
  rule.on_node = check;
  rule.on_instance = check_power;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
