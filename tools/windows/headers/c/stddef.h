// Stand-in.
#pragma once

#include <corecrt.h>

// Microsoft's gives errno too.
_CRT_BEGIN_C_HEADER
_ACRTIMP int* _errno(void);
_CRT_END_C_HEADER
#define errno (*_errno())

#undef NULL
#ifdef __cplusplus
#define NULL 0
namespace std {
using nullptr_t = decltype(nullptr);
}
using std::nullptr_t;
typedef double max_align_t;
#else
#define NULL ((void*)0)
#endif

#define offsetof(Type, member) __builtin_offsetof(Type, member)
