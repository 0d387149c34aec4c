// The arrays may be on a GPU, where the host cannot look without waiting, so the record is kept
// here. It has a fixed size, since no call may allocate. A layer that loses its slot to another
// goes unchecked, but that other one is then checked in its place.
#include "overwritten.hpp"

#include <array>
#include <atomic>
#include <cstdint>

namespace cuport::detail::bn {
namespace {

constexpr int slot_bits = 14;
// 2^64 over the golden ratio: a product's top bits then depend on every bit of the other factor.
constexpr std::uint64_t scatter = 0x9e3779b97f4a7c15;

// Both passes of a layer are given the same input and the same mean.
std::uint64_t mark_of(const request& call) {
  const bool inference = call.what == step::infer || call.what == step::inference_backward;
  const void* mean = (inference ? call.running_mean : call.saved_mean).data;
  const std::uint64_t input = reinterpret_cast<std::uintptr_t>(call.input.data) * scatter;
  return (((input ^ (input >> 32)) + reinterpret_cast<std::uintptr_t>(mean)) * scatter) | 1;
}

std::atomic<std::uint64_t>& slot_for(std::uint64_t mark) {
  static std::array<std::atomic<std::uint64_t>, std::size_t{1} << slot_bits> slots;
  return slots[mark >> (64 - slot_bits)];
}

}  // namespace

void note_forward(const request& call) {
  if (call.input.empty()) return;
  const std::uint64_t mark = mark_of(call);
  if (call.output.data == call.input.data) {
    slot_for(mark) = mark;
  } else if (slot_for(mark) == mark) {
    slot_for(mark) = 0;
  }
}

bool input_was_overwritten(const request& call) {
  const std::uint64_t mark = mark_of(call);
  return slot_for(mark) == mark;
}

}  // namespace cuport::detail::bn
