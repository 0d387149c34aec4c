"""The functions of Intel's SVML that cl.exe has as intrinsics. Here they work lane by lane."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

_LIKE_C = """
    acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 logb
    sin sinh tan tanh trunc"""
_RADIANS = "fmod(x, 360) * 0.017453292519943295"
# What each computes from the lanes x and y. ucrtbase.dll lacks some functions for float, so all
# compute in double.
_OF_REALS = {
    **{name: f"{name}(x)" for name in _LIKE_C.split()},
    **{name: f"{name}(x, y)" for name in ("atan2", "fmod", "hypot", "pow")},
    **{f"svml_{name}": f"{name}(x)" for name in ("ceil", "floor", "round", "sqrt")},
    **{f"{name}d": f"{name}({_RADIANS})" for name in ("cos", "sin", "tan")},
    "cdfnorm": "erfc(-x / sqrt(2)) / 2",
    "exp10": "pow(10, x)",
    "invcbrt": "1 / cbrt(x)",
    "invsqrt": "1 / sqrt(x)",
}
_OF_INTEGERS = {"div": "x / y", "rem": "x % y"}
_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long long"}
# For each suffix of a name: the last letter of the vector's type, and the type of a lane.
_LANES = {
    "ps": ("", "float"),
    "pd": ("d", "double"),
    **{f"epi{bits}": ("i", f"signed {name}") for bits, name in _INTEGERS.items()},
    **{f"epu{bits}": ("i", f"unsigned {name}") for bits, name in _INTEGERS.items()},
}
_WIDTHS = {"_mm": 128, "_mm256": 256, "_mm512": 512}


def _functions() -> Iterator[tuple[str, str]]:
    """The head and the body of each function, in C."""
    for (prefix, bits), (suffix, (letter, lane)) in itertools.product(
        _WIDTHS.items(), _LANES.items()
    ):
        vector = f"__m{bits}{letter}"
        loop = f"typedef {lane} Lane; for (int i = 0; i < sizeof _A / sizeof(Lane); ++i)"
        for name, value in (_OF_INTEGERS if letter == "i" else _OF_REALS).items():
            is_binary = "y" in value
            head = f"{vector} {prefix}_{name}_{suffix}({vector} _A{f', {vector} _B' * is_binary})"
            lanes = f"Lane x = LANE(_A){', y = LANE(_B)' * is_binary};"
            yield head, f"{loop} {{ {lanes} LANE(_A) = {value}; }} return _A;"
        if letter != "i":
            head = f"{vector} {prefix}_sincos_{suffix}({vector}* _B, {vector} _A)"
            yield head, f"*_B = {prefix}_cos_{suffix}(_A); return {prefix}_sin_{suffix}(_A);"


def declarations() -> list[str]:
    return [f"{head};" for head, _ in _functions()]


def source() -> str:
    """The definitions, on structs that are passed as cl.exe's unions are."""
    lines = ["#define LANE(vector) ((Lane*)&vector)[i]"]
    for name in (*_LIKE_C.split(), "ceil", "floor", "round", "sqrt"):
        lines.append(f"double {name}(double);")
    lines.append("double atan2(double, double), fmod(double, double), hypot(double, double);")
    lines.append("double pow(double, double);")
    for bits in _WIDTHS.values():
        names = f"__m{bits}, __m{bits}d, __m{bits}i"
        lines.append(f"typedef struct {{ _Alignas({bits // 8}) char all[{bits // 8}]; }} {names};")
    return "\n".join([*lines, *(f"{head} {{ {body} }}" for head, body in _functions())]) + "\n"
