#include <algorithm>
#include <optional>

#include "check/facts/facts.hpp"
#include "check/facts/math_calls.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool operators_are_removed(const Facts& facts) {
  if (!facts.has_flag("CUDAExtension") && !facts.has_flag("-D__CUDA_NO_HALF_OPERATORS__"))
    return false;
  if (facts.has_flag("-U__CUDA_NO_HALF_OPERATORS__")) return false;
  // A project that names the macro copes with it.
  const auto& sources = facts.project().sources();
  return std::none_of(sources.begin(), sources.end(), [](const SourceFile* file) {
    return std::any_of(file->directives.begin(), file->directives.end(),
                       [](const Directive& directive) {
                         return directive.tokens.has("__CUDA_NO_HALF_OPERATORS__");
                       });
  });
}

void check(Context& context, const Visit& visit) {
  const std::optional<Call>& call = visit.call;
  if (!visit.on_device || !call || !is_arithmetic_operator(call->name)) return;
  if (call->arguments.empty() || call->candidates.size() != 1 || !visit.node.begin()) return;
  const std::string type = spelling_of(innermost(call->arguments[0].type()));
  if (call->candidates[0].is_in_project() || !ends_with(type, "__half") ||
      !operators_are_removed(context.facts))
    return;
  context.report(
      visit.node.begin(),
      text("`{}` on __half is removed by -D__CUDA_NO_HALF_OPERATORS__, which PyTorch passes",
           call->name));
}

Rule describe() {
  Rule rule;
  rule.name = "half-operator";
  rule.summary = "An operator on __half where PyTorch's flags remove it";
  rule.why =
      "PyTorch's CUDAExtension passes `-D__CUDA_NO_HALF_OPERATORS__`, so arithmetic on `__half` "
      "finds no operator.";
  rule.advice = "Pass -U__CUDA_NO_HALF_OPERATORS__, or call __hadd and its kin.";
  rule.symptoms = {{"",
                    R"(no operator "[^"]+" matches these operands[\s\S]*(?:__half|__nv_bfloat16))",
                    R"(k.cu(2): error: no operator "+" matches these operands: __half + __half)"}};
  rule.example.file = "a.cu";
  rule.example.options = "-D__CUDA_NO_HALF_OPERATORS__";
  rule.example.before = R"(
#include <cuda_fp16.h>
__device__ __half twice(__half h) { return h + h; }
)";
  rule.example.after = R"(
#include <cuda_fp16.h>
__device__ __half twice(__half h) { return __hadd(h, h); }
)";
  rule.on_node = check;
  rule.on_instance = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
