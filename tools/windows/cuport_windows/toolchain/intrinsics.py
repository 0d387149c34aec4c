"""Sets up the intrinsics: their declarations for the source, and what cl/intrinsics.py needs.

cl.exe has the SIMD intrinsics as plain functions, whatever /arch says. Their names, types and
instruction sets come from clang's <immintrin.h>, whose own text only clang can read.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..cl import intrinsics
from ..cl.intrinsics import Intrinsic
from . import cache, programs, svml

_SCALAR_SOURCE = Path(__file__).with_name("scalar_intrinsics.c")

_FUNCTION = re.compile(r"\bstatic __inline(?:__)? ([^{};]*?)\b(\w+)\s*\(([^()]*)\)\s*\{")
_MACRO = re.compile(r"^#define (\w+)(?:\(([^)]*)\))? (.*)$", re.MULTILINE)
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
_TARGET = re.compile(r'__target__\("([^"]*)"\)')
_ENUMERATION = re.compile(r"typedef enum\s*\{[^}]*\}\s*_MM_\w+;")
_CONSTANT = re.compile(r"_(?:MM|CMP|SIDD)_\w+")
_WORD_OF_C = r"_MM_\w+|void|const|char|short|int|long|unsigned|signed|float|double"
_CAST = rf"\(\s*((?:(?:__[mv]\w+|{_WORD_OF_C})\b[ *]*)+)\)"
# A few of clang's parameters have names without underscores.
_PLAIN_NAME = re.compile(rf"\b(?!(?:{_WORD_OF_C})\b)[a-zA-Z]\w*\s*$")
# The types that headers/c/immintrin.h has.
_KNOWN_WORD = re.compile(rf"__m(64|(128|256|512)[di]?|mask\d+)|{_WORD_OF_C}")
# The instruction sets up to AVX-512. Later ones need types that older versions of cl.exe lack.
_PROCESSOR = "icelake-server"
# /arch:AVX512 takes these for granted too. Without them, LLVM 19 fails on some operations on masks.
_WITH_AVX512 = ",avx512vl,avx512bw,avx512dq"
# A macro needs the instruction sets of the functions around it, except for these.
_TARGETS_OF_MACROS = {
    r"_mm_cmp_[ps][sd]": "avx",
    r"_mm_cmp[ei]str\w": "sse4.2",
    r"_mm_clmulepi64_si128": "pclmul",
    r"_mm256_clmulepi64_epi128": "vpclmulqdq",
    r"_mm512_clmulepi64_epi128": "vpclmulqdq,avx512f",
}
# The result and the parameters, for the macros whose casts are missing or are not Intel's types.
_PROTOTYPES = {
    "_cvtss_sh": "unsigned short, float, int",
    "_mm_insert_ps": "__m128, __m128, __m128, int",
    "_mm_sha1rnds4_epu32": "__m128i, __m128i, __m128i, int",
    "_mm_mask_i32gather_pd": "__m128d, __m128d, const void*, __m128i, __m128d, int",
    "_mm512_i32gather_ps": "__m512, __m512i, const void*, int",
    "_mm512_mask_i32gather_ps": "__m512, __m512, __mmask16, __m512i, const void*, int",
}
_BITS_OF_LANES = {"q": 8, "h": 16, "s": 32, "d": 64}


class _Macro(NamedTuple):
    parameters: list[str] | None
    """None for a macro that is only another name."""
    body: str
    target: str


def _plain(declaration: str) -> str:
    """The type alone, with clang's own vector types as the ones that cl.exe has."""

    def vector(match: re.Match[str]) -> str:
        lanes, size, kind = match.groups()
        suffix = {"sf": "", "df": "d", "hf": "h"}.get(size + kind, "i")
        return f"__m{int(lanes) * _BITS_OF_LANES[size]}{suffix}".replace("__m64i", "__m64")

    text = re.sub(r"\b__v(\d+)([qhsd])([fisu])\b", vector, declaration)
    text = re.sub(r"\b(__m\d+[di]?)_u\b", r"\1", text)
    text = re.sub(r"\b__(?!m(?:\d\d|mask\d)|bf16|v\d)\w+|\bconstexpr\b", "", text)
    return " ".join(text.split())


def _arguments(text: str) -> list[str]:
    """Those of the call whose opening parenthesis comes just before `text`."""
    arguments, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            break
        if character == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += character
    return [each.strip("() ") for each in arguments]


def _kind(name: str) -> tuple[str, bool]:
    """The width and the use of a mask, which tell apart the instruction sets within a header."""
    return name.split("_")[1], "_mask" in name


