// One thread's way through a channel of channels-first data, or of any other strides.
//
// A plane is one sample of a channel. Its middle, `vector_positions` long, starts on its first
// 16-byte boundary and is moved in vectors. The elements on both sides are moved singly, by a
// second walk. So each plane has the same number of pieces, wherever it starts.
#pragma once

#include <cstdint>

#include "gpu_memory.cuh"
#include "gpu_plan.hpp"
#include "job.hpp"

namespace cuport::detail::bn {

__device__ inline int plane_channel(const planes_plan& plan) {
  return static_cast<int>(blockIdx.x) / plan.parts;
}
__device__ inline int plane_part(const planes_plan& plan) {
  return static_cast<int>(blockIdx.x) % plan.parts;
}

/// Takes pieces of `Width` positions, which is 1 or a whole vector, a batch at a time so that their
/// loads overlap. No thread has more pieces than one with a lower number.
template <class T, class Pass, int Width, bool Backwards>
class plane_walk {
 public:
  using S = batch_norm::statistic_t<T>;
  static constexpr int batch = Width == 1 ? 4 : 4 / Pass::inputs;

  struct alignas(Width * sizeof(T)) elements {
    T element[Width];
  };

  struct piece {
    bool exists;
    elements* output;
    elements inputs[Pass::inputs];

    __device__ void read(int index, S (&values)[Pass::inputs]) const {
      CUPORT_UNROLL
      for (int i = 0; i < Pass::inputs; ++i) values[i] = widen(inputs[i].element[index]);
    }
  };

  __device__ plane_walk(const job<S>& work, const planes_plan& plan)
      : work_(work), plan_(plan), channel_(plane_channel(plan)), sample_(work.samples) {
    if (length() == 0) return;
    // Both are below 2^30, which spares a 64-bit division.
    const int first = (plane_part(plan) * plane_threads + static_cast<int>(threadIdx.x)) * Width;
    const int step = plan.parts * plane_threads * Width;
    const auto positions = static_cast<int>(cuport::min(length(), std::int64_t{1} << 30));
    sample_ = first / positions;
    position_ = first % positions;
    sample_step_ = step / positions;
    position_step_ = step % positions;
  }

  __device__ bool done() const { return sample_ >= work_.samples; }

  __device__ void write(const piece& each, const elements& result) const {
    if constexpr (Width == 1) {
      *each.output = result;
    } else {
      // nvcc 12.0 and 13.0 split a batch's first plain assignment into a store for each element.
      uint4 bits;
      memcpy(&bits, &result, sizeof bits);
      store_vector(each.output, bits, eviction(Backwards));
    }
  }

  __device__ void read_next(piece (&pieces)[batch]) {
    CUPORT_UNROLL
    for (piece& each : pieces) {
      each = {!done(), in(work_.outputs[0]), {}};
      CUPORT_UNROLL
      for (int i = 0; i < Pass::inputs; ++i) {
        if (each.exists) each.inputs[i] = *in(work_.inputs[i]);
      }
      sample_ += sample_step_;
      position_ += position_step_;
      if (position_ >= length()) {
        position_ -= length();
        ++sample_;
      }
    }
  }

 private:
  /// This walk's positions in each plane.
  __device__ std::int64_t length() const {
    return Width == 1 ? work_.positions - plan_.vector_positions : plan_.vector_positions;
  }

  /// Where the next piece is.
  __device__ elements* in(const tensor& array) const {
    const std::int64_t sample = Backwards ? work_.samples - 1 - sample_ : sample_;
    const std::int64_t position = Backwards ? length() - Width - position_ : position_;
    T* const plane = static_cast<T*>(array.data) + sample * array.sample_stride +
                     channel_ * array.channel_stride;
    const auto before_middle =
        static_cast<int>((0 - reinterpret_cast<std::uintptr_t>(plane)) % vector_bytes / sizeof(T));
    if constexpr (Width == 1) {
      const std::int64_t skipped = position < before_middle ? 0 : plan_.vector_positions;
      return reinterpret_cast<elements*>(plane + (position + skipped) * array.position_stride);
    } else {
      return reinterpret_cast<elements*>(plane + before_middle + position);
    }
  }

  const job<S>& work_;
  const planes_plan& plan_;
  int channel_, sample_step_ = 0, position_step_ = 0;
  std::int64_t sample_, position_ = 0;
};

}  // namespace cuport::detail::bn
