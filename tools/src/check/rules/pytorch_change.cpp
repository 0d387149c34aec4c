#include "check/facts/facts.hpp"
#include "check/facts/removals.hpp"
#include "check/facts/syntax.hpp"
#include "check/fix/equivalences.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kHeadersWithTensor =
    "torch/extension.h torch/torch.h torch/types.h torch/all.h torch/script.h torch/python.h "
    "torch/serialize/tensor.h aten/aten.h aten/tensor.h aten/core/tensor.h";
constexpr std::string_view kCallsWithState = "THCudaMalloc THCudaFree THCState_getCurrentStream";

const std::vector<Removal>& removals() {
  static const std::vector<Removal> table = {
      {"AT_CHECK", "PyTorch 1.5", "TORCH_CHECK"},
      {"AT_WARN", "PyTorch 1.5", "TORCH_WARN"},
      {"AT_INDEX_ERROR", "PyTorch 1.5", "", "", "Write TORCH_CHECK_INDEX(false, ...)."},
      {"THC/THC.h THC/THCGeneral.h THC/THCBlas.h THC/THCTensor.h THC/THCTensorMath.h "
       "THC/THCTensorRandom.h THC/THCApply.cuh THC/THCNumerics.cuh THC/THCDeviceTensor.cuh",
       "PyTorch 1.11", "ATen/cuda/CUDAContext.h"},
      {"TH/TH.h TH/THGeneral.h TH/THMath.h", "PyTorch 1.11", "ATen/ATen.h"},
      {"THCudaCheck", "PyTorch 1.11", "C10_CUDA_CHECK", "c10/cuda/CUDAException.h"},
      {"THCublasCheck", "PyTorch 1.11", "TORCH_CUDABLAS_CHECK", "ATen/cuda/Exceptions.h"},
      {"THCCeilDiv cuda::ATenCeilDiv", "PyTorch 1.11", "at::ceil_div", "ATen/ceil_div.h"},
      {"THCRoundUp", "PyTorch 1.11", "at::round_up", "ATen/ceil_div.h"},
      {"THAssert", "PyTorch 1.11", "TORCH_INTERNAL_ASSERT", "c10/util/Exception.h"},
      {"THError THArgCheck THAssertMsg", "PyTorch 1.11", "", "",
       "Write TORCH_CHECK(condition, ...), whose other arguments are joined and are no format."},
      {"THCudaTensor THCudaIntTensor THCudaLongTensor THCTensor THFloatTensor THIntTensor "
       "THLongTensor",
       "PyTorch 1.11", "", "", "Use at::Tensor, with data_ptr<T>(), size() and resize_()."},
      {"THCNumerics", "PyTorch 1.11", "", "", "Use the plain operators, and at::numeric_limits."},
      {"THCudaBlas_Sgemm THCudaBlas_Sgemv THCudaBlas_SgemmBatched THCudaBlas_SgemmStridedBatched",
       "PyTorch 1.7", "", "",
       "Call at::mm or at::bmm, or cuBLAS with at::cuda::getCurrentCUDABlasHandle()."},
      {"ATen/cuda/CUDAGuard.h", "PyTorch 1.1", "c10/cuda/CUDAGuard.h"},
      {"ATen/CUDAGeneratorImpl.h", "PyTorch 1.11", "ATen/cuda/CUDAGeneratorImpl.h"},
      {"ATen/SparseTensorUtils.h", "PyTorch 2.1", "ATen/native/SparseTensorUtils.h"},
      {"c10::make_unique guts::make_unique torch::make_unique", "PyTorch 2", "std::make_unique",
       "memory"},
      {"torch/csrc/utils/memory.h", "PyTorch 2", "memory"},
      {"c10/util/variant.h c10::variant c10::visit c10::get_if c10::holds_alternative", "PyTorch 2",
       "", "", "Use std::variant, from <variant>."}};
  return table;
}

Finding& report_fault(Context& context, const SourceFile& file, const Token& token,
                      const std::string& message, const std::string& advice) {
  Finding& finding = context.report(file, token, message);
  finding.advice = advice;
  return finding;
}

bool is_given_to_dispatch(const Tokens& tokens, int last) {
  return tokens[last + 1] == "," &&
         starts_with(tokens[tokens[last].parent - 1].text, "AT_DISPATCH_");
}

