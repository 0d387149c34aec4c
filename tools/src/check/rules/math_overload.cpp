#include <optional>

#include "check/facts/math_calls.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_host_only(const MathCall& call) {
  if (call.compares() || is_one_of(call.name, "isnormal fpclassify")) return true;
  if (call.classifies()) {
    if (call.has(Number::wrapper) || (call.is_qualified && call.name != "signbit")) return true;
  }
  if (call.name == "scalbn" && call.has_float()) return true;
  if (call.has_int_exponent) return call.arguments[0] == Number::integer;
  if (call.has(Number::integer)) return true;
  if (call.name == "copysign" && !call.is_qualified) return false;
  return call.has(Number::real) && (call.has_float() || call.has(Number::wrapper));
}

void check(Context& context, const Visit& visit) {
  const std::optional<MathCall> call = as_math_call(visit);
  if (!call || !is_host_only(*call)) return;
  Finding& finding = context.report(
      call->place, text("{} has only a host overload with {}, so device code cannot call it",
                        call->describe(), call->name == "pow" ? "MSVC before 19.28" : "MSVC"));
  finding.is_cured_by_dropin = true;
  finding.is_guess_about_template = call->has(Number::generic);
}

Rule describe() {
  Rule rule;
  rule.name = "math-overload";
  rule.summary = "A math call in device code that only has a host overload";
  rule.why =
      "MSVC's <cmath> sends integer and mixed arguments to templates that CUDA does not mark "
      "`__device__`. The call is an error, or in a `__host__ __device__` function a warning and "
      "an empty kernel. The drop-in adds the overloads.";
  rule.advice = "Call the function of that name in <cuport/math.hpp>.";
  rule.symptoms = {
      {"",
       R"(calling a __host__ function\("(?:\w+ )?(?:std)?(?:::)?(?:pow|sqrt|cbrt|exp2?|log(?:2|10|1p)?|a?(?:sin|cos|tan)h?|atan2|f?abs|fmod|fm(?:ax|in|a)|hypot|floor|ceil|l?l?round|trunc|copysign|signbit|is(?:nan|inf|finite|normal)) ?<)",
       R"(k.cu(1): error: calling a __host__ function("pow<float, double, (int)0> ") from a kernel)",
       true},
      {"", "Unresolved extern function '_Z3pow[df]i'",
       "ptxas fatal   : Unresolved extern function '_Z3powdi'", true}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
__global__ void k(float* x) { *x = pow(*x, -0.5); }
)";
  rule.example.after = R"(
__global__ void k(float* x) { *x = pow(*x, -0.5f); }
)";
  rule.on_node = check;
  rule.on_instance = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
