"""The commonest of cl.exe's warnings, each with the warning of clang's that means the same.

The levels are from Microsoft's pages on each. Where those give several, the table has the highest,
and where clang warns of more than cl.exe does, a row says which part of it counts.
"""

from __future__ import annotations

from typing import NamedTuple


class Row(NamedTuple):
    numbers: tuple[int, ...]
    """If clang does not tell which of several it is, each must be an error for it to be one."""
    level: int
    flag: str
    said: str = ""
    """A pattern in clang's message."""
    at: str = ""
    """A pattern for the code at the place of the message."""
    is_of_local: bool = False
    """It counts only for a local variable of a plain type."""


# cl.exe makes errors of these unless they are disabled.
ERRORS_BY_DEFAULT = (4576, 4716, 4984)
ERRORS_UNDER_SDL = (4700, 4996)
# These are shown even where they are no errors, since the program then differs from Linux's.
ALWAYS_SHOWN = (4013, 4129, 4838, 5030)
# cl.exe gives these only for a function that it generates code for.
OF_CODE_GENERATION = (4700, 4715, 4717)


def _type(names: str) -> str:
    return rf"(?:'[^']*' \(aka )?'(?:const )?(?:{names})'\)?"


_SMALL, _WIDE = _type("(?:unsigned )?(?:int|long)"), _type("(?:unsigned )?long long")
# Between an int and a size_t the warning is C4388, which is off by default.
_SAME_SIZE = f"signs: (?:{_SMALL} and {_SMALL}|{_WIDE} and {_WIDE})"
_FROM_SIZE = r"precision: '[^']*size_t(ype)?'"
_TO_FLOAT = "^implicit conversion loses floating-point precision"

# The first row that fits is the one that counts.
ROWS = (
    Row((4005,), 1, "macro-redefined"),
    Row((4013,), 3, "implicit-function-declaration"),
    Row((4018,), 3, "sign-compare", _SAME_SIZE, at="[<>]"),
    Row((4389,), 4, "sign-compare", _SAME_SIZE, at="[=!]="),
    Row((4047,), 1, "int-conversion"),
    Row((4068,), 1, "", "^C4068: "),
    Row((4090,), 1, "incompatible-pointer-types-discards-qualifiers"),
    Row((4099,), 2, "mismatched-tags"),
    Row((4100,), 4, "unused-parameter"),
    Row((4101,), 3, "unused-variable", at=r"\w+\s*[;,]", is_of_local=True),
    Row((4189,), 4, "unused-variable", at=r"\w+\s*=", is_of_local=True),
    Row((4102,), 3, "unused-label"),
    Row((4129,), 1, "unknown-escape-sequence"),
    Row((4150,), 2, "delete-incomplete", "incomplete type"),
    Row((4172,), 1, "return-stack-address", "^(address of|reference to) stack memory"),
    Row((4201,), 4, "gnu-anonymous-struct"),
    Row((4267,), 3, "shorten-64-to-32", _FROM_SIZE),
    Row((4244,), 3, "shorten-64-to-32", "precision: " + _type("long long")),
    Row((4244, 4267), 3, "shorten-64-to-32"),
    Row((4244, 4267), 4, "implicit-int-conversion", "^implicit conversion loses", at="[A-Za-z_]"),
    Row((4244,), 2, "float-conversion", "turns floating-point number into integer.* to '(?!bool)"),
    Row((4244,), 2, "literal-conversion", "to '(?!bool).* changes value"),
    Row((4305,), 1, "implicit-float-conversion", _TO_FLOAT, at=r"[\d.]"),
    Row((4244, 4305), 3, "implicit-float-conversion", _TO_FLOAT),
    Row((4293,), 1, "shift-count-overflow"),
    Row((4293,), 1, "shift-count-negative"),
    Row((4311, 4302), 1, "pointer-to-int-cast", "type " + _SMALL),
    Row((4312,), 1, "int-to-pointer-cast", "type " + _SMALL),
    Row((4456, 4457), 4, "shadow", "shadows a local variable", at=r"\w+\s*[=;]"),
    Row((4458,), 4, "shadow", "shadows a field", at=r"\w+\s*[=;]"),
    Row((4459,), 4, "shadow", "shadows a variable in the global", at=r"\w+\s*[=;]"),
    Row((4473,), 1, "format-insufficient-args"),
    Row((4474,), 3, "format-extra-args"),
    Row((4477,), 1, "format", f"type {_SMALL} .* type {_WIDE}|type {_WIDE} .* type {_SMALL}"),
    Row((4553,), 1, "unused-comparison", "^equality"),
    Row((4576,), 1, "c99-extensions", "^compound literals"),
    Row((4700,), 1, "uninitialized", "^variable .* is uninitialized when used here"),
    Row((4715,), 1, "return-type", "^non-void function .* in all control paths"),
    Row((4716,), 1, "return-type", r"^non-void (function|lambda) does not return a value \["),
    Row((4717,), 1, "infinite-recursion"),
    Row((4834,), 1, "unused-result", "^ignoring return value of function .*nodiscard"),
    Row((4838,), 1, "c++11-narrowing"),
    Row((4984,), 1, "c++17-extensions", "^constexpr if"),
    Row((4996,), 3, "deprecated-declarations"),
    Row((5030,), 3, "", "^C5030: "),
)  # fmt: skip
