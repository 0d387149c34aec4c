// Without GCC's builtins, libc++ would count references with plain arithmetic.
#pragma once

#include <cuport_atomic_operations.h>

#define _LIBCPP_HAS_BUILTIN_ATOMIC_SUPPORT

#include_next <__memory/shared_ptr.h>
