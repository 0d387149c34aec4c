"""The C++ and CUDA that a script gives as strings to load_inline, CuPy, NVRTC or PyCUDA."""

from __future__ import annotations

import ast
import bisect
import re
from collections.abc import Container, Iterator

from flow import Flow
from scopes import Scopes, last_name, string_in
from source import Source

_KERNEL_ARGUMENTS = {
    "RawKernel": ("code", 0),
    "RawModule": ("code", 0),
    "SourceModule": ("source", 0),
    "ElementwiseKernel": ("operation", 2),
}
_COMPILERS = {"cupy", "pycuda", "nvrtc", "pynvrtc", "ProgramOptions"}


def argument(call: ast.Call, keyword: str, position: int) -> list[ast.expr]:
    """The argument that has the keyword or the position, as a list of at most one."""
    return [k.value for k in call.keywords if k.arg == keyword] or call.args[position:][:1]


def _value_in_place(token: str) -> str:
    """The value of a string token, padded so that each character stays where its text is."""
    prefix = token[: len(token) - len(token.lstrip("rRbBuUfFtT"))].lower()
    marks = 3 if token.endswith(token[-1] * 3) and len(token) - len(prefix) >= 6 else 1
    body = token[len(prefix) + marks : -marks]
    if "r" not in prefix:
        # `\\n` is C's own escape, whose backslash must touch its letter.
        escapes = {"n": "\n", "t": " ", "\n": " ", "\r\n": "  "}
        body = re.sub(r"\\(\r\n|.)", lambda m: " " + escapes.get(m[1], m[1]), body, flags=re.S)
    if "f" in prefix:
        # A field's value is not known. As a name, it keeps the statement from being followed.
        braces = {"{{": " {", "}}": " }"}
        body = re.sub(r"\{\{|\}\}|\{[^{}]*\}", lambda m: braces.get(m[0], "_" * len(m[0])), body)
    return " " * (len(prefix) + marks) + body + " " * marks


def inline_sources(
    source: Source, scopes: Scopes, flow: Flow, on_windows: Container[ast.AST], words: set[str]
) -> Iterator[dict[str, object]]:
    found: list[tuple[bool, bool, list[ast.expr]]] = []
    kernels: list[ast.expr] = []
    for node in scopes.nodes if words & {*_COMPILERS, "load_inline"} else ():
        if isinstance(node, ast.Call):
            name = (scopes.path(node.func) or last_name(node.func)).rpartition(".")[2]
            if name == "load_inline":
                found.append((False, False, argument(node, "cpp_sources", 1)))
                found.append((True, False, argument(node, "cuda_sources", 2)))
            if name in _KERNEL_ARGUMENTS:
                kernels += argument(node, *_KERNEL_ARGUMENTS[name])
        elif isinstance(node, ast.expr) and re.search(
            "__global__|__device__", string_in(node) or ""
        ):
            parent = scopes.parent[node]
            # A string that is a whole statement is documentation.
            if not isinstance(parent, ast.Expr):
                kernels.append(parent if isinstance(parent, ast.JoinedStr) else node)
    if words & _COMPILERS:
        found.append((True, True, kernels))
    tokens = source.spans_of("STRING") if found else []
    for is_cuda, is_kernel_text, values in found:
        pieces = []
        for string in flow.strings(((value, (), None) for value in values), on_windows):
            begin, end = source.span(string)
            own = tokens[bisect.bisect(tokens, (begin,)) : bisect.bisect(tokens, (end,))]
            pieces += [(at, _value_in_place(source.ascii[at:stop])) for at, stop in own]
            pieces.append((end - 1, "\n"))
        if pieces:
            yield {"is_cuda": is_cuda, "is_kernel_text": is_kernel_text, "pieces": pieces}
