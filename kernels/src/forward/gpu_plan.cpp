#include "forward/gpu_plan.hpp"

#include <cuport/detail/gpu_sizes.hpp>

#include <algorithm>

namespace cuport::detail::forward {
namespace {

// With fewer rows, tiles of sums leave too many threads idle.
constexpr int fewest_tiled_rows = 16;
constexpr int most_tile_rows = 128;

int power_of_two_above(std::int64_t value, int least, int most) {
  int power = least;
  while (power < value && power < most) power *= 2;
  return power;
}

int chosen(int by_tuning, int by_plan) { return by_tuning != 0 ? by_tuning : by_plan; }

// Fills in the places in shared memory, given fused.tile_rows.
void lay_out(const gpu_plan& plan, int first, int depth, fused_plan& fused) {
  constexpr int most_columns = 8;  // A tile of sums reads this many rows of weights, whole.
  const int packet = packet_bytes / plan.element_size;
  int used = 0;
  int pitches[2] = {pitch_of(plan.form.inputs(first), plan.element_size), 0};
  for (int l = 0; l < depth; ++l) {
    const int outputs = plan.form.outputs(first + l);
    const int rows =
        fused.tile_rows < fewest_tiled_rows ? outputs : round_up(outputs, most_columns);
    fused.layers[l].weights_at = used;
    used += rows * pitch_of(plan.form.inputs(first + l), plan.element_size);
    fused.layers[l].bias_at = used;
    used += round_up(outputs, packet);
    int& pitch = pitches[(l + 1) % 2];
    pitch = std::max(pitch, pitch_of(outputs, plan.element_size));
  }
  for (int half = 0; half < 2; ++half) {
    fused.values_at[half] = used;
    used += fused.tile_rows * pitches[half];
  }
  fused.shared_bytes = used * plan.element_size;
}

int smallest_tile(std::int64_t rows) { return power_of_two_above(rows, 1, fewest_tiled_rows); }

// How many layers from `first` on fit on the chip together.
int fusable_depth(const gpu_plan& plan, int first) {
  fused_plan trial{};
  trial.tile_rows = smallest_tile(plan.rows);
  int depth = 0;
  for (; first + depth < plan.form.layers() && depth < most_fused_layers; ++depth) {
    const std::int64_t inputs = plan.form.inputs(first + depth);
    if (inputs * plan.form.outputs(first + depth) > most_fused_weights) break;
    if (plan.element_size == 2) {
      if (plan.tensor_plan_for(first, depth + 1, product::half)) continue;
      break;
    }
    lay_out(plan, first, depth + 1, trial);
    if (trial.shared_bytes > plan.limits.shared_bytes_per_block) break;
  }
  return depth;
}

// The most rows that fit, as long as every multiprocessor still gets a tile.
void choose_tile(const gpu_plan& plan, int first, int depth, fused_plan& fused) {
  const int smallest = smallest_tile(plan.rows);
  const std::int64_t fair_share = plan.networks * plan.rows / plan.limits.multiprocessors;
  const int wanted = power_of_two_above(std::min(plan.rows, fair_share), smallest, most_tile_rows);
  fused.tile_rows = chosen(plan.tuned.tile_rows, wanted);
  lay_out(plan, first, depth, fused);
  while (fused.shared_bytes > plan.limits.shared_bytes_per_block) {
    fused.tile_rows /= 2;
    lay_out(plan, first, depth, fused);
  }
}

int resident_blocks(const gpu_plan& plan, const fused_plan& fused) {
  return std::max(1, plan.limits.shared_bytes_per_multiprocessor /
                         (fused.shared_bytes + reserved_shared_bytes));
}

// Enough threads that the blocks on one multiprocessor hide each other's waits.
int choose_threads(const gpu_plan& plan, const fused_plan& fused) {
  constexpr int busy_threads = 512;
  const std::int64_t tiles = plan.networks * divide_up<std::int64_t>(plan.rows, fused.tile_rows);
  const std::int64_t blocks = std::min<std::int64_t>(
      resident_blocks(plan, fused), divide_up<std::int64_t>(tiles, plan.limits.multiprocessors));
  // Single outputs leave most of a large block idle, and its barriers cost more.
  const int most =
      fused.tile_rows < fewest_tiled_rows ? most_fused_threads / 2 : most_fused_threads;
  return power_of_two_above(busy_threads / blocks, warp_size, most);
}

// The widest tiles of sums that leave no thread without one.
void choose_columns(const gpu_plan& plan, int first, int depth, fused_plan& fused) {
  fused.columns = 1;
  if (fused.tile_rows < fewest_tiled_rows) return;
  for (int l = 0; l < depth; ++l) {
    const int sums = fused.tile_rows * plan.form.outputs(first + l);
    int columns = chosen(plan.tuned.columns, 8);
    while (columns > 2 && sums < fused.threads * thread_rows * columns) columns /= 2;
    fused.layers[l].columns = columns;
    fused.columns = std::max(fused.columns, columns);
  }
}

// Blocks loop over tiles, so that they load the weights no more often than it takes to fill the
// GPU.
int choose_blocks_per_network(const gpu_plan& plan, const fused_plan& fused) {
  const int per_multiprocessor = std::min(resident_blocks(plan, fused),
                                          plan.limits.threads_per_multiprocessor / fused.threads);
  const std::int64_t at_once = std::int64_t{per_multiprocessor} * plan.limits.multiprocessors;
  return static_cast<int>(std::min(divide_up<std::int64_t>(plan.rows, fused.tile_rows),
                                   divide_up(at_once, plan.networks)));
}

fused_plan plan_fused(const gpu_plan& plan, int first, int depth) {
  fused_plan fused{};
  choose_tile(plan, first, depth, fused);
  fused.threads = chosen(plan.tuned.threads, choose_threads(plan, fused));
  choose_columns(plan, first, depth, fused);
  fused.blocks_per_network = choose_blocks_per_network(plan, fused);
  return fused;
}

int choose_lanes(const gpu_plan& plan, int layer) {
  constexpr int bytes_per_thread = 8 * packet_bytes;
  const int row_bytes = plan.form.inputs(layer) * plan.element_size;
  const int lanes = chosen(plan.tuned.threads, row_bytes / bytes_per_thread);
  return power_of_two_above(lanes, warp_size, row_product_threads);
}

}  // namespace

segment gpu_plan::segment_from(int layer) const {
  const int depth = fusable_depth(*this, layer);
  if (element_size == 2)
    return {depth > 0 ? method::fused : method::matrix_product, layer, std::max(depth, 1), 0, {}};
  if (depth > 0) return {method::fused, layer, depth, 0, plan_fused(*this, layer, depth)};
  if (rows == 1) return {method::row_product, layer, 1, choose_lanes(*this, layer), {}};
  return {method::matrix_product, layer, 1, 0, {}};
}

gpu_plan plan_for_gpu(const gpu_limits& limits, const dense::shape& form, std::int64_t networks,
                      std::int64_t rows, int element_size, const tuning& tuned) {
  gpu_plan plan{limits, form, networks, rows, element_size, tuned};
  int widest_between = 0;
  int segments = 0;
  for (int layer = 0; layer < form.layers(); ++segments) {
    const int depth = fusable_depth(plan, layer);
    if (depth == 0) plan.hidden_at = cublas_workspace_bytes;
    layer += std::max(depth, 1);
    if (layer < form.layers()) widest_between = std::max(widest_between, form.inputs(layer));
  }
  plan.hidden_bytes =
      round_up(networks * rows * widest_between * element_size, workspace_alignment);
  plan.workspace_bytes = plan.hidden_at + std::min(segments - 1, 2) * plan.hidden_bytes;
  return plan;
}

}  // namespace cuport::detail::forward
