#include "check/facts/facts.hpp"
#include "check/facts/removals.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr const char* kRelease = "CCCL 3, which comes with CUDA 13,";

/// For a name whose successor came only with CCCL 2.8.
Removal by_version(const std::string& name, const std::string& successor,
                   const std::string& header) {
  return {name, kRelease, "::" + successor, header,
          text("Use `{}` from <{}> where CUB_VERSION is 200800 or more.", successor, header)};
}

Removal by_hand(const std::string& names, const std::string& advice) {
  return {names, kRelease, "", "", advice};
}

const std::vector<Removal>& removals() {
  static const std::vector<Removal> table = {
      by_version("cub::Max", "cuda::maximum<>", "cuda/functional"),
      by_version("cub::Min", "cuda::minimum<>", "cuda/functional"),
      by_version("cub::LaneId", "cuda::ptx::get_sreg_laneid", "cuda/ptx"),
      by_version("cub::WarpId", "cuda::ptx::get_sreg_warpid", "cuda/ptx"),
      by_version("cub::LaneMaskLt", "cuda::ptx::get_sreg_lanemask_lt", "cuda/ptx"),
      by_version("cub::LaneMaskLe", "cuda::ptx::get_sreg_lanemask_le", "cuda/ptx"),
      by_version("cub::LaneMaskGt", "cuda::ptx::get_sreg_lanemask_gt", "cuda/ptx"),
      by_version("cub::LaneMaskGe", "cuda::ptx::get_sreg_lanemask_ge", "cuda/ptx"),
      by_version("cub::DivideAndRoundUp", "cuda::ceil_div", "cuda/cmath"),
      {"cub::Sum", kRelease, "::cuda::std::plus<>", "cuda/std/functional"},
      {"cub::Difference", kRelease, "::cuda::std::minus<>", "cuda/std/functional"},
      {"cub::Division", kRelease, "::cuda::std::divides<>", "cuda/std/functional"},
      {"cub::Equality", kRelease, "::cuda::std::equal_to<>", "cuda/std/functional"},
      {"cub::Inequality", kRelease, "::cuda::std::not_equal_to<>", "cuda/std/functional"},
      {"cub::CTA_SYNC", kRelease, "__syncthreads"},
      {"cub::CTA_SYNC_AND", kRelease, "__syncthreads_and"},
      {"cub::CTA_SYNC_OR", kRelease, "__syncthreads_or"},
      {"cub::WARP_SYNC", kRelease, "__syncwarp"},
      {"cub::ConstantInputIterator", kRelease, "thrust::constant_iterator",
       "thrust/iterator/constant_iterator.h"},
      {"cub::CountingInputIterator", kRelease, "thrust::counting_iterator",
       "thrust/iterator/counting_iterator.h"},
      by_hand("cub::TransformInputIterator",
              "Use thrust::transform_iterator<Function, Iterator, Value, Value>."),
      {"cub/iterator/constant_input_iterator.cuh", kRelease, "thrust/iterator/constant_iterator.h"},
      {"cub/iterator/counting_input_iterator.cuh", kRelease, "thrust/iterator/counting_iterator.h"},
      {"cub/iterator/transform_input_iterator.cuh", kRelease,
       "thrust/iterator/transform_iterator.h"},
      by_hand("cub::DiscardOutputIterator cub/iterator/discard_output_iterator.cuh",
              "Use thrust::discard_iterator."),
      by_hand("CUB_MAX CUB_MIN cub::max cub::min", "Call max or min, with arguments of one type."),
      by_hand("CUB_QUOTIENT_CEILING CUB_QUOTIENT_FLOOR CUB_ROUND_UP_NEAREST CUB_ROUND_DOWN_NEAREST",
              "Write the division out: (a + b - 1) / b rounds up."),
      by_hand(
          "cub::WARP_ALL cub::WARP_ANY cub::WARP_BALLOT cub::SHFL_IDX_SYNC",
          "Call __all_sync, __any_sync, __ballot_sync or __shfl_sync, which take the mask first."),
      by_hand("cub::BFI cub::PRMT cub::IADD3 cub::SHL_ADD cub::SHR_ADD cub::FMUL_RZ cub::FFMA_RZ "
              "cub::ThreadTrap",
              "Write the arithmetic out, or call __byte_perm, __fmul_rz, __fmaf_rz or __trap."),
      by_hand("cub::Int2Type",
              "Use std::integral_constant<int, N>, whose VALUE is called `value`."),
      by_hand("cub::FpLimits thrust::numeric_limits",
              "Use cuda::std::numeric_limits, from <cuda/std/limits>."),
      by_hand("cub::ArrayWrapper", "Use cuda::std::array."),
      by_hand("cub::Swap", "Call thrust::swap."),
      by_hand("cub::Mutex", "Use std::mutex."),
      by_hand("cub::AliasTemporaries",
              "Divide the temporary storage yourself, in multiples of 256 bytes."),
      by_hand("cub::GridBarrier cub::GridBarrierLifetime cub/grid/grid_barrier.cuh",
              "Call cooperative_groups::this_grid().sync() in a cooperative launch."),
      by_hand("cub::DeviceSpmv cub/device/device_spmv.cuh", "Call cusparseSpMV."),
      by_hand("thrust::unary_function thrust::binary_function",
              "Delete this base class; nothing needs it."),
      by_hand("thrust::identity", "Write a functor that returns its argument as the type."),
      by_hand("thrust::not1 thrust::not2", "Call thrust::not_fn, or write the negated functor."),
      by_hand("thrust::optional thrust::nullopt thrust/optional.h",
              "Use cuda::std::optional, from <cuda/std/optional>."),
      by_hand("thrust::null_type", "Delete it: a tuple takes any number of types."),
      by_hand("thrust::void_t thrust::remove_cvref thrust::remove_cvref_t",
              "Use the same name from <cuda/std/type_traits>."),
      by_hand("thrust::async thrust/async/copy.h thrust/async/for_each.h thrust/async/reduce.h "
              "thrust/async/scan.h thrust/async/sort.h thrust/async/transform.h",
              "Call the plain algorithm with thrust::cuda::par_nosync.on(stream).")};
  return table;
}

void check(Context& context, const SourceFile& file) {
  // A project that has its own copy of CUB is not affected by the toolkit's.
  if (!context.facts.project().has_header("cub/util_type.cuh"))
    report_removals(context, file, removals());
}

Rule describe() {
  Rule rule;
  rule.name = "cccl-change";
  rule.summary = "Something that CCCL 3 removed from CUB or Thrust";
  rule.why =
      "CUDA 13 comes with CCCL 3, which has no `cub::Max`, `cub::Sum`, `cub::LaneId` or "
      "`thrust::unary_function`, on any platform. `--fix` replaces `cub::Sum`, `cub::Equality`, "
      "and `cub::CTA_SYNC` and its kin; the other replacements are suggestions. Names are found "
      "with their namespace.";
  rule.advice = "Use the replacement, or test CUB_VERSION.";
  rule.symptoms = symptoms_of(removals());
  rule.example.file = "a.cu";
  rule.example.before = R"(
__global__ void wait() { cub::CTA_SYNC(); }
)";
  rule.example.after = R"(
__global__ void wait() { __syncthreads(); }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
