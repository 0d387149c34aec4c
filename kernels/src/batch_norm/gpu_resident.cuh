// The kernel for channels-first data whose channels fit in shared memory, which it reads once.
//
// A block takes one channel, or from sm_90 on a cluster of blocks does. Channels need no barrier
// between them, so some blocks load while others store. Each thread has slots of its own.
#pragma once

#include <cuport/detail/gpu_sizes.hpp>

#include <cstdint>

#include "formulas.hpp"
#include "gpu_memory.cuh"
#include "gpu_merge.cuh"
#include "gpu_plan.hpp"

namespace cuport::detail::bn {

/// Merges the partials of a warp's first `count` threads, a power of two, into the first's.
template <class Pass, class S>
__device__ partial<S> merge_in_warp(partial<S> own, int count) {
#pragma unroll 1
  for (int gap = count / 2; gap > 0; gap /= 2) {
    own = Pass::combine(own, partial<S>{__shfl_down_sync(whole_warp, own.count, gap),
                                        __shfl_down_sync(whole_warp, own.first, gap),
                                        __shfl_down_sync(whole_warp, own.second, gap)});
  }
  return own;
}

/// One thread's part. Its pieces, of `Width` neighbours each, are numbered by `turn`.
template <class T, class Pass, int Width>
class resident_worker {
 public:
  using S = batch_norm::statistic_t<T>;

  __device__ resident_worker(const job<S>& work, const resident_plan& plan, uint4* shared)
      : work_(work), plan_(plan), slots_(reinterpret_cast<piece*>(shared) + threadIdx.x) {
    channel_ = static_cast<int>(blockIdx.x / plan.parts);
    part_ = static_cast<int>(blockIdx.x) - channel_ * plan.parts;
    const int first = part_ * plan.part_pieces + thread();
    const int end = cuport::min((part_ + 1) * plan.part_pieces, plan.pieces);
    turns_ = first < end ? (end - first - 1) / threads() + 1 : 0;
    const int sample = first / plan.plane_pieces;
    start_.in_plane = first - sample * plan.plane_pieces;
    start_.offset = sample * work.inputs[0].sample_stride +
                    channel_ * work.inputs[0].channel_stride + start_.in_plane * Width;
    const int samples_in_turn = threads() / plan.plane_pieces;
    plane_step_ = threads() - samples_in_turn * plan.plane_pieces;
    offset_step_ = samples_in_turn * work.inputs[0].sample_stride + plane_step_ * Width;
  }

  __device__ void start_loading() const {
    cursor at = start_;
    if constexpr (sizeof(piece) >= 4) {
      for (int turn = 0; turn < turns_; ++turn, advance(at)) {
        CUPORT_UNROLL
        for (int i = 0; i < inputs; ++i) start_piece_copy(&slot(turn, i), &in(work_.inputs[i], at));
      }
      end_copy_group();
    } else {
      // No asynchronous copy is this small, so the loads overlap in batches.
      constexpr int batch = inputs == 1 ? 16 : 8;
#pragma unroll 1
      for (int first = 0; first < turns_; first += batch) {
        piece read[batch][inputs] = {};
        CUPORT_UNROLL
        for (int j = 0; j < batch; ++j, advance(at)) {
          CUPORT_UNROLL
          for (int i = 0; i < inputs; ++i) {
            if (first + j < turns_) read[j][i] = in(work_.inputs[i], at);
          }
        }
        CUPORT_UNROLL
        for (int j = 0; j < batch; ++j) {
          CUPORT_UNROLL
          for (int i = 0; i < inputs; ++i) {
            if (first + j < turns_) slot(first + j, i) = read[j][i];
          }
        }
      }
    }
  }

  /// The first sweep.
  __device__ partial<S> accumulate() {
    given_ = Pass::read(work_.arrays, channel_, part_ == 0 && thread() == 0);
    const coefficients<S> with = given_.affine(given_.mean, given_.spread);
    const mode how(work_.arrays);
    await_copy_groups<0>();
    sums<S> total{};
    S values[Width][Pass::first_inputs];
    if (turns_ > 0) {
      read_slots(0, values);
      total = Pass::start(values[0]);
    }
    first_activation(work_.arrays).visit([&](const auto& function) {
#pragma unroll 1
      for (int turn = 0, recenter_at = unrolled; turn < turns_; recenter_at *= 4) {
        const int stop = cuport::min(turns_, recenter_at);
#pragma unroll unrolled
        for (; turn < stop; ++turn) {
          read_slots(turn, values);
          piece gated;
          CUPORT_UNROLL
          for (int j = 0; j < Width; ++j) {
            narrow(Pass::add(total, values[j], with, function, how), gated.element[j]);
          }
          if constexpr (Pass::gates) store_piece(&slot(turn, 1), gated);
        }
        const auto count = static_cast<S>(stop * Width);
        Pass::recenter(total, count, share_of(S(1), count));
      }
    });
    return close_sums<Pass>(total, static_cast<S>(turns_ * Width));
  }

