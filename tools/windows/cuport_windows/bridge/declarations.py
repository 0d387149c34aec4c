"""Has clang read a library's headers, for Windows or for Linux."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..toolchain import programs
from . import c_types

WINDOWS = "x86_64-pc-windows-msvc"
LINUX = "x86_64-linux-gnu"

SOURCES = Path(__file__).resolve().parents[2] / "bridge"

# apis/prelude.h has what NVIDIA's declarations need from these.
_EMPTY_HEADERS = ("inttypes.h", "math.h", "stdio.h", "stdlib.h", "cuda_bf16.h", "cuda_fp16.h")
_STAND_INS = {
    **dict.fromkeys(_EMPTY_HEADERS, ""),
    "cuda_runtime.h": "#include <cuda_runtime_api.h>\n#include <library_types.h>\n",
}
_VARIABLE = "type_of_"
# clang prints these where it cannot read them. On x64 they mean nothing.
_CONVENTION = re.compile(r"__attribute__\(\((stdcall|cdecl)\)\)")


@dataclass(frozen=True)
class Declaration:
    type: c_types.Type
    parameter_names: list[str]
    is_variadic: bool


@dataclass(frozen=True)
class Api:
    """A header, and the options with which clang reads it."""

    header: Path
    options: list[str]

    def clang(self, target: str, *options: str) -> list[str]:
        clang = programs.find().llvm("clang")
        return [clang, f"--target={target}", *self.options, "-include", str(self.header), *options]


def api_of(header: Path, include_folders: Sequence[Path], scratch: Path) -> Api:
    for name, text in _STAND_INS.items():
        (scratch / name).write_text(text)
    # clang drops the comments of system headers, which are most of their text.
    folders = [f"-isystem{folder}" for folder in (scratch, *include_folders)]
    language = ["-xc++", "-std=c++17", "-ffreestanding", "-nostdlibinc", "-w"]
    return Api(header, [*language, *folders, "-include", str(SOURCES / "apis" / "prelude.h")])


def _c_functions(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for child in node.get("inner", ()):
        if child["kind"] == "LinkageSpecDecl":
            yield from _c_functions(child)
        # C++ overloads of the same name have mangled symbols.
        elif (
            child["kind"] == "FunctionDecl"
            and child.get("mangledName") == child["name"]
            and not child.get("isImplicit")
        ):
            yield child


def read(api: Api, target: str) -> dict[str, Declaration]:
    """The syntax tree lists the functions, but has their types only as text. So clang is then
    asked to describe a pointer to each for a debugger."""
    doing = f"reading NVIDIA's headers for the bridge ({api.header.name})"
    tree = programs.run(api.clang(target, "-fsyntax-only", "-Xclang", "-ast-dump=json", "-"), doing)
    functions = {each["name"]: each for each in _c_functions(json.loads(tree))}
    pointers = "".join(
        f"__typeof__({_CONVENTION.sub('', each['type']['qualType'])})* {_VARIABLE}{name};\n"
        for name, each in functions.items()
    )
    describe = ("-gdwarf", "-fstandalone-debug", "-S", "-emit-llvm", "-o", "-", "-")
    types = c_types.of_variables(programs.run(api.clang(target, *describe), doing, given=pointers))
    return {
        name: Declaration(
            types[_VARIABLE + name].target,
            [p.get("name", "") for p in each.get("inner", ()) if p["kind"] == "ParmVarDecl"],
            each.get("variadic", False),
        )
        for name, each in functions.items()
    }
