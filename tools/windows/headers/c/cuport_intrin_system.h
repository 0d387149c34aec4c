// cl.exe's intrinsics for the processor and the system, which <windows.h> uses too.
#pragma once

#include <intrin0.h>

_CRT_BEGIN_C_HEADER
void __cpuid(int[4], int), __cpuidex(int[4], int, int), __debugbreak(void), __nop(void),
    _ReadBarrier(void), _WriteBarrier(void), __stosb(unsigned char*, unsigned char, size_t),
    __movsb(unsigned char*, const unsigned char*, size_t);
__declspec(noreturn) void __fastfail(unsigned), __ud2(void);
void* _ReturnAddress(void);
void* _AddressOfReturnAddress(void);
unsigned __int64 __rdtsc(void), __rdtscp(unsigned*), _xgetbv(unsigned),
    __readgsqword(unsigned long), _byteswap_uint64(unsigned __int64),
    _rotl64(unsigned __int64, int), _rotr64(unsigned __int64, int);
unsigned long __readgsdword(unsigned long), _byteswap_ulong(unsigned long);
unsigned short _byteswap_ushort(unsigned short);
unsigned _rotl(unsigned, int), _rotr(unsigned, int);
unsigned char _addcarry_u32(unsigned char, unsigned, unsigned, unsigned*),
    _subborrow_u32(unsigned char, unsigned, unsigned, unsigned*);

// These two add, and return the sum.
long _InterlockedAdd(volatile long*, long);
__int64 _InterlockedAdd64(volatile __int64*, __int64);

void __int2c(void), _m_prefetchw(const volatile void*),
    __stosw(unsigned short*, unsigned short, size_t),
    __stosd(unsigned long*, unsigned long, size_t),
    __stosq(unsigned __int64*, unsigned __int64, size_t),
    __movsw(unsigned short*, const unsigned short*, size_t),
    __movsd(unsigned long*, const unsigned long*, size_t),
    __movsq(unsigned __int64*, const unsigned __int64*, size_t);
unsigned char __readgsbyte(unsigned long);
unsigned short __readgsword(unsigned long);
unsigned _udiv64(unsigned __int64, unsigned, unsigned*);
int _div64(__int64, int, int*);
__int64 __emul(int, int), __ll_rshift(__int64, int);
unsigned __int64 __emulu(unsigned, unsigned), __ll_lshift(unsigned __int64, int),
    __ull_rshift(unsigned __int64, int), __readeflags(void);
_CRT_END_C_HEADER