  /// Merges the partials of every thread that has this channel.
  __device__ coefficients<S> merge(partial<S> own) const {
    __shared__ partial<S> of_warp[most_threads / warp_size];
    __shared__ partial<S> of_block;
    __shared__ coefficients<S> finished;
    const int warps = threads() / warp_size;
    const bool leads = thread() < warp_size;
    own = merge_in_warp<Pass>(own, warp_size);
    if (thread() % warp_size == 0) of_warp[thread() / warp_size] = own;
    __syncthreads();
    if (leads) own = merge_in_warp<Pass>(of_warp[thread() & (warps - 1)], warps);
    if (plan_.parts > 1) {
      if (thread() == 0) of_block = own;
      publish_to_cluster();
      await_cluster();
      if (leads)
        own = merge_in_warp<Pass>(*in_block(&of_block, thread() & (plan_.parts - 1)), plan_.parts);
    }
    if (thread() == 0) finished = Pass::finish(work_.arrays, channel_, given_, own, part_ == 0);
    __syncthreads();
    if (plan_.parts > 1) arrive_in_cluster();
    return finished;
  }

  /// The second sweep.
  __device__ void normalize(coefficients<S> with) const {
    const mode how(work_.arrays);
    second_activation(work_.arrays).visit([&](const auto& function) {
      cursor at = start_;
#pragma unroll unrolled
      for (int turn = 0; turn < turns_; ++turn, advance(at)) {
        S values[Width][Pass::second_inputs];
        read_slots(turn, values);
        piece result;
        CUPORT_UNROLL
        for (int j = 0; j < Width; ++j) {
          narrow(Pass::apply(values[j], with, function, how), result.element[j]);
        }
        if constexpr (Pass::gates)
          store_piece(&in(work_.outputs[1], at), load_piece(&slot(turn, 1)));
        store_piece(&in(work_.outputs[0], at), result);
      }
    });
    // A block's shared memory must last until the others have read it.
    if (plan_.parts > 1) await_cluster();
  }

 private:
  using piece = neighbours<T, Width>;
  using first_activation = typename Pass::template first_activation<S, S>;
  using second_activation = typename Pass::template second_activation<S, S>;
  static constexpr int inputs = all_inputs<Pass>;
  static constexpr int unrolled = Width == 1 ? 4 : 1;

  struct cursor {
    std::int64_t offset;  ///< In elements, and the same in every tensor.
    int in_plane;         ///< In pieces.
  };

  __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  __device__ static int threads() { return static_cast<int>(blockDim.x); }
  __device__ static piece& in(const tensor& array, cursor at) {
    return *reinterpret_cast<piece*>(static_cast<T*>(array.data) + at.offset);
  }
  __device__ piece& slot(int turn, int input) const {
    const int index = (turn * inputs + input) * threads();
    return slots_[index];
  }

  __device__ void advance(cursor& at) const {
    at.offset += offset_step_;
    at.in_plane += plane_step_;
    if (at.in_plane < plan_.plane_pieces) return;
    at.in_plane -= plan_.plane_pieces;
    at.offset += work_.inputs[0].sample_stride - work_.positions;
  }

  template <int Inputs>
  __device__ void read_slots(int turn, S (&values)[Width][Inputs]) const {
    CUPORT_UNROLL
    for (int i = 0; i < Inputs; ++i) {
      const piece read = load_piece(&slot(turn, i));
      CUPORT_UNROLL
      for (int j = 0; j < Width; ++j) values[j][i] = widen(read.element[j]);
    }
  }

  const job<S>& work_;
  const resident_plan& plan_;
  piece* slots_;
  int channel_, part_, turns_, plane_step_;
  std::int64_t offset_step_;
  cursor start_;
  channel_values<S> given_{};
};

template <class T, class Pass, int Width, class S>
__global__ void __launch_bounds__(most_threads, 2)
    normalize_resident_planes(const __grid_constant__ job<S> work,
                              const __grid_constant__ resident_plan plan) {
  extern __shared__ uint4 shared[];
  resident_worker<T, Pass, Width> worker(work, plan, shared);
  worker.start_loading();
  const partial<S> own = worker.accumulate();
  worker.normalize(worker.merge(own));
}

}  // namespace cuport::detail::bn