void check_type(Context& context, const SourceFile& file, const Tokens& tokens, int i) {
  if (!tokens[i - 1].in(". ->") || tokens[i + 1] != "(" || tokens[i + 2] != ")") return;
  const auto report_at = [&](int index) -> Finding& {
    return report_fault(context, file, tokens[index],
                        "AT_DISPATCH no longer takes the result of `type()`",
                        "Give it the tensor's scalar_type().");
  };
  if (is_given_to_dispatch(tokens, i + 2))
    propose_replacement(context.facts, report_at(i), replacing(tokens[i], "scalar_type"));
  const int equals = start_of_operand(tokens, i) - 1;
  if (tokens[i + 3] != ";" || tokens[equals] != "=") return;
  for (int use = i, end = tokens.close_of(tokens[i].parent); use < end && tokens[i].in_body;
       ++use) {
    if (tokens[use] == tokens[equals - 1].text && tokens[use - 1].in("( ,") &&
        is_given_to_dispatch(tokens, use))
      report_at(use).suggestion = {inserting(tokens[use].end(), ".scalarType()")};
  }
}

void check_data(Context& context, const SourceFile& file, const Tokens& tokens, int i) {
  const int open = tokens.find("( ;", {i, tokens.size()});
  if (!tokens[i - 1].in(". -> template") || tokens[i + 1] != "<" || !tokens[open - 1].in("> >>") ||
      tokens[open + 1] != ")" || context.facts.sight().has({&file, tokens[i].begin}, Sight::kOwn) ||
      context.facts.sight().members.count({{&file, tokens[i].begin}, false}) != 0)
    return;
  Finding& finding = report_fault(context, file, tokens[i], "PyTorch deprecated `data<T>()`",
                                  "Call data_ptr<T>().");
  finding.severity = Severity::warning;
  propose_replacement(context.facts, finding, replacing(tokens[i], "data_ptr"));
}

void check_call_with_state(Context& context, const SourceFile& file, const Tokens& tokens, int i) {
  if (tokens[i + 1] != "(" || !context.facts.is_system_name(file, tokens, i)) return;
  const std::vector<TokenRange> arguments = tokens.arguments(i + 1);
  if (arguments.empty()) return;
  const bool is_stream = tokens[i] == "THCState_getCurrentStream";
  const std::string successor = is_stream ? "c10::cuda::getCurrentCUDAStream"
                                          : text("c10::cuda::CUDACachingAllocator::raw_{}",
                                                 tokens[i] == "THCudaFree" ? "delete" : "alloc");
  Finding& finding =
      report_fault(context, file, tokens[i], text("PyTorch 1.11 removed `{}`", tokens[i].text),
                   text("Call `{}`, without the state.", successor));
  const int kept = arguments.size() > 1 ? arguments[1].begin : arguments[0].end;
  finding.suggestion = {{tokens[i].begin, tokens[kept].begin, successor + "("}};
  finding.headers = {is_stream ? "c10/cuda/CUDAStream.h" : "c10/cuda/CUDACachingAllocator.h"};
}

void check(Context& context, const SourceFile& file) {
  report_removals(context, file, removals());
  const bool has_tensors = file.host != nullptr || context.facts.includes(file, kHeadersWithTensor);
  file.for_each(text("type data THCState {}", kCallsWithState), [&](const Tokens& tokens, int i) {
    if (tokens[i].reach.tests_toolkit) return;
    if (tokens[i] == "type") check_type(context, file, tokens, i);
    if (tokens[i] == "data" && has_tensors) check_data(context, file, tokens, i);
    if (tokens[i] == "THCState" && context.facts.is_system_name(file, tokens, i)) {
      report_fault(context, file, tokens[i], "PyTorch 1.11 removed `THCState`",
                   "Delete it: the calls that replace THC's take no state.");
    }
    if (tokens[i].in(kCallsWithState)) check_call_with_state(context, file, tokens, i);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "pytorch-change";
  rule.summary = "Something that PyTorch has removed from its C++ interface";
  rule.why =
      "`x.type()` in AT_DISPATCH, THC and `AT_CHECK` stop an old extension on every platform, "
      "and a port is often when PyTorch changes. `data<T>()` is deprecated, and draws a "
      "warning. `--fix` replaces it and `type()` where clang finds an `at::Tensor`, and renames "
      "`AT_CHECK` and `AT_WARN`; the other replacements are suggestions. Code under a test of "
      "PyTorch's version is passed over.";
  rule.advice = "Use the replacement, or test TORCH_VERSION_MAJOR.";
  rule.symptoms = symptoms_of(removals());
  rule.symptoms.push_back(undefined_name(text("THCState {}", kCallsWithState)));
  rule.symptoms.push_back(
      {"", "DeprecatedTypeProperties.*ScalarType|ScalarType.*DeprecatedTypeProperties",
       R"(k.cu(9): error: no suitable conversion function from "const at::DeprecatedTypeProperties" to "c10::ScalarType" exists)"});
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <ATen/ATen.h>
void clear(at::Tensor x) {
  AT_DISPATCH_FLOATING_TYPES(x.type(), "clear", [&] { *x.data<scalar_t>() = 0; });
}
)";
  rule.example.after = R"(
#include <ATen/ATen.h>
void clear(at::Tensor x) {
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "clear", [&] { *x.data_ptr<scalar_t>() = 0; });
}
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
