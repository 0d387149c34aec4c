"""Defines the intrinsics that a source calls, as LLVM bitcode that clang links into its object.

The source sees only declarations. Each definition calls clang's own intrinsic, in a function that
is compiled for the instruction sets that it needs. The optimiser inlines it where /arch has them
too. Elsewhere it stays a call, so no new instruction reaches code that the program guards.
"""

from __future__ import annotations

import collections
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Mapping
from typing import NamedTuple, Optional

from .programs import run_program

# toolchain/intrinsics.py writes these two files.
TABLE, SCALAR_BITCODE = "simd.json", "scalar.bc"
PRELUDE = os.path.join(os.path.dirname(__file__), "intrinsics_prelude.hpp")
# Without this macro, clang's headers need no C library. -ffreestanding would prevent inlining.
TARGET = ("--target=x86_64-pc-windows-msvc", "-U__STDC_HOSTED__")
TO_BITCODE = (*TARGET, "-O2", "-w", "-c", "-emit-llvm")

NAME = re.compile(
    rb"_(?:mm\d*_\w+|k[a-z]+_mask\w+|cvt\w+|(?:load|store)_mask\d+|rd(?:rand|seed)\d+_step"
    rb"|(?:addcarryx|andn|bextr|blsi|blsmsk|blsr|bzhi|lzcnt|mulx|pdep|pext)_u\d+|tzcnt_u16)"
)
# No /arch names some of these. clang uses them only where it is told to, so they are always safe.
_ALWAYS_INLINED = ("aes", "pclmul", "sha", "crc32", "rdrnd", "rdseed")
# The second way also finds constants that a constexpr function returns. It must not merge two calls
# into one whose argument varies.
_WAYS_TO_FIND_CONSTANTS = (
    ("-Xclang", "-disable-llvm-passes"),
    ("-O2", "-mllvm", "-sink-common-insts=false", "-mllvm", "-hoist-common-insts=false"),
)
_CALL = re.compile(r"^ .*\b(?:call|invoke) [^@\n]*@(_\w+)(\(.*)", re.MULTILINE)
_INNERMOST_GROUP = re.compile(r"(?<=.)\([^()]*\)")
_VECTOR = re.compile(r"(?:const )?(__m\d+[di]?)(?: const)?")

# For each parameter, the constant that a call gives it, if it gives one.
Constants = tuple[Optional[int], ...]


class Intrinsic(NamedTuple):
    result: str
    parameters: list[str]
    target: str
    """The instruction sets that it needs, as clang's `target` attribute lists them."""
    takes_immediates: bool
    """Whether one of its `int` parameters may have to be a constant."""


class RefusalError(Exception):
    """cl.exe would not compile the source. The text is a diagnostic."""


def _used(folder: str, text: bytes) -> dict[str, Intrinsic]:
    """The SIMD intrinsics that the text names again after it has declared them."""
    counts = collections.Counter(NAME.findall(text) if b"__m128" in text else ())
    names = sorted(name.decode() for name, count in counts.items() if count > 1)
    if not names:
        return {}
    with open(os.path.join(folder, TABLE), encoding="utf-8") as file:
        table = json.load(file)
    return {name: Intrinsic(*table[name]) for name in names if name in table}


def _constants_in(assembly: str, used: Mapping[str, Intrinsic]) -> dict[str, set[Constants]]:
    """Reads the calls in LLVM's assembly."""
    calls: dict[str, set[Constants]] = collections.defaultdict(set)
    for name, listed in _CALL.findall(assembly):
        if name in used and used[name].takes_immediates:
            flat, replaced = listed, 1
            while replaced:
                flat, replaced = _INNERMOST_GROUP.subn("", flat)
            types = used[name].parameters
            # The address for the result may come before the arguments.
            arguments = flat.partition(")")[0].split(",")[-len(types) :]
            values = [each.split()[-1] for each in arguments]
            calls[name].add(
                tuple(
                    int(value) if kind == "int" and re.fullmatch(r"-?\d+", value) else None
                    for kind, value in zip(types, values)
                )
            )
    return calls


