// C's searching functions. In C++ each keeps the constness of the text that it searches.
#pragma once

#include <corecrt.h>

#ifdef __cplusplus
#define _CUPORT_SEARCH(Text, name, parameters, ...)                              \
  extern "C" const Text* name(const Text*, _CUPORT_UNWRAPPED parameters);        \
  extern "C++" inline Text* name(Text* text, _CUPORT_UNWRAPPED parameters) {     \
    return const_cast<Text*>(name(static_cast<const Text*>(text), __VA_ARGS__)); \
  }
#else
#define _CUPORT_SEARCH(Text, name, parameters, ...) \
  Text* name(const Text*, _CUPORT_UNWRAPPED parameters);
#endif
#define _CUPORT_UNWRAPPED(...) __VA_ARGS__

_CUPORT_SEARCH(void, memchr, (int sought, size_t count), sought, count)
_CUPORT_SEARCH(char, strchr, (int sought), sought)
_CUPORT_SEARCH(char, strrchr, (int sought), sought)
_CUPORT_SEARCH(char, strpbrk, (const char* sought), sought)
_CUPORT_SEARCH(char, strstr, (const char* sought), sought)
_CUPORT_SEARCH(wchar_t, wmemchr, (wchar_t sought, size_t count), sought, count)
_CUPORT_SEARCH(wchar_t, wcschr, (wchar_t sought), sought)
_CUPORT_SEARCH(wchar_t, wcsrchr, (wchar_t sought), sought)
_CUPORT_SEARCH(wchar_t, wcspbrk, (const wchar_t* sought), sought)
_CUPORT_SEARCH(wchar_t, wcsstr, (const wchar_t* sought), sought)
#define wcswcs wcsstr

// MinGW's wcstok lacks the third parameter, which ucrtbase.dll's reads.
_CRT_BEGIN_C_HEADER
_ACRTIMP wchar_t* wcstok(wchar_t*, const wchar_t*, wchar_t**);
_CRT_END_C_HEADER
#ifdef __cplusplus
extern "C++" inline wchar_t* wcstok(wchar_t* text, const wchar_t* delimiters) noexcept {
  return wcstok(text, delimiters, nullptr);
}
#endif
