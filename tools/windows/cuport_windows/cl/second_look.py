"""Refusals that depend on types, and for which clang has no diagnostic of its own.

A cheap hint says where there may be one. Only then is the file checked a second time, with a change
that makes clang answer the question.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from .diagnostics import Diagnostic, assertion
from .preprocessed import Edit, Place, Preprocessed, insertion

_LARGEST_ALIGNMENT = 64
# A type is at least as large as its alignment.
HINTS = "large-by-value-copy"
# clang's driver takes the plain flag for a size, so only -Werror= turns this warning on.
HINT_FLAGS = (f"-W{HINTS}={2 * _LARGEST_ALIGNMENT - 1}", f"-Werror={HINTS}", f"-Wno-error={HINTS}")

# What clang says once an array of no elements is a flexible one, which is how cl.exe takes it.
FLEXIBLE_ARRAY_FLAGS = ("gnu-variable-sized-type-not-at-end", "flexible-array-extensions")
OF_FLEXIBLE_ARRAYS = (
    (2229, r"flexible array member .* is not at the end|variable sized type .* not at the end"),
    (2233, r"may not be used as an array element"),
    (2503, r"base class .* has a flexible array member"),
)
_OF_ARRAYS = (*OF_FLEXIBLE_ARRAYS, (2466, r"array type needs an explicit size"))
# What it says of C once no variable is const.
_OF_CONSTANTS = (
    (2099, r"initializer element is not a compile-time constant"),
    (2057, r"^expression is not an integer constant expression$"),
)
_NAME = rb"[\w:]+(?:<[^;{}()]*>)?"

Check = Callable[[list[Edit], list[str]], list[Diagnostic]]


def _alignment_edits(source: Preprocessed, hint: Diagnostic, offset: int) -> Iterator[Edit]:
    large = re.match(rb"'(\w+)' is a large \((\d+) bytes\) pass-by-value", hint.text)
    if not large or int(large[2]) % (2 * _LARGEST_ALIGNMENT) or not source.match(large[1], offset):
        return
    opening = source.opening(offset)
    marks = [] if opening is None else source.separators(opening)
    if marks and (body := source.match(rb"[^;{]*\{", marks[-1])):
        condition = b"__alignof(%b) <= %d" % (large[1], _LARGEST_ALIGNMENT)
        yield insertion(body.end(), assertion(condition, 2719, str(offset)))


def _too_aligned(source: Preprocessed, parameter: int) -> Diagnostic:
    place = source.place(parameter)
    # nvcc defines a kernel's host function in a file of its own, and declares it in the user's.
    if place.file.endswith(b".stub.c"):
        name = re.search(rb"(\w+)$", source.statement_before(source.opening(parameter) or 0))
        declared = next(source.in_users_code(rb"void %b\(" % name[1]), None) if name else None
        place = source.place(declared.start()) if declared else place
    text = b"a parameter's alignment cannot be more than %d bytes" % _LARGEST_ALIGNMENT
    return Diagnostic(place, "error", text).numbered(2719)


def _narrowing(source: Preprocessed, offset: int) -> tuple[int, Edit] | None:
    """The error's number, and an edit that makes an array's size negative if it is one.

    In an array or a plain struct, cl.exe only warns (C4838). For braces with no name before them,
    such as an argument, the type is not known here.
    """
    opening = source.opening(offset)
    marks = [] if opening is None else source.separators(opening)
    if not marks or source.text[marks[0]] != ord("{"):
        return None
    has_several = len(marks) > 2
    before = source.statement_before(marks[0])
    named = re.search(rb"(%b)\s*=?$" % _NAME, before)
    if has_several and re.fullmatch(rb"(?:[\w.\[\]]|->)+\s*=", before):
        number, condition = 2397, b"true"
    elif not named or named[1] == b"return":
        return None
    elif has_several:
        number, condition = 2398, b"!__is_aggregate(__typeof_unqual__(%b))" % named[1]
    else:
        number, condition = 2397, b"__is_scalar(__typeof_unqual__(%b))" % named[1]
    element = max(at for at in marks if at < offset) + 1
    probe = b"0 * sizeof(char[%b ? -1 : 1]) + " % b" ".join(condition.split())
    blank = source.match(rb"(?:\s|#.*\n)*", element)
    return number, insertion(blank.end() if blank else element, probe)


def _has_constants(source: Preprocessed) -> bool:
    return any(source.in_users_code(rb"const\b[^;(){}=\[]*="))


def refusals(
    source: Preprocessed, said: Sequence[Diagnostic], is_c: bool, check: Check
) -> Iterator[Diagnostic]:
    """`said` is all that clang said of the file, and `check` runs it with edits and flags."""
    edits: list[Edit] = []
    narrowings: dict[tuple[bytes, int], Diagnostic] = {}
    wanted: list[tuple[int, str]] = []
    flags = ["-ferror-limit=0"]
    for hint in said:
        is_of_use = hint.says(rf"\[-W({HINTS}|zero-length-array|c\+\+11-narrowing[-\w]*)\]")
        for offset in source.offsets(hint.place) if hint.place and is_of_use else ():
            if hint.says("zero-length-array") and source.match(rb"0\s*\](?!\s*=)", offset):
                edits.append(Edit(offset, offset + 1, b" "))
                wanted += _OF_ARRAYS
            elif hint.says("11-narrowing") and (narrowing := _narrowing(source, offset)):
                edits.append(narrowing[1])
                line = source.place(narrowing[1].start)[:2]
                narrowings.setdefault(line, hint.numbered(narrowing[0]))
            else:
                edits += _alignment_edits(source, hint, offset)
    if is_c and _has_constants(source):
        flags.append("-Dconst=")
        wanted += _OF_CONSTANTS
    for each in check(edits, flags) if edits or wanted else ():
        if each.place is None or not _is_users(source, each.place):
            continue
        if parameter := re.fullmatch(rb"C2719: (\d+)", each.text):
            yield _too_aligned(source, int(parameter[1]))
        elif each.says("negative") and each.place[:2] in narrowings:
            yield narrowings.pop(each.place[:2])
        elif numbers := [number for number, pattern in set(wanted) if each.says(pattern)]:
            yield each.numbered(numbers[0])


def _is_users(source: Preprocessed, place: Place) -> bool:
    return any(part.is_users for part in source.parts_of_file.get(place.file, ())[-1:])
