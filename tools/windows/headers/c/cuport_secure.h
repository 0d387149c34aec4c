// In C++, each of Microsoft's functions that end in _s has an overload that takes an array in the
// place of a pointer and a size. MinGW has some of them, and the headers here add the rest.
#pragma once

#include <corecrt.h>

#if defined(__cplusplus) && _CRT_SECURE_CPP_OVERLOAD_SECURE_NAMES
#define _CUPORT_FOR_ARRAY(name, Char, parameters, ...)                  \
  extern "C++" template <size_t size>                                   \
  inline auto name(Char(&array)[size] _CUPORT_AFTER_ARRAY parameters) { \
    return name(array, size, __VA_ARGS__);                              \
  }
#define _CUPORT_AFTER_ARRAY(...) , __VA_ARGS__
#define _CUPORT_FOR_ARRAY_ALONE(name, Char) \
  extern "C++" template <size_t size>       \
  inline auto name(Char(&array)[size]) {    \
    return name(array, size);               \
  }
#else
#define _CUPORT_FOR_ARRAY(...)
#define _CUPORT_FOR_ARRAY_ALONE(...)
#endif
