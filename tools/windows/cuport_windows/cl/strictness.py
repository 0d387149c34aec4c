"""Where clang-cl and cl.exe disagree on what is an error, and how to make clang-cl follow cl.exe.

The numbers are those of cl.exe's own messages.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .diagnostics import Diagnostic
from .options import Options
from .second_look import FLEXIBLE_ARRAY_FLAGS, OF_FLEXIBLE_ARRAYS

# In the preprocessor: #warning, #include_next, and `args...` as a parameter.
PREPROCESSOR_ERRORS = {"#warnings": 1021, "gnu-include-next": 1021, "variadic-macros": 2010}
# A directive among a macro's arguments, unless /Zc:preprocessor is given.
TRADITIONAL_PREPROCESSOR_ERRORS = {"embedded-directive": 2121}

_OF_CXX17 = (
    r"^(nested namespace|decomposition declarations|structured binding declarations|pack fold"
    r"|'(if|switch)' initialization|capture of '\*this'|'constexpr' on lambda|use of multiple decl"
    r"|default scope specifier)"
)
_OF_CXX23 = r"^(consteval if|'size_t' suffix|static lambdas|declaring overloaded .* as 'static')"


class Refusal(NamedTuple):
    number: int
    flag: str
    """The warning that makes clang speak."""
    said: str = ""
    """A pattern in the message, if the flag has other warnings or other names under it."""

    def fits(self, diagnostic: Diagnostic) -> bool:
        return diagnostic.says(self.said or rf"\[-W{re.escape(self.flag)}\]$")


_ALWAYS = (
    Refusal(2059, "gnu-statement-expression", "gnu-statement-expression"),
    Refusal(2143, "gnu-case-range", "case range"),
    Refusal(2059, "gnu-conditional-omitted-operand"),
    Refusal(2059, "gnu-label-as-value"),
    Refusal(2065, "gnu-designator"),
    Refusal(2059, "gnu-imaginary-constant", "^imaginary constants"),
    Refusal(2036, "pointer-arith", r"pointer-arith\]$"),
    Refusal(2061, "gnu-alignof-expression"),
    Refusal(2177, "literal-range", "^magnitude of floating-point constant too large"),
    *(Refusal(n, flag, said) for n, said in OF_FLEXIBLE_ARRAYS for flag in FLEXIBLE_ARRAY_FLAGS),
)
_IN_C = (
    Refusal(2057, "vla"),
    Refusal(2016, "gnu-empty-struct"),
    Refusal(2099, "gnu-compound-literal-initializer"),
    Refusal(2143, "c23-extensions", "^label at end of compound statement"),
)
_IN_CXX = (
    Refusal(2131, "vla", r"\[-Wvla[-\w]*\]$"),
    Refusal(7556, "c99-designator", "^mixture of designated"),
    Refusal(7558, "c99-designator"),
    Refusal(7560, "reorder-init-list"),
    Refusal(7555, "c++20-designator"),
    # A specialisation that is already instantiated gets only a warning (C4190).
    Refusal(2526, "return-type-c-linkage", "returns incomplete type .*<"),
    # clang takes these from later standards. It is silent where the standard has them.
    Refusal(7525, "c++17-extensions", "^inline variables"),
    Refusal(7530, "c++17-extensions", "^pack expansion of using declaration"),
    Refusal(2429, "c++17-extensions", _OF_CXX17),
    Refusal(7563, "c++20-extensions", "^explicit template parameter list for lambdas"),
    Refusal(7566, "c++20-extensions", "^initialized lambda pack captures"),
    Refusal(7572, "c++20-extensions", "^using enum"),
    Refusal(7582, "c++20-extensions", "^default member initializer for bit-field"),
    Refusal(7585, "c++20-extensions", "^range-based for loop initialization"),
    Refusal(7589, "c++20-extensions", "^defaulted comparison operators"),
    Refusal(2429, "c++20-extensions", "^inline nested namespace"),
    Refusal(2429, "c++23-extensions", _OF_CXX23),
    Refusal(2143, "c++23-extensions", "^label at end of compound statement"),
)
# What only /permissive lets through.
_WHEN_CONFORMING = (
    Refusal(3861, "microsoft-template", r"\[-Wmicrosoft-template[-\w]*\]$"),
    Refusal(4596, "microsoft-extra-qualification"),
    Refusal(2362, "microsoft-goto"),
    Refusal(2440, "microsoft-cast"),
    Refusal(2572, "microsoft-default-arg-redefinition"),
    Refusal(2876, "microsoft-using-decl"),
    Refusal(2102, "address-of-temporary"),
)
_WITH_STRICT_STRINGS = Refusal(2440, "writable-strings")

# These come from compiling preprocessed text, which hides what came from a macro.
NOISE = (
    "-Wno-parentheses-equality", "-Wno-gnu-line-marker", "-Wno-keyword-macro", "-Wno-unused-value",
    "-Wno-unknown-pragmas", "-Wno-unused-command-line-argument", "-Wno-tautological-compare",
)  # fmt: skip

# clang's keywords that cl.exe lacks, each with what takes its place so that no more errors follow.
_GNU_KEYWORDS = {
    "__attribute__(...)": "", "__attribute(...)": "", "__extension__": "",
    "__restrict__": "__restrict", "__inline__": "__inline", "__volatile__": "volatile",
    "__const__": "const", "__signed__": "signed", "__alignof__": "__alignof",
    "__typeof": "__typeof", "__thread": "__declspec(thread)", "__asm__": "__asm__", "asm": "asm",
    "__int128": "__int128", "__int128_t": "__int128_t", "__uint128_t": "__uint128_t",
    "_Float16": "float", "__fp16": "float", "__bf16": "float", "__float128": "double",
    "_Complex": "", "__complex__": "", "__real__": "", "__imag__": "", "__null": "0",
    "__PRETTY_FUNCTION__": "__FUNCSIG__", "__auto_type": "__auto_type", "__label__": "__label__",
}  # fmt: skip

_BUILTIN = re.compile(rb"__(?:builtin|sync|atomic|c11_atomic)_\w+")
# Those that cl.exe has, as Microsoft's own library uses them.
_BUILTINS_OF_CL = frozenset(
    b"__builtin_" + name
    for name in b"""
        addressof alignof assume_aligned bit_cast char_memchr huge_val huge_valf
        is_constant_evaluated launder memcmp nan nanf nans nansf offsetof strlen wcslen wmemchr
        wmemcmp COLUMN FILE FUNCSIG FUNCTION LINE coro_destroy coro_done coro_noop coro_promise
        coro_resume""".split()
)
# cl.exe has these and clang does not. The first does nothing, in a form that may follow `::`.
_ONLY_IN_CL = (
    "__builtin_zero_non_value_bits(...)=operator delete(nullptr)",
    "__builtin_alignof(...)=__alignof(__VA_ARGS__)",
    "__is_pointer_interconvertible_with_class(...)=false",
    "__is_corresponding_member(...)=false",
    "__builtin_is_pointer_interconvertible_with_class(...)=false",
    "__builtin_is_corresponding_member(...)=false",
)
_UNKNOWN = "__unknown_to_cl"


def _refusal(keyword: str, instead: str) -> str:
    name = keyword.partition("(")[0]
    return f"-D{keyword}=__pragma(GCC error \"C2065: cl.exe does not have '{name}'\") {instead}"


def builtin_flags(preprocessed: bytes) -> list[str]:
    """Gives GCC's builtins other names. A use is then undeclared, unless the code declares it."""
    builtins = set(_BUILTIN.findall(preprocessed)) - _BUILTINS_OF_CL
    renamed = [f"{name.decode()}={_UNKNOWN}{name.decode()}" for name in sorted(builtins)]
    return [f"-D{definition}" for definition in (*renamed, *_ONLY_IN_CL)]


def keyword_flags(version: int, is_c: bool) -> list[str]:
    keywords = dict(_GNU_KEYWORDS)
    if not (is_c and version >= 1939):
        keywords["__typeof__"] = "__typeof__"
    return [_refusal(keyword, instead) for keyword, instead in keywords.items()]


def with_real_builtins(said: bytes) -> bytes:
    """Undoes `builtin_flags` in clang's diagnostics."""
    return said.replace(_UNKNOWN.encode(), b"")


def refusals(options: Options, is_c: bool) -> list[Refusal]:
    if is_c:
        return [*_ALWAYS, *_IN_C]
    is_conforming = not options.is_permissive
    found = [*_ALWAYS, *_IN_CXX, *(_WHEN_CONFORMING if is_conforming else ())]
    return found + [_WITH_STRICT_STRINGS] * options.conforms("strictStrings", is_conforming)
