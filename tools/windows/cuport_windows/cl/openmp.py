"""Holds OpenMP's directives to version 2.0, which is what /openmp takes.

Each refusal is put into the text as a static assertion. So the types are clang's to judge, and
nothing is refused in a template that is never instantiated.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from .diagnostics import assertion
from .options import Options
from .preprocessed import Edit, Preprocessed, insertion

_DIRECTIVES = (
    rb"(parallel\s+)?(for|sections)|parallel|section|single|master|critical|barrier|atomic|flush"
    rb"|ordered|threadprivate"
)
_CLAUSES = (
    rb"(first|last|copy)?private|shared|default|reduction|copyin|if|num_threads|ordered|schedule"
    rb"|nowait|collapse"
)
_CLAUSE = rb"(\w+)\s*(\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\))?"
_SIGNED_TYPES = (b"char", b"signed char", b"short", b"int", b"long", b"long long")
_BLANK = rb"(?:\s|#.*\n)*"
_ADVICE = "/openmp is OpenMP 2.0, and /openmp:llvm takes more"


def _refusal(directive: bytes, has_simd: bool) -> tuple[int, str] | None:
    """The number and the reason."""
    name = re.match(rb"(?:%b)\b" % _DIRECTIVES, directive)
    first = "".join(re.findall(r"\w+", directive.decode(errors="replace"))[:1])
    if re.search(rb"\bsimd\b", directive):
        return None if has_simd else (7660, "'simd' requires /openmp:experimental")
    if not name:
        return 7660 if first.startswith("task") else 3001, f"there is no directive '{first}'"
    rest = re.sub(rb"^\s*\([^()]*\)", b"", directive[name.end() :])
    for clause, arguments in re.findall(_CLAUSE, rest):
        if not re.fullmatch(_CLAUSES, clause):
            return 3005, f"'{first}' has no clause '{clause.decode()}'"
        if clause == b"reduction" and (operator := re.match(rb"\(\s*(\w+)\s*:", arguments)):
            return 3036, f"there is no reduction '{operator[1].decode()}'"
        if clause == b"reduction" and b"[" in arguments:
            return 3031, "a reduction takes only scalars"
        if clause == b"schedule" and not re.match(
            rb"\(\s*(static|dynamic|guided|runtime)\b", arguments
        ):
            return 3022, "there is no such schedule"
    return None


def _checks_of_loop(start: bytes, test: bytes) -> bytes:
    checks = b""
    if re.search(rb"!=", test) and not re.search(rb"[<>]", test.replace(b"->", b"")):
        checks += assertion(b"0", 3017, f"a loop cannot end by '!='; {_ADVICE}")
    if index := re.search(rb"(\w+)\s*[={]", start):
        choices = b"".join(b"%b: 1, " % each for each in _SIGNED_TYPES)
        message = f"the index '{index[1].decode()}' must be a signed integer; {_ADVICE}"
        checks += assertion(b"_Generic(%b, %bdefault: 0)" % (index[1], choices), 3016, message)
    return checks


def _loop_edits(source: Preprocessed, after_directive: int) -> Iterator[Edit]:
    loop = source.match(_BLANK + rb"for\s*\(", after_directive)
    marks = source.separators(loop.end() - 1) if loop else []
    ends = [at for at in marks if source.text[at] in b";)"]
    if len(ends) == 3:
        checks = _checks_of_loop(source.text[marks[0] : ends[0]], source.text[ends[0] : ends[1]])
    elif ends:
        checks = assertion(b"0", 3015, f"a loop cannot be over a range; {_ADVICE}")
    else:
        return
    yield insertion(ends[-1] + 1, b" if (0) { %b } else " % checks)


def edits(source: Preprocessed, options: Options) -> Iterator[Edit]:
    kind = options.last("openmp.*")
    if not options.has_openmp or kind.startswith("openmp:llvm"):
        return
    for found in source.in_users_code(rb"pragma(?:(?<=#pragma) +|(?<=__pragma)\s*(\()\s*)omp\b *"):
        marks = source.separators(found.start(1)) if found[1] else []
        end = marks[-1] if marks else source.text.find(b"\n", found.end())
        directive = source.text[found.end() : end]
        whole = (found.start() - 2, end + 1) if marks else (found.start() - 1, end)
        if refusal := _refusal(directive, has_simd=kind == "openmp:experimental"):
            number, reason = refusal
            yield Edit(*whole, assertion(b"0", number, f"{reason}; {_ADVICE}"))
        elif re.match(rb"(parallel\s+)?for\b", directive):
            # cl.exe ignores this clause (C4849).
            for clause in re.compile(_CLAUSE).finditer(source.text, found.end(), end):
                if clause[1] == b"collapse":
                    yield Edit(*clause.span(), b"collapse(1)")
            yield from _loop_edits(source, whole[1])
