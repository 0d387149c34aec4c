// The compiled entry points: check, then hand over to the CPU or the GPU.
#include <cuport/batch_norm.hpp>
#include <cuport/detail/runtime/gpu.hpp>

#include <string>

#include "argument_checks.hpp"
#include "gpu_plan.hpp"
#include "job.hpp"
#include "overwritten.hpp"

namespace cuport::detail::bn {
namespace {

// Keeps workspace sizes and the GPU's grids far from overflow.
constexpr std::int64_t most_channels = std::int64_t{1} << 27;

void require_channels(std::int64_t channels) {
  if (channels >= 0 && channels <= most_channels) return;
  throw argument_error("batch_norm: there are " + std::to_string(channels) +
                       " channels, but there must be from 0 to " + std::to_string(most_channels) +
                       ".");
}

template <class T>
void run_as(const place& where, const request& call) {
  const auto work = make_job<batch_norm::statistic_t<T>>(call);
  if (work.channels == 0 || !(work.reduces || work.applies)) return;
  if (where.is_cpu()) return run_on_cpu<T>(where, work);
#if CUPORT_WITH_CUDA
  run_on_gpu<T>(where, work);
#endif
}

void merge(const place& asked, pass_kind pass, const operand& parts, const operand& totals) {
  const place where = asked.resolve();
  const bool forward = pass == pass_kind::forward;
  const char* const name = forward ? "moments" : "sums";
  const std::int64_t channels = parts.extents[2];
  argument_checks checks(where, forward ? "batch_norm::merge" : "batch_norm::backward_merge");
  checks.require_shape("parts", parts, {parts.extents[0], 3, channels});
  checks.require_shape(name, totals, {3, channels});
  checks.require_dense("parts", parts);
  checks.require_dense(name, totals);
  checks.reads("parts", parts);
  checks.writes(name, totals);
  require_channels(channels);
  if (channels == 0) return;

  const merge_job work{pass, static_cast<const double*>(parts.data), parts.extents[0], channels,
                       static_cast<double*>(totals.data)};
  if (where.is_cpu()) return merge_on_cpu(work);
#if CUPORT_WITH_CUDA
  merge_on_gpu(where, work);
#endif
}

}  // namespace

void run(const place& where, const request& call) {
  const place chosen = where.resolve();
  check(chosen, call);
  require_channels(call.input.extents[1]);
  if (call.what == step::train || call.what == step::infer || call.what == step::apply) {
    note_forward(call);
  }
  switch (call.type) {
    case element::f32:
      return run_as<float>(chosen, call);
    case element::f64:
      return run_as<double>(chosen, call);
    case element::f16:
      return run_as<float16>(chosen, call);
    case element::bf16:
      return run_as<bfloat16>(chosen, call);
  }
}

}  // namespace cuport::detail::bn

namespace cuport::batch_norm {

std::int64_t workspace_size(const place& where, std::int64_t channels) {
  detail::bn::require_channels(channels);
  const place chosen = where.resolve();
  return chosen.is_cpu()
             ? detail::bn::cpu_workspace_size(channels)
             : detail::bn::gpu_workspace_size(detail::limits_of(chosen.device()), channels);
}

void merge(const place& where, view<const double, 3> parts, view<double, 2> moments) {
  detail::bn::merge(where, detail::bn::pass_kind::forward, parts, moments);
}

void backward_merge(const place& where, view<const double, 3> parts, view<double, 2> sums) {
  detail::bn::merge(where, detail::bn::pass_kind::backward, parts, sums);
}

}  // namespace cuport::batch_norm
