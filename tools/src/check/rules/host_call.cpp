#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the function has a branch for the device, or tells nvcc not to look.
bool takes_care(const SourceFile& file, TokenRange extent) {
  const Tokens& code = file.code;
  return code.has("NV_IF_TARGET NV_IF_ELSE_TARGET NV_DISPATCH_TARGET", extent) ||
         std::any_of(
             file.directives.begin(), file.directives.end(), [&](const Directive& directive) {
               const bool is_near =
                   directive.next_code >= extent.begin && directive.next_code < extent.end;
               return is_near && directive.tokens.has(
                                     "__CUDA_ARCH__ nv_exec_check_disable hd_warning_disable");
             });
}

bool is_for_host_alone(const Node& function) {
  const Place place = function.place();
  if (!place ||
      (function.kind() != CXCursor_FunctionDecl && function.kind() != CXCursor_CXXMethod) ||
      function.is_device_function())
    return false;
  const Tokens& code = place.file->code;
  const int name = code.index_at(place.offset);
  // A macro may hold `constexpr`, and a lambda or a defaulted member is for both sides.
  const TokenRange head = {code.statement_start(name), name};
  for (int i = head.begin; i < head.end; ++i) {
    if (code[i] == "constexpr" || (code[i].text.size() > 1 && is_in_capitals(code[i].text)))
      return false;
  }
  return code[name] == function.name() && !code[name].in_body;
}

void check(Context& context, const Visit& visit) {
  if (!visit.on_device || !visit.call || visit.call->candidates.size() != 1) return;
  const Place place = visit.call->callee.place();
  if (!place || !is_for_host_alone(visit.call->candidates[0])) return;
  const SourceFile& file = *place.file;
  const Declaration* caller = function_around(file, file.code.index_at(place.offset));
  if (caller == nullptr || file.directive_at(place.offset) != nullptr ||
      is_for_device_alone(place) || !file.code.has("__device__", caller->head) ||
      file.code.has("template", caller->head) || takes_care(file, extent_of(file.code, *caller)))
    return;
  context.report(place, text("`{}` is for the host alone, and this function is for the device too",
                             visit.call->name));
}

Rule describe() {
  Rule rule;
  rule.name = "host-call";
  rule.severity = Severity::warning;
  rule.summary = "A host function that is called in a __host__ __device__ one";
  rule.why =
      "nvcc only warns, and a kernel that reaches the call compiles to nothing. The drop-in makes "
      "that "
      "warning an error, on Linux too. This rule sees calls of the project's own functions, "
      "outside "
      "templates; `cuport verify` sees them all.";
  rule.advice = "Mark the callee __host__ __device__, or put the call under #ifndef __CUDA_ARCH__.";
  rule.symptoms = {
      {"", R"(calling a __host__ function.* from a __host__ __device__ function)",
       R"x(k.cu(2): error #20011-D: calling a __host__ function("scale()") from a __host__ __device__ function("twice") is not allowed)x"}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
float scale() { return 2; }
__host__ __device__ float twice(float x) { return x * scale(); }
)";
  rule.example.after = R"(
__host__ __device__ float scale() { return 2; }
__host__ __device__ float twice(float x) { return x * scale(); }
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
