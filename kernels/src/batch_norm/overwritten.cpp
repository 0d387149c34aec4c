// The arrays may be on a GPU, where the host cannot look without waiting, so the record is kept
// here. Both passes of a layer are given the same mean, and the record of a mean speaks of its
// latest forward pass alone: allocators use addresses again, so an older one says nothing.
//
// The table has a fixed size, since no call may allocate. A layer that loses its slot to another
// goes unchecked, but that other one is then checked in its place.
#include "overwritten.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace cuport::detail::bn {
namespace {

constexpr int slot_bits = 14;
// A slot's upper half stands for a mean, and its lower half for the input that was overwritten.
constexpr std::uint64_t mean_half = ~std::uint64_t{0} << 32;

std::uint64_t scattered(const void* address) {
  // 2^64 over the golden ratio: the product's top bits depend on every bit of the address.
  return reinterpret_cast<std::uintptr_t>(address) * std::uint64_t{0x9e3779b97f4a7c15};
}

std::uint64_t mark_of(const void* mean, const void* input) {
  return (scattered(mean) & mean_half) | scattered(input) >> 32 | 1;
}

std::atomic<std::uint64_t>& slot_for(const void* mean) {
  static std::array<std::atomic<std::uint64_t>, std::size_t{1} << slot_bits> slots;
  return slots[scattered(mean) >> (64 - slot_bits)];
}

const void* running_mean_in(const operand& saved_layer) {
  if (saved_layer.empty()) return nullptr;
  return static_cast<const std::byte*>(saved_layer.data) +
         2 * saved_layer.strides[0] * saved_layer.element_size;
}

}  // namespace

void note_forward(const request& call) {
  if (call.input.empty()) return;
  const std::array<const void*, 3> means = {call.saved_mean.data, call.running_mean.data,
                                            running_mean_in(call.saved_layer)};
  for (const void* mean : means) {
    if (mean == nullptr) continue;
    std::atomic<std::uint64_t>& slot = slot_for(mean);
    const std::uint64_t mark = mark_of(mean, call.input.data);
    if (call.output.data == call.input.data) {
      slot = mark;
    } else if ((slot & mean_half) == (mark & mean_half)) {
      slot = 0;
    }
  }
}

bool input_was_overwritten(const request& call) {
  const void* mean =
      (call.what == step::inference_backward ? call.running_mean : call.saved_mean).data;
  return !call.input.empty() && slot_for(mean) == mark_of(mean, call.input.data);
}

}  // namespace cuport::detail::bn
