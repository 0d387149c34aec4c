// Adds to MinGW's what Microsoft's C++ library expects of this header.
#pragma once

#include_next <corecrt.h>

#define _CRT_GUARDOVERFLOW
#define _CRT_SECURE_INVALID_PARAMETER(expression) ::_invalid_parameter_noinfo_noreturn()

_CRT_BEGIN_C_HEADER
_ACRTIMP __declspec(noreturn) void _invalid_parameter_noinfo_noreturn(void);
_ACRTIMP __declspec(noreturn) void _invoke_watson(const wchar_t*, const wchar_t*, const wchar_t*,
                                                  unsigned, uintptr_t);
_CRT_END_C_HEADER
