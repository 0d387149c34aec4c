#include "check/facts/facts.hpp"
#include "check/facts/managed_access.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kOwnTests =
    "concurrentManagedAccess cudaDevAttrConcurrentManagedAccess "
    "CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS";

// Memory that is attached to one stream, or to the host, may be touched beside other kernels.
constexpr std::string_view kAttachments = "cudaStreamAttachMemAsync cudaMemAttachHost";

void check_accesses(Context& context, const Visit& visit) {
  if (visit.on_device || !visit.node.is_function() || !visit.node.place()) return;
  const Facts& facts = context.facts;
  const SourceFile& file = *visit.node.place().file;
  if (!facts.mentions(file, "cudaMallocManaged __managed__") ||
      facts.mentions(file, kAttachments) || facts.mentions(file, kOwnTests))
    return;
  for (const Node& name : accesses_beside_a_kernel(visit.node)) {
    if (!name.shown_place()) continue;
    context
        .report(name.shown_place(), text("the host touches the managed memory of `{}` while a "
                                         "kernel may be running, which faults on Windows",
                                         name.name()))
        .advice = "Call cudaDeviceSynchronize first, or move this before the launch.";
  }
}

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  file.for_each(
      "cudaMemPrefetchAsync cudaMemAdvise cuMemPrefetchAsync cuMemAdvise",
      [&](const Tokens& tokens, int i) {
        const TokenRange call = {tokens[i - 1] == "::" ? i - 1 : i, tokens.next(i + 1)};
        if (tokens[i + 1] != "(" || !facts.is_system_name(file, tokens, i) ||
            tokens[i - 1].in("cudaError_t CUresult") ||
            contains(tokens.spell(call), "ReadMostly") ||
            contains(tokens.spell(call), "READ_MOSTLY"))
          return;
        if (facts.mentions(file, kOwnTests)) return;
        context.report(
            file, tokens[i],
            text("`{}` fails on Windows, which has no concurrent managed access", tokens[i].text));
      });
}

Rule describe() {
  Rule rule;
  rule.name = "managed-memory";
  rule.severity = Severity::warning;
  rule.summary = "A use of managed memory that fails on Windows";
  rule.why =
      "Prefetching, and advice on where memory should be, need `concurrentManagedAccess`, which "
      "no GPU has on Windows. The call builds, and returns \"invalid device ordinal\". It is only "
      "a hint, which a program may skip on such a GPU. The host must also wait for every kernel "
      "before it touches any managed memory there. The rule sees that within one function, for "
      "`__managed__` variables and the pointers that the function allocates.";
  rule.advice = "Call it only if cudaDevAttrConcurrentManagedAccess is set.";
  rule.symptoms = {{"", "(?=.*invalid device ordinal)(?=.*(?:Prefetch|Advise))",
                    "CUDA error: invalid device ordinal in cudaMemPrefetchAsync(x, n, 0)"}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
void move(CUdeviceptr x, CUmemLocation gpu) { cuMemPrefetchAsync(x, 4096, gpu, 0, 0); }
)";
  rule.example.after = R"(
void move(CUdeviceptr x, CUmemLocation gpu) {
  int can = 0;
  cuDeviceGetAttribute(&can, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, gpu.id);
  if (can) cuMemPrefetchAsync(x, 4096, gpu, 0, 0);
}
)";
  rule.on_node = check_accesses;
  rule.on_instance = check_accesses;
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
