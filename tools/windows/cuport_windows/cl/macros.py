"""The macros that cl.exe predefines, from Microsoft's "Predefined macros" and feature tests."""

from __future__ import annotations

from .options import Options

OLDEST_VERSION, NEWEST_VERSION, DEFAULT_VERSION = 1920, 1951, 1944

_ALWAYS = """
    _WIN32=1 _WIN64=1 _M_X64=100 _M_AMD64=100 _MT=1 _MSC_BUILD=1 _MSC_EXTENSIONS=1
    _INTEGRAL_MAX_BITS=64 _MSVC_EXECUTION_CHARACTER_SET=65001 __FILEW__=L""__FILE__"""
_IN_CXX = """
    _NATIVE_WCHAR_T_DEFINED=1 _WCHAR_T_DEFINED=1 _NATIVE_NULLPTR_SUPPORTED=1 __BOOL_DEFINED=1
    __STDCPP_DEFAULT_NEW_ALIGNMENT__=16ull __STDCPP_THREADS__=1"""

# Each standard adds to those before it, or raises their values.
_FEATURES = {
    14: """
        aggregate_nsdmi=201304 alias_templates=200704 attributes=200809 binary_literals=201304
        constexpr=201304 decltype=200707 decltype_auto=201304 delegating_constructors=200604
        enumerator_attributes=201411 exceptions=199711 generic_lambdas=201304
        inheriting_constructors=200802 init_captures=201304 initializer_lists=200806 lambdas=200907
        namespace_attributes=201411 nsdmi=200809 range_based_for=200907 raw_strings=200710
        ref_qualifiers=200710 return_type_deduction=201304 rtti=199711 rvalue_references=200610
        sized_deallocation=201309 static_assert=200410 threadsafe_static_init=200806
        unicode_characters=200704 unicode_literals=200710 user_defined_literals=200809
        variable_templates=201304 variadic_templates=200704""",
    17: """
        aggregate_bases=201603 aligned_new=201606 capture_star_this=201603 constexpr=201603
        deduction_guides=201703 fold_expressions=201603 guaranteed_copy_elision=201606
        hex_float=201603 if_constexpr=201606 inheriting_constructors=201511 inline_variables=201606
        noexcept_function_type=201510 nontype_template_args=201411
        nontype_template_parameter_auto=201606 range_based_for=201603 static_assert=201411
        structured_bindings=201606 template_template_args=201611 variadic_using=201611""",
    20: """
        aggregate_paren_init=201902 char8_t=201811 concepts=202002 conditional_explicit=201806
        consteval=201811 constexpr=202002 constexpr_dynamic_alloc=201907 constinit=201907
        deduction_guides=201907 designated_initializers=201707 generic_lambdas=201707
        impl_coroutine=201902 impl_destroying_delete=201806 impl_three_way_comparison=201907
        init_captures=201803 nontype_template_args=201911 using_enum=201907""",
}
_LANGUAGE = {14: "201402L", 17: "201703L", 20: "202002L", 23: "202302L"}
_ARCHITECTURES = {
    "AVX": "__AVX__",
    "AVX2": "__AVX__ __AVX2__",
    "AVX512": "__AVX__ __AVX2__ __AVX512F__ __AVX512BW__ __AVX512CD__ __AVX512DQ__ __AVX512VL__",
}


def has_standard_preprocessor(options: Options, source: str) -> bool:
    return options.conforms("preprocessor", options.is_c(source) and options.c_standard > 0)


def _pairs(text: str) -> dict[str, str]:
    return {name: value for name, _, value in (each.partition("=") for each in text.split())}


def _cxx_macros(options: Options) -> dict[str, str]:
    macros = _pairs(_IN_CXX)
    macros["_MSVC_LANG"] = _LANGUAGE[options.standard]
    macros["__cplusplus"] = macros["_MSVC_LANG"] if options.conforms("__cplusplus") else "199711L"
    for year, features in _FEATURES.items():
        if year <= options.standard:
            macros.update({f"__cpp_{name}": f"{n}L" for name, n in _pairs(features).items()})
    if options.last("GR-?") != "GR-":
        macros["_CPPRTTI"] = "1"
    if options.last("EH.*"):
        macros["_CPPUNWIND"] = "1"
    return macros


def predefined(options: Options, source: str, version: int, runtime: str) -> dict[str, str]:
    """`runtime` is the C runtime's option, such as MD."""
    macros = _pairs(_ALWAYS)
    macros["_MSC_VER"] = str(version)
    # The last build of each version: 19.28 is Visual Studio 16.9, and not 16.8.
    macros["_MSC_FULL_VER"] = f"{version}99999"
    macros["_MSVC_TRADITIONAL"] = "0" if has_standard_preprocessor(options, source) else "1"
    if not options.is_c(source):
        macros.update(_cxx_macros(options))
    elif options.c_standard:
        macros["__STDC_VERSION__"] = "201112L" if options.c_standard == 11 else "201710L"
        macros.update(dict.fromkeys(("__STDC_NO_VLA__", "__STDC_NO_COMPLEX__"), "1"))
        if not options.has("experimental:c11atomics"):
            macros["__STDC_NO_ATOMICS__"] = "1"

    switched_on = _ARCHITECTURES.get(options.last("arch:.*").removeprefix("arch:"), "").split()
    switched_on += ["_DLL"] * runtime.startswith("MD") + ["_DEBUG"] * runtime.endswith("d")
    switched_on += ["_CHAR_UNSIGNED"] * options.has("J")
    switched_on.append(
        "_M_FP_" + (options.last("fp:(fast|strict|precise)")[3:] or "precise").upper()
    )
    macros.update(dict.fromkeys(switched_on, "1"))
    if options.has_openmp:
        macros["_OPENMP"] = "200203"
    return macros
