// Prints what cl.exe's scalar intrinsics give for seeded inputs. GCC prints what they must give.
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _MSC_VER
#include <intrin.h>
#include <windows.h>
#define SHOW(intrinsic, meaning) printf("%s: %llx\n", #intrinsic, (unsigned long long)(intrinsic))
using Long = long;
extern "C" int __isa_available;
#else
#include <cpuid.h>
#define SHOW(intrinsic, meaning) printf("%s: %llx\n", #intrinsic, (unsigned long long)(meaning))
using Long = int;
using Wide = unsigned __int128;
using SignedWide = __int128;
#endif

namespace {

void arithmetic(uint64_t a, uint64_t b, uint64_t c) {
  const auto x = static_cast<int64_t>(a);
  const auto y = static_cast<int64_t>(b);
  const auto a32 = static_cast<uint32_t>(a);
  const auto b32 = static_cast<uint32_t>(b);
  const auto carry = static_cast<unsigned char>(c & 1);
  const uint64_t divisor = c | 1ULL << 63;
  const int count = static_cast<int>(c & 63);
  uint64_t out = 0;
  int64_t signed_out = 0;
  uint32_t out32 = 0;
  int signed_out32 = 0;
  SHOW(_umul128(a, b, &out), a * b);
  SHOW(out, Wide{a} * b >> 64);
  SHOW(__mulh(x, y), SignedWide{x} * y >> 64);
  SHOW(__emul(int(x), int(y)), int64_t{int(x)} * int(y));
  SHOW(_addcarry_u64(carry, a, b, &out), (Wide{a} + b + carry) >> 64);
  SHOW(out, a + b + carry);
  SHOW(_subborrow_u32(carry, a32, b32, &out32), a32 < uint64_t{b32} + carry);
  SHOW(out32, a32 - b32 - carry);
  SHOW(_udiv128(a >> 1, b, divisor, &out), (Wide{a >> 1} << 64 | b) / divisor);
  SHOW(out, (Wide{a >> 1} << 64 | b) % divisor);
  SHOW(_div128(x >> 63, x, y >> 20, &signed_out), x / (y >> 20));
  SHOW(signed_out, x % (y >> 20));
  SHOW(_udiv64(a >> 2, b32 | 1U << 31, &out32), (a >> 2) / (b32 | 1U << 31));
  SHOW(_div64(x >> 20, -99991, &signed_out32), (x >> 20) / -99991);
  SHOW(signed_out32, (x >> 20) % -99991);
  SHOW(__shiftleft128(a, b, count), (Wide{b} << 64 | a) << count >> 64);
  SHOW(__ll_rshift(x, count), x >> count);
  SHOW(_rotl64(a, count), (Wide{a} << 64 | a) << count >> 64);
  SHOW(_byteswap_uint64(a), __builtin_bswap64(a));
  SHOW(__popcnt64(a), __builtin_popcountll(a));
  SHOW(_tzcnt_u32(a32 & 6), (a32 & 6) != 0 ? __builtin_ctz(a32 & 6) : 32);
  SHOW(_tzcnt_u64(a << 63), (a & 1) != 0 ? 63 : 64);
  SHOW(__lzcnt64(a & 6), (a & 6) != 0 ? __builtin_clzll(a & 6) : 64);

  const float real = static_cast<float>(x >> 56) / 2;
  SHOW(int(__ceilf(real)), int(ceilf(real)));
  SHOW(int(__floor(real)), int(floor(real)));
  SHOW(int(__truncf(real)), int(truncf(real)));
  SHOW(int(__copysign(3, real)), int(copysign(3, real)));
}

void memory(uint64_t a, uint64_t b) {
  const auto n = static_cast<Long>(a >> 40);
  volatile Long shared = 5;
  volatile int64_t wide = 7;
  SHOW(InterlockedAdd(&shared, n), 5 + n);
  SHOW(InterlockedCompareExchange(&shared, 1, 5 + n), 5 + n);
  SHOW(InterlockedIncrement(&shared), 2);
  SHOW(InterlockedAdd64(&wide, n), 7 + n);
  uint64_t words[4] = {};
  SHOW((__stosq(words, b, 3), words[2] + words[3]), b);
  words[0] = a;
  SHOW((__movsq(words + 1, words, 2), words[2] + words[3]), a);
  SHOW((SecureZeroMemory(words, 16), words[1] + words[2]), a);
  SHOW((__faststorefence(), _mm_pause(), __nop(), PrefetchForWrite(words), 1), 1);
}

}  // namespace

int main() {
  uint64_t state = 1;
  const auto next = [&] {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state ^ state >> 29;
  };
  for (int round = 0; round < 32; ++round) {
    const uint64_t inputs[] = {next(), next(), next()};
    arithmetic(inputs[0], inputs[1], inputs[2]);
    memory(inputs[0], inputs[1]);
  }
  int registers[4] = {};
  unsigned leaf[4] = {};
  SHOW((__cpuid(registers, 0), unsigned(registers[1])),
       (__get_cpuid(0, leaf, leaf + 1, leaf + 2, leaf + 3), leaf[1]));
  SHOW((state = __rdtsc(), __rdtscp(leaf) > state), true);
  SHOW(_xgetbv(0) & 6, 6);
  SHOW(__readgsdword(0x48) == GetCurrentThreadId(), true);
  SHOW(__isa_available, __builtin_cpu_supports("avx512vl") ? 6 : 5);
}
