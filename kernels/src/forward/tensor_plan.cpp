#include "forward/tensor_plan.hpp"

#include <cuport/detail/gpu_sizes.hpp>

#include <algorithm>

namespace cuport::detail::forward {
namespace {

constexpr int schedulers = 4;  // On one multiprocessor.
constexpr int first_with_tf32 = 80;
constexpr int most_blocks = 32;
// With fewer rounds of blocks, the last one leaves too much of the GPU idle.
constexpr int fewest_rounds = 2;
// With fewer weights, a fragment is mostly padding.
constexpr int fewest_float_weights = 128;
// With fewer of these, laying out the weights takes longer than the plain kernel's whole work.
constexpr int fewest_float_rows = 48;
constexpr std::int64_t fewest_float_products = 1 << 25;
// Hopper's instruction reaches its speed from 64 outputs.
constexpr int fewest_warpgroup_groups = 4;
// The kernel counts rows in an int.
constexpr std::int64_t most_rows = 1 << 30;

// On the other GPUs, TF32 is at most twice as fast as float, and a split product takes three.
bool has_fast_tf32(const gpu_limits& limits) {
  return limits.architecture == 80 || limits.architecture == 90 || limits.architecture / 10 == 10;
}

bool is_faster(const gpu_limits& limits, std::int64_t weights, std::int64_t networks,
               std::int64_t rows, product kind) {
  if (kind == product::half) return true;
  return rows >= fewest_float_rows && weights >= fewest_float_weights &&
         networks * rows >= fewest_float_products / weights &&
         (kind == product::tf32 || has_fast_tf32(limits));
}

int resident_blocks(const gpu_limits& limits, const tensor_plan& plan, int threads) {
  return std::clamp(
      std::min(limits.shared_bytes_per_multiprocessor / (plan.shared_bytes + reserved_shared_bytes),
               resident_threads(plan.kind, plan.groups, plan.team) / threads),
      1, most_blocks);
}

// With many networks, small blocks hide each other's loading of weights. With few, one large block
// loads them once for its multiprocessor.
int choose_threads(const gpu_limits& limits, const tensor_plan& plan, std::int64_t networks,
                   std::int64_t turns) {
  const int most = resident_threads(plan.kind, plan.groups, plan.team);
  for (int threads = plan.team * warp_size; threads < most; threads += plan.team * warp_size) {
    const int blocks = resident_blocks(limits, plan, threads);
    const bool all_at_once =
        threads / warp_size >=
        std::max<std::int64_t>(turns, plan.fragments / staging_batch(plan.groups));
    if (all_at_once || (blocks * threads == most &&
                        networks >= std::int64_t{blocks} * limits.multiprocessors * fewest_rounds))
      return threads;
  }
  return most;
}

bool suits_warpgroups(const gpu_limits& limits, const tensor_plan& plan, std::int64_t networks,
                      std::int64_t rows) {
  if (rows <= std::int64_t{warpgroup - 1} * strip_rows) return false;
  // Single warps with two strips each may finish in one round, where warpgroups would need two.
  const int rows_at_once = resident_threads(plan.kind, plan.groups, 1) / warp_size * 2 * strip_rows;
  return strips_of(plan.kind, plan.groups, 1) == 1 ||
         networks * rows > std::int64_t{rows_at_once} * limits.multiprocessors;
}

// The kernel's number of groups, or 0 if a layer is too wide.
int groups_for(const dense::shape& form, int first, int depth) {
  int groups = 1;
  for (int l = 0; l < depth; ++l) {
    const int inputs = form.inputs(first + l);
    if (std::max(inputs, form.outputs(first + l)) > most_groups * group_width) return 0;
    // The first of several layers takes its inputs from memory, a group at a time.
    while ((l > 0 || depth == 1) && groups * group_width < inputs) groups *= 2;
  }
  return groups;
}

}  // namespace

std::optional<tensor_plan> plan_tensor_cores(const gpu_limits& limits, const dense::shape& form,
                                             int first, int depth, std::int64_t networks,
                                             std::int64_t rows, product kind, const tuning& tuned) {
  if (limits.architecture < first_with_tf32 || tuned.without_tensor_cores) return std::nullopt;
  tensor_plan plan{};
  plan.kind = kind;
  plan.groups = groups_for(form, first, depth);
  if (plan.groups == 0) return std::nullopt;
  int biases = 0;
  std::int64_t weights = 0;
  for (int l = 0; l < depth; ++l) {
    const int inputs = form.inputs(first + l);
    const int outputs = form.outputs(first + l);
    const bool is_last = l + 1 == depth;
    const int input_groups =
        round_up(divide_up(inputs, group_width), l == 0 && !is_last ? 1 : span_of(plan.groups));
    const int tiles = is_last ? divide_up(outputs, tile_width) : 2 * plan.groups;
    const int fragments = tiles * (is_last ? plan.groups : input_groups);
    plan.layers[l] = {plan.fragments, fragments, biases};
    plan.fragments += fragments;
    biases += tiles * tile_biases;
    weights += std::int64_t{inputs} * outputs;
  }
  plan.shared_bytes = plan.fragments * fragment_bytes(kind) + biases * int{sizeof(float)};
  if (plan.shared_bytes > limits.shared_bytes_per_block || rows > most_rows ||
      (tuned.threads == 0 && !is_faster(limits, weights, networks, rows, kind)))
    return std::nullopt;

  const bool can_team =
      limits.architecture == 90 && depth > 1 && plan.groups >= fewest_warpgroup_groups;
  const bool should_team = tuned.threads != 0 ? tuned.threads % (warpgroup * warp_size) == 0
                                              : suits_warpgroups(limits, plan, networks, rows);
  plan.team = can_team && should_team ? warpgroup : 1;
  // A turn is the rows that a warp takes at once.
  const std::int64_t turns =
      divide_up<std::int64_t>(rows, strips_of(kind, plan.groups, plan.team) * strip_rows);
  plan.threads = tuned.threads != 0
                     ? std::min(tuned.threads, resident_threads(kind, plan.groups, plan.team))
                     : choose_threads(limits, plan, networks, turns);
  // Blocks loop over rows, so that they load the weights no more often than it takes to fill the
  // GPU.
  const std::int64_t at_once =
      std::int64_t{resident_blocks(limits, plan, plan.threads)} * limits.multiprocessors;
  plan.blocks_per_network = static_cast<int>(
      std::min(divide_up<std::int64_t>(turns, std::min(plan.threads / warp_size, schedulers)),
               std::max<std::int64_t>(at_once / networks, 1)));
  return plan;
}

}  // namespace cuport::detail::forward
