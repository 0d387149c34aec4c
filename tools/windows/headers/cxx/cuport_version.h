// The features that the files beside this one add to libc++.
#pragma once

#include_next <version>

#if _MSVC_LANG >= 201703L
#define __cpp_lib_execution (_MSVC_LANG >= 202002L ? 201902L : 201603L)
#define __cpp_lib_hardware_interference_size 201703L
#define __cpp_lib_parallel_algorithm 201603L
#define __cpp_lib_to_chars 201611L
#endif

#if _MSVC_LANG >= 202002L
#define __cpp_lib_atomic_float 201711L
#define __cpp_lib_atomic_ref 201806L
#define __cpp_lib_atomic_shared_ptr 201711L
#define __cpp_lib_bitops 201907L
#define __cpp_lib_format 201907L
#define __cpp_lib_jthread 201911L
#define __cpp_lib_source_location 201907L
#define __cpp_lib_three_way_comparison 201907L
#endif