def _definition(name: str, intrinsic: Intrinsic, calls: set[Constants]) -> str:
    """One line of C++. Once it is inlined, only the branch for the caller's constants remains."""

    def as_cl_has(kind: str) -> str:
        vector = _VECTOR.fullmatch(kind)
        return f"Union<sizeof({vector[1]})>" if vector else kind

    def converted(value: str, kind: str, to: str) -> str:
        return f"__builtin_bit_cast({to}, {value})" if _VECTOR.fullmatch(kind) else value

    def branch(constants: Constants) -> str:
        tests = [f"p{i} == {value}" for i, value in enumerate(constants) if value is not None]
        arguments = [
            converted(f"p{i}", kind, kind) if value is None else str(value)
            for i, (kind, value) in enumerate(zip(intrinsic.parameters, constants))
        ]
        call = converted(f"{name}({', '.join(arguments)})", intrinsic.result, result)
        return f"if ({' && '.join(tests) or 'true'}) return {call};"

    result = as_cl_has(intrinsic.result)
    listed = ", ".join(f"{as_cl_has(kind)} p{i}" for i, kind in enumerate(intrinsic.parameters))
    head = f"{result} defined{name}({listed})"
    target = f'__attribute__((target("{intrinsic.target}")))' if intrinsic.target else ""
    if not intrinsic.takes_immediates:
        calls = {(None,) * len(intrinsic.parameters)}
    branches = " ".join(sorted(map(branch, calls)))
    return f'{target} {head} asm("{name}"); {target} {head} {{ {branches} __builtin_trap(); }}'


def _bitcode(
    clang: str, folder: str, used: Mapping[str, Intrinsic], calls: Mapping[str, set[Constants]]
) -> str:
    """The file with the definitions. It is kept, since many sources share their headers' calls."""
    lines = [_definition(name, each, calls.get(name, set())) for name, each in used.items()]
    source = "\n".join(lines).encode()
    path = os.path.join(folder, hashlib.sha256(source).hexdigest()[:32] + ".bc")
    if os.path.exists(path):
        return path
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        partial = os.path.join(scratch, "partial.bc")
        command = [clang, *TO_BITCODE, "-include", PRELUDE, "-xc++", "-", "-o", partial]
        done = run_program(command, ".", source)
        if not done.succeeded:
            said = done.diagnostics.decode(errors="replace")
            error = re.search(r"^<stdin>:(\d+):\d+: error: (.*)", said, re.MULTILINE)
            if not error:
                raise RefusalError(
                    f"clang cannot compile the intrinsics that this file calls:\n{said}"
                )
            name = list(used)[int(error[1]) - 1]
            reason = re.sub(r"'__builtin_\w+'", f"'{name}'", error[2])
            raise RefusalError(f"in a call of '{name}': {reason}")
        os.replace(partial, path)
    return path


def _simd_bitcode(
    folder: str, used: Mapping[str, Intrinsic], command: list[str], text: bytes, working_folder: str
) -> str:
    """An instruction holds its immediate operand, so clang is first asked for each call's."""
    clang = command[0]
    if not any(each.takes_immediates for each in used.values()):
        return _bitcode(clang, folder, used, {})

    def attempt(way: tuple[str, ...]) -> str:
        flags = [*way, "-clang:-S", "-clang:-emit-llvm", "-clang:-o-"]
        done = run_program([*command, *flags], working_folder, text)
        # If this has failed, so will the real compile, which then says why.
        return _bitcode(clang, folder, used, _constants_in(done.output.decode("latin-1"), used))

    try:
        return attempt(_WAYS_TO_FIND_CONSTANTS[0])
    except RefusalError:
        return attempt(_WAYS_TO_FIND_CONSTANTS[1])


def flags(folder: str, command: list[str], text: bytes, working_folder: str) -> list[str]:
    """What to add to clang-cl's `command`, which compiles `text` to an object.

    `folder` is the one that toolchain/intrinsics.py provides. Raises `RefusalError`.
    """
    files, more = [os.path.join(folder, SCALAR_BITCODE)], []
    if used := _used(folder, text):
        files.append(_simd_bitcode(folder, used, command, text, working_folder))
        more = [f"-clang:-m{name}" for name in _ALWAYS_INLINED]
    for file in files:
        more += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", file]
    return more
