#include <optional>

#include "check/facts/math_calls.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check(Context& context, const Visit& visit) {
  const std::optional<MathCall> call = as_math_call(visit);
  if (!call || !is_one_of(call->name, "floor ceil round trunc") || !call->has(Number::single))
    return;
  context
      .report(call->place,
              text("{} is a CPU intrinsic in Visual Studio 16.9, so device code cannot call it",
                   call->describe()))
      .is_cured_by_dropin = true;
}

Rule describe() {
  Rule rule;
  rule.name = "math-intrinsic";
  rule.severity = Severity::warning;
  rule.summary = "Rounding a float in device code, which VS 16.9 rejects";
  rule.why =
      "Visual Studio 16.9 sends `floor`, `ceil`, `round` and `trunc` of a float to CPU "
      "intrinsics, which device code cannot call. The drop-in cures it.";
  rule.advice = "Avoid Visual Studio 16.9, or call the function with an f suffix.";
  rule.symptoms = {
      {"", R"(calling a __host__ function\("__(?:floor|ceil|round|trunc|copysign)f?")",
       R"(k.cu(1): error: calling a __host__ function("__floorf") from a __global__ function)",
       true}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
__global__ void k(float* x) { *x = floor(*x); }
)";
  rule.example.after = R"(
__global__ void k(float* x) { *x = floorf(*x); }
)";
  rule.on_node = check;
  rule.on_instance = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
