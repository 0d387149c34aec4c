// The features that the files beside this one, and toolchain/cxx_likeness.py, add to libc++.
#pragma once

#include_next <version>

#if _MSVC_LANG < 201703L
#define __cpp_lib_as_const 201510L
#define __cpp_lib_bool_constant 201505L
#define __cpp_lib_chrono 201510L
#define __cpp_lib_enable_shared_from_this 201603L
#define __cpp_lib_invoke 201411L
#define __cpp_lib_logical_traits 201510L
#define __cpp_lib_map_try_emplace 201411L
#define __cpp_lib_nonmember_container_access 201411L
#define __cpp_lib_shared_mutex 201505L
#define __cpp_lib_shared_ptr_arrays 201611L
#define __cpp_lib_type_trait_variable_templates 201510L
#define __cpp_lib_uncaught_exceptions 201411L
#define __cpp_lib_unordered_map_try_emplace 201411L
#define __cpp_lib_void_t 201411L
#endif

#if !_HAS_STD_BYTE
#undef __cpp_lib_byte
#endif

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
#define __cpp_lib_smart_ptr_for_overwrite 202002L
#define __cpp_lib_source_location 201907L
#define __cpp_lib_three_way_comparison 201907L
#endif