class _Headers:
    """clang's functions, and its macros as the functions that cl.exe has in their place."""

    def __init__(self, preprocessed: str) -> None:
        self._functions: dict[str, Intrinsic] = {}
        self.macros: dict[str, _Macro] = {}
        files: dict[str, str] = {}
        parts = re.split(r'(?m)^# \d+ "(.*)".*$', preprocessed)
        for name, text in zip(parts[1::2], parts[2::2]):
            files[name] = files.get(name, "") + text
        for text in files.values():
            self._read(text)

    def _read(self, text: str) -> None:
        targets: dict[str, str] = {}
        for head, name, listed in _FUNCTION.findall(re.sub(r"(?m)^#.*", "", text)):
            targets[name] = "".join(_TARGET.findall(head))
            parameters = [_plain(_PLAIN_NAME.sub("", each)) for each in listed.split(",")]
            parameters = [each for each in parameters if each not in ("", "void")]
            result = _plain(_ATTRIBUTE.sub("", head))
            self._functions[name] = Intrinsic(result, parameters, targets[name], False)
        first_of_kind = {_kind(name): targets[name] for name in reversed(targets) if "_" in name}
        first = next(iter(targets.values()), "")
        for macro in _MACRO.finditer(text):
            name, listed, body = macro.groups()
            if name.startswith("_"):
                exceptions = (to for of, to in _TARGETS_OF_MACROS.items() if re.fullmatch(of, name))
                target = next(exceptions, first_of_kind.get(_kind(name), first))
                names = None if listed is None else re.findall(r"\w+", listed)
                self.macros[name] = _Macro(names, body, target)

    def find(self, name: str) -> Intrinsic | None:
        macro = self.macros.get(name)
        if macro is None:
            return self._functions.get(name)
        if macro.parameters is None:
            return self.find(macro.body)
        if name in _PROTOTYPES:
            result, *parameters = _PROTOTYPES[name].split(", ")
        else:
            result = self._result(name, macro.body)
            parameters = [self._parameter(each, macro.body) for each in macro.parameters]
        return Intrinsic(result, parameters, macro.target, "int" in parameters)

    def _parameter(self, name: str, body: str) -> str:
        """The type to which the macro casts its parameter, or as which it passes it on."""
        if cast := re.search(rf"{_CAST}\s*(?:\({name}\)|{name}\b)", body):
            found = _plain(cast[1])
            if "*" in found:
                return "const void*" if "const" in found else "void*"
            # Intel's prototypes take every small integer but a mask as an int.
            return found if re.search(r"__m|long|float|double", found) else "int"
        for call in re.finditer(r"\b(_[a-z]\w+)\(", body):
            arguments = _arguments(body[call.end() :])
            if name in arguments and (callee := self.find(call[1])):
                return callee.parameters[arguments.index(name)]
        return "int"

    def _result(self, name: str, body: str) -> str:
        if re.search("scatter|store|prefetch|stream", name):
            return "void"
        if cast := re.match(rf"(?:__extension__|[( ])*{_CAST}", body):
            return _plain(cast[1])
        call = re.match(r"[( ]*(\w+)\(", body)
        callee = self.find(call[1]) if call else None
        return callee.result if callee else "int"

    def of_cl(self) -> Iterator[tuple[str, Intrinsic]]:
        for name in {**self._functions, **self.macros}:
            if intrinsics.NAME.fullmatch(name.encode()) and (found := self.find(name)):
                words = re.findall(r"\w+", " ".join([found.result, *found.parameters]))
                if all(map(_KNOWN_WORD.fullmatch, words)):
                    more = _WITH_AVX512 if "avx512" in found.target else ""
                    yield name, found._replace(target=found.target + more)


def _write(folder: Path) -> None:
    clang = programs.find().llvm("clang")
    text = programs.run(
        [clang, *intrinsics.TARGET, "-E", "-dD", f"-march={_PROCESSOR}", "-xc", "-include",
         "immintrin.h", "-"],
        "reading clang's <immintrin.h>",
    )  # fmt: skip
    headers = _Headers(text)
    table = dict(headers.of_cl())
    lines = _ENUMERATION.findall(re.sub(r"(?m)^#.*", "", text))
    for name, each in table.items():
        lines.append(f"{each.result} {name}({', '.join(each.parameters) or 'void'});")
    for name, (parameters, body, _) in headers.macros.items():
        if _CONSTANT.fullmatch(name) and not re.search(r"__builtin|__attribute__", body):
            listed = "" if parameters is None else f"({', '.join(parameters)})"
            lines.append(f"#define {name}{listed} {body}")
    (folder / "intrin_simd.h").write_text("\n".join([*lines, *svml.declarations()]) + "\n")
    (folder / "svml.c").write_text(svml.source())
    # Nothing tells the instruction set of a macro in a header without functions. It is later than
    # AVX-512, and stays undefined, so a call of it fails to link.
    unknown = {
        name for name, macro in headers.macros.items() if macro.parameters and not macro.target
    }
    defined = {name: each for name, each in table.items() if name not in unknown}
    (folder / intrinsics.TABLE).write_text(json.dumps(defined))
    programs.run(
        [clang, *intrinsics.TO_BITCODE, "-fno-ms-extensions", "-fno-ms-compatibility",
         "-fno-strict-aliasing", "-fno-unroll-loops", "-include", folder / "svml.c", _SCALAR_SOURCE,
         "-o", folder / intrinsics.SCALAR_BITCODE],
        "compiling the scalar intrinsics",
    )  # fmt: skip


def provide() -> Path:
    """The folder that has <intrin_simd.h>, and the files that cl/intrinsics.py names."""
    sources = (__file__, _SCALAR_SOURCE, svml.__file__, intrinsics.__file__, intrinsics.PRELUDE)
    inputs = cache.digest(
        *(Path(each).read_bytes() for each in sources), str(programs.find().llvm_folder)
    )
    return cache.provide(f"intrinsics-{inputs}", _write)
