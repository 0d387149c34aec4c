// The kernels for channels-first data, and for any other strides: a block takes one part of one
// channel.
#pragma once

#include <cooperative_groups.h>

#include <cstdint>

#include "formulas.hpp"
#include "gpu_memory.cuh"
#include "gpu_merge.cuh"
#include "gpu_plan.hpp"
#include "gpu_plane_walk.cuh"

namespace cuport::detail::bn {

template <class S>
struct thread_sums {
  sums<S> total{};
  std::int64_t count = 0;
  std::int64_t recenter_at = 0;
};

/// The first pass over this thread's pieces of one width.
template <class T, class Pass, int Width, class S>
__device__ void accumulate_pieces(const job<S>& work, const planes_plan& plan,
                                  const coefficients<S>& with, thread_sums<S>& own) {
  using walk_type = plane_walk<T, Pass, Width, false>;
  walk_type walk(work, plan);
  const activation<S> act = activation_of<S>(work.arrays);
  while (!walk.done()) {
    typename walk_type::piece pieces[walk_type::batch];
    S values[Pass::inputs];
    walk.read_next(pieces);
    pieces[0].read(0, values);
    if (own.count == 0) own.total = Pass::start(values);
    CUPORT_UNROLL
    for (const auto& each : pieces) {
      if (!each.exists) continue;
      CUPORT_UNROLL
      for (int j = 0; j < Width; ++j) {
        each.read(j, values);
        Pass::add(own.total, values, with, act);
      }
      own.count += Width;
    }
    if (own.count >= own.recenter_at) {
      const auto count = static_cast<S>(own.count);
      Pass::recenter(own.total, count, share_of(S(1), count));
      own.recenter_at = 4 * own.count;
    }
  }
}

/// The second pass over this thread's pieces of one width.
template <class T, class Pass, int Width, bool Backwards, class S>
__device__ void normalize_pieces(const job<S>& work, const planes_plan& plan,
                                 const coefficients<S>& with) {
  using walk_type = plane_walk<T, Pass, Width, Backwards>;
  walk_type walk(work, plan);
  const activation<S> act = activation_of<S>(work.arrays);
  while (!walk.done()) {
    typename walk_type::piece pieces[walk_type::batch];
    walk.read_next(pieces);
    CUPORT_UNROLL
    for (const auto& each : pieces) {
      if (!each.exists) continue;
      typename walk_type::elements result;
      CUPORT_UNROLL
      for (int j = 0; j < Width; ++j) {
        S values[Pass::inputs];
        S out[Pass::outputs];
        each.read(j, values);
        Pass::apply(values, with, act, out);
        narrow(out[0], result.element[j]);
      }
      walk.write(each, result);
    }
  }
}

template <class T, class Pass, class S>
__device__ partial<S> accumulate_planes(const job<S>& work, const planes_plan& plan) {
  const coefficients<S> with = Pass::prepare(work.arrays, plane_channel(plan));
  thread_sums<S> own;
  accumulate_pieces<T, Pass, pack<T>::size>(work, plan, with, own);
  accumulate_pieces<T, Pass, 1>(work, plan, with, own);
  return close_sums<Pass>(own.total, static_cast<S>(own.count));
}

template <class T, class Pass, bool Backwards, class S>
__device__ void normalize_planes(const job<S>& work, const planes_plan& plan,
                                 coefficients<S> with) {
  normalize_pieces<T, Pass, pack<T>::size, Backwards>(work, plan, with);
  normalize_pieces<T, Pass, 1, Backwards>(work, plan, with);
}

/// Both passes; with exchange::launches, the first alone. The second runs backwards, to meet the
/// pieces that L2 still holds.
template <class T, class Pass, class S>
__global__ void __launch_bounds__(plane_threads, resident_plane_blocks)
    reduce_and_apply_planes(const __grid_constant__ job<S> work,
                            const __grid_constant__ planes_plan plan, mailbox<S> mail) {
  __shared__ partial<S> tree[plane_threads];
  __shared__ coefficients<S> finished;
  const partial<S> own = accumulate_planes<T, Pass>(work, plan);

  const int channel = plane_channel(plan);
  const auto posted = [&](int part) -> partial<S>& {
    return mail.partials[part * work.channels + channel];
  };
  const auto finish = [&](int, partial<S> total) {
    const bool owner = plane_part(plan) == 0;
    finished =
        Pass::finish(work.arrays, channel, Pass::read(work.arrays, channel, owner), total, owner);
  };
  merge_columns<Pass, 1>(
      1, plane_threads, tree, [&](int, int) { return own; },
      [&](int, partial<S> total) {
        if (plan.how == exchange::block) return finish(0, total);
        posted(plane_part(plan)) = total;
      });
  if (plan.how == exchange::launches) return;
  if (plan.how == exchange::grid) {
    cooperative_groups::this_grid().sync();
    merge_columns<Pass, 1>(
        1, plan.parts, tree, [&](int, int part) { return posted(part); }, finish);
  }
  __syncthreads();
  normalize_planes<T, Pass, true>(work, plan, finished);
}

template <class T, class Pass, class S>
__global__ void __launch_bounds__(plane_threads, resident_plane_blocks)
    apply_planes(const __grid_constant__ job<S> work, const __grid_constant__ planes_plan plan,
                 mailbox<S> mail) {
  const int channel = plane_channel(plan);
  const bool owner = plane_part(plan) == 0 && threadIdx.x == 0;
  normalize_planes<T, Pass, false>(
      work, plan,
      work.reduces ? mail.finished[channel] : Pass::recall(work.arrays, channel, owner));
}

}  // namespace cuport::detail::bn
