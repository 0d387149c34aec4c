"""How libc++ becomes a stand-in for Microsoft's C++ library.

Version 14 is the last that can do without clang's builtins, which NVIDIA's front end lacks in
Microsoft mode. headers/cxx/__config_site supplies the rest.
"""

from __future__ import annotations

from .respelling import Recipe, hidden

PACKAGE, SIZE, FOLDER = "libc++-14-dev", "1 MB", "usr/lib/llvm-14/include/c++/v1"

# Microsoft's library does not wrap C's headers, and has none of GNU's or of the experimental ones.
_LEFT_OUT = """
    complex.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h math.h setjmp.h stdbool.h
    stddef.h stdint.h stdio.h stdlib.h string.h tgmath.h wchar.h wctype.h
    cmath __config_site cxxabi.h __cxxabi_config.h ext/* module.modulemap"""

# What the library asks of the compiler. Users' code must not find these defined.
_QUESTIONS = """
    __has_attribute __has_builtin __has_declspec_attribute __has_extension __has_feature
    __has_keyword __is_identifier"""
_BUILTINS = """
    __builtin_bswap16 __builtin_bswap32 __builtin_bswap64 __builtin_constant_p
    __builtin_huge_vall __builtin_nanl __builtin_nansl
    __builtin_strcmp __builtin_unreachable __is_same
    __atomic_add_fetch __atomic_always_lock_free __atomic_compare_exchange_n __atomic_exchange_n
    __atomic_load_n __atomic_store_n
    __ATOMIC_RELAXED __ATOMIC_CONSUME __ATOMIC_ACQUIRE __ATOMIC_RELEASE __ATOMIC_ACQ_REL
    __ATOMIC_SEQ_CST __GCC_ATOMIC_BOOL_LOCK_FREE __CHAR_BIT__ __SIZEOF_SIZE_T__
    __SIZEOF_LONG_LONG__"""
_LOCK_FREE = "CHAR CHAR8_T CHAR16_T CHAR32_T WCHAR_T SHORT INT LONG LLONG POINTER"

_DEFINED_BY_US = """
    _LIBCPP_BEGIN_NAMESPACE_STD _LIBCPP_END_NAMESPACE_STD _LIBCPP_ALWAYS_INLINE _LIBCPP_PUSH_MACROS
    _LIBCPP_POP_MACROS __CHAR_BIT__ __has_keyword __alignof__
    __builtin_huge_val __builtin_huge_valf __builtin_huge_vall
    __builtin_nan __builtin_nanf __builtin_nanl __builtin_nans __builtin_nansf __builtin_nansl"""

RECIPE = Recipe(
    left_out=_LEFT_OUT.split(),
    spellings=[
        (
            "**",
            {
                **hidden(f"{_QUESTIONS} {_BUILTINS}"),
                # CUDA and PyTorch would take their branches for libc++.
                **hidden("_LIBCPP_VERSION"),
                # It is a keyword of cl.exe.
                **hidden("__except"),
                # cl.exe reports the standard in __cplusplus only when it is asked to.
                "__cplusplus": "_MSVC_LANG",
                "__attribute__": "_CUPORT_IGNORED",
                "__alignof__": "__alignof",
                "__typeof__": "decltype",
                "ymath.h": "corecrt_math.h",
            },
        ),
        ("atomic", {f"__GCC_ATOMIC_{name}_LOCK_FREE": "2" for name in _LOCK_FREE.split()}),
        ("__bits", {"__ctz": "__libcpp_ctz"}),
    ],
    ours=_DEFINED_BY_US.split(),
    replacements=[
        # In Microsoft's layout each further empty base takes a byte. PyTorch asserts the size.
        ("optional", "class optional\n", "class __declspec(empty_bases) optional\n"),
        # Each DLL has its own objects for the standard categories.
        ("system_error", "{return this == &__rhs;}", ";"),
        # When a constructor expands two packs of the same base, NVIDIA's front end writes only the
        # second for the host's compiler. In this version of <tuple> the second is always empty.
        ("tuple", "<_Up>(__u))...,", "<_Up>(__u))..."),
        ("tuple", "__tuple_leaf<_Ul, _Tl>()...", ""),
        ("tuple", "__tuple_leaf<_Ul, _Tl>(__uses_alloc_ctor<_Tl, _Alloc>(), __a)...", ""),
    ],
)
