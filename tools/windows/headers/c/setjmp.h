// Stand-in. clang knows that _setjmp returns twice, which MinGW says in a way that only GCC reads.
#pragma once

#include <corecrt.h>

typedef struct __declspec(align(16)) _SETJMP_FLOAT128 {
  unsigned __int64 Part[2];
} SETJMP_FLOAT128;
#ifndef _JMP_BUF_DEFINED
#define _JMP_BUF_DEFINED
typedef SETJMP_FLOAT128 jmp_buf[16];
#endif

#ifndef setjmp
#define setjmp _setjmp
#endif

_CRT_BEGIN_C_HEADER
int _setjmp(jmp_buf), _setjmpex(jmp_buf);
#ifdef __cplusplus
// It runs the destructors of the frames that it leaves.
__declspec(noreturn) void longjmp(jmp_buf, int) noexcept(false);
#else
__declspec(noreturn) void longjmp(jmp_buf, int);
#endif
_CRT_END_C_HEADER
