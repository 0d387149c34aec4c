"""Writes a generated DLL: its C++, and the list of its exports."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from . import plans
from .c_types import Kind, Type
from .declarations import Declaration
from .plans import Adapter, Layout

_ADAPTED = {
    None: "{}",
    Adapter.CALLBACK: "callback({})",
    Adapter.ENTRY_POINT: "EntryPoint({}).get()",
    Adapter.IMAGE: "image({})",
    Adapter.IMAGE_PATH: "Path({}).image()",
    Adapter.PATH: "Path({}).get()",
}


@dataclass(frozen=True)
class Source:
    code: str
    definitions: str
    """The linker's .def file."""


def _spelling(of: Type) -> str:
    """Types that travel alike are spelled alike, so that functions share their code."""
    if of.kind is Kind.POINTER:
        return "void*"
    if of.kind is Kind.INTEGER and of.size in (4, 8):
        return "int" if of.size == 4 else "long long"
    return of.name


def _layout(name: str, layout: Layout) -> str:
    moves = ", ".join("{{{}, {}, {}}}".format(*move) for move in layout.moves)
    fields = [layout.size_on_windows, f"{name}_moves", len(layout.moves), *layout.callback]
    return (
        f"  static constexpr Layout::Move {name}_moves[] = {{{moves}}};\n"
        f"  static constexpr Layout {name} = {{{', '.join(map(str, fields))}}};\n"
    )


def _forwarding(symbol: str, library: str, name: str, plan: plans.Plan) -> str:
    parameters, arguments, layouts = [], ["function"], ""
    for number, (kind, adapter) in enumerate(plan.parameters):
        parameters.append(f"{_spelling(kind)} a{number}")
        if isinstance(adapter, Layout):
            layouts += _layout(f"layout{number}", adapter)
            arguments.append(f"Struct(a{number}, layout{number}).get()")
        else:
            arguments.append(_ADAPTED[adapter].format(f"a{number}"))
    result = _spelling(plan.result)
    return (
        f'extern "C" {result} {symbol}({", ".join(parameters)}) {{\n{layouts}'
        f'  static Function function = {{"{library}", "{name}"}};\n'
        f"  return forward<{result}>({', '.join(arguments)});\n}}\n"
    )


def write(
    library: str,
    exports: Iterable[str],
    windows: Mapping[str, Declaration],
    linux: Mapping[str, Declaration],
) -> Source:
    code, definitions = ["using namespace cuport::bridge;\n"], ["EXPORTS\n"]
    for number, name in enumerate(sorted(exports)):
        # The headers have declared the name itself, with the types that _spelling replaces.
        symbol = f"export{number}"
        definitions.append(f'  "{name}" = {symbol}\n')
        try:
            plan = plans.plan(name, windows.get(name), linux.get(name))
            code.append(_forwarding(symbol, library, name, plan))
        except plans.Refusal as refusal:
            texts = f"{json.dumps(name)}, {json.dumps(str(refusal))}"
            code.append(f'extern "C" void {symbol}() {{ stop({texts}); }}\n')
    return Source("".join(code), "".join(definitions))
