// Comes before each of libc++'s sources.
#pragma once

// These ask the C runtime's headers for rand_s, and libc++ for the atomic operations of GCC.
#define _CRT_RAND_S
#define _LIBCPP_HAS_ATOMIC_BUILTINS
// The sources rely on what libc++'s headers include, so cl/visibility.py must leave them alone.
#define _CUPORT_IN_LIBRARY

#include <wchar.h>

// std::cout must be ready before the program's own constructors run, and outlive their objects.
#pragma init_seg(lib)

// MinGW's headers lack the first. libc++ defines the other two, and expects <wchar.h> to name them.
extern "C" {
_ACRTIMP int ___mb_cur_max_l_func(_locale_t);
size_t mbsnrtowcs(wchar_t*, const char**, size_t, size_t, mbstate_t*);
size_t wcsnrtombs(char*, const wchar_t**, size_t, size_t, mbstate_t*);
}
