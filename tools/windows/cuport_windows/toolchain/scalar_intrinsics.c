// Those of cl.exe's scalar intrinsics that clang does not have as builtins. They are compiled to
// bitcode, from which each object takes what it calls.

typedef unsigned char Byte;
typedef unsigned long long Uint64;

void __nop(void) { __asm__ volatile("nop"); }
Uint64 __rdtscp(unsigned* processor) { return __builtin_ia32_rdtscp(processor); }
Uint64 __readeflags(void) { return __builtin_ia32_readeflags_u64(); }

// Later versions of clang have this one, and refuse a definition under its name.
void prefetchw(const void* place) __asm__("_m_prefetchw");
void prefetchw(const void* place) { __asm__ volatile("prefetchw (%0)" : : "r"(place)); }

long _InterlockedAdd(volatile long* sum, long n) {
  return __atomic_add_fetch(sum, n, __ATOMIC_SEQ_CST);
}
long long _InterlockedAdd64(volatile long long* sum, long long n) {
  return __atomic_add_fetch(sum, n, __ATOMIC_SEQ_CST);
}

unsigned _tzcnt_u32(unsigned bits) { return __builtin_ctzg(bits, 32); }
Uint64 _tzcnt_u64(Uint64 bits) { return __builtin_ctzg(bits, 64); }

Uint64 __ll_lshift(Uint64 bits, int count) { return bits << (count & 63); }
Uint64 __ull_rshift(Uint64 bits, int count) { return bits >> (count & 63); }
long long __ll_rshift(long long bits, int count) { return bits >> (count & 63); }

#define CARRIES(Integer, bits)                                                       \
  Byte _addcarry_u##bits(Byte carry, Integer left, Integer right, Integer* sum) {    \
    return __builtin_ia32_addcarryx_u##bits(carry, left, right, sum);                \
  }                                                                                  \
  Byte _subborrow_u##bits(Byte borrow, Integer left, Integer right, Integer* rest) { \
    return __builtin_ia32_subborrow_u##bits(borrow, left, right, rest);              \
  }
CARRIES(unsigned, 32)
CARRIES(Uint64, 64)

// As the instruction does, these trap if the quotient does not fit.
#define DIVIDE(instruction, Integer, high, low)          \
  Integer quotient, rest;                                \
  __asm__ volatile(instruction " %4"                     \
                   : "=a"(quotient), "=d"(rest)          \
                   : "0"(low), "1"(high), "r"(divisor)); \
  if (remainder) *remainder = rest;                      \
  return quotient
Uint64 _udiv128(Uint64 high, Uint64 low, Uint64 divisor, Uint64* remainder) {
  DIVIDE("div", Uint64, high, low);
}
long long _div128(long long high, long long low, long long divisor, long long* remainder) {
  DIVIDE("idiv", long long, high, low);
}
unsigned _udiv64(Uint64 dividend, unsigned divisor, unsigned* remainder) {
  DIVIDE("div", unsigned, (unsigned)(dividend >> 32), (unsigned)dividend);
}
int _div64(long long dividend, int divisor, int* remainder) {
  DIVIDE("idiv", int, (int)(dividend >> 32), (int)dividend);
}

// The instruction copies forwards, one element at a time, also where the two ranges overlap.
#define COPY(Element, suffix, instruction)                                                 \
  void __movs##suffix(Element* to, const Element* from, Uint64 count) {                    \
    __asm__ volatile("rep " instruction : "+D"(to), "+S"(from), "+c"(count) : : "memory"); \
  }
COPY(Byte, b, "movsb")
COPY(unsigned short, w, "movsw")
COPY(unsigned long, d, "movsl")
COPY(Uint64, q, "movsq")

#define FILL(Element, suffix, instruction)                                                \
  void __stos##suffix(Element* to, Element value, Uint64 count) {                         \
    __asm__ volatile("rep " instruction : "+D"(to), "+c"(count) : "a"(value) : "memory"); \
  }
FILL(unsigned short, w, "stosw")
FILL(unsigned long, d, "stosl")
FILL(Uint64, q, "stosq")

#define ROUNDING(Real, suffix)                                        \
  Real __ceil##suffix(Real x) { return __builtin_ceil##suffix(x); }   \
  Real __floor##suffix(Real x) { return __builtin_floor##suffix(x); } \
  Real __round##suffix(Real x) { return __builtin_round##suffix(x); } \
  Real __trunc##suffix(Real x) { return __builtin_trunc##suffix(x); } \
  Real __copysign##suffix(Real x, Real sign) { return __builtin_copysign##suffix(x, sign); }
ROUNDING(float, f)
ROUNDING(double, )
