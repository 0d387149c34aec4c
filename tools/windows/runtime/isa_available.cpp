// Microsoft's C++ library asks these variables which instructions the processor has.
#include <cuport_intrin_system.h>
#include <isa_availability.h>

// NOLINTBEGIN(bugprone-reserved-identifier): Microsoft's headers name them.
extern "C" {
/// The highest level.
int __isa_available = __ISA_AVAILABLE_SSE2;
/// A bit for each level.
int __isa_enabled = 1 << __ISA_AVAILABLE_SSE2;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace {

/// The bits that a level needs in CPUID's leaf 1 (ECX) and leaf 7 (EBX), and in XCR0.
struct Level {
  ISA_AVAILABILITY name;
  unsigned features;
  unsigned extended_features;
  unsigned saved_registers;
};

constexpr unsigned kSse42 = 1U << 20;
constexpr unsigned kXgetbv = 1U << 27;
constexpr unsigned kAvx = 1U << 28;
constexpr unsigned kAvx2 = 1U << 5;
constexpr unsigned kAvx512 = 0xd0030000;  // F, DQ, CD, BW and VL
constexpr unsigned kYmm = 0x06;
constexpr unsigned kZmm = 0xe6;

constexpr Level kLevels[] = {
    {__ISA_AVAILABLE_SSE42, kSse42, 0, 0},
    {__ISA_AVAILABLE_AVX, kAvx, 0, kYmm},
    {__ISA_AVAILABLE_AVX2, kAvx, kAvx2, kYmm},
    {__ISA_AVAILABLE_AVX512, kAvx, kAvx512, kZmm},
};

int ask_processor() {
  int highest[4] = {};
  int basic[4] = {};
  int extended[4] = {};
  __cpuid(highest, 0);
  __cpuid(basic, 1);
  if (highest[0] >= 7) __cpuidex(extended, 7, 0);
  const auto has = [](auto bits, unsigned needed) { return (bits & needed) == needed; };
  const auto saved = has(basic[2], kXgetbv) ? _xgetbv(0) : 0;
  for (const Level& level : kLevels) {
    if (has(basic[2], level.features) && has(extended[1], level.extended_features) &&
        has(saved, level.saved_registers)) {
      __isa_available = level.name;
      __isa_enabled |= 1 << level.name;
    }
  }
  return 0;
}

// The start-up code runs this before any constructor.
[[gnu::section(".CRT$XIC"), gnu::used]] int (*const initializer)() = ask_processor;

}  // namespace
