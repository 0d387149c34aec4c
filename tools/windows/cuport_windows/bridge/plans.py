"""Decides how each function is forwarded. What is not known to be safe is refused."""

from __future__ import annotations

import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .c_types import Kind, Member, Type, difference
from .declarations import Declaration

# A header does not say whether a pointer is to one struct or to an array, so only these, which are
# always passed singly, are converted.
_SINGLE_STRUCTS = re.compile(
    r"(cudaPointerAttributes|cudaHostNodeParams|cudaGraphNodeParams"
    r"|CUDA_HOST_NODE_PARAMS|CUgraphNodeParams)(_v\d|V\d)?(_st)?"
)
_PADDING = ("reserved", "unused")
_PATHS = ("fileName", "fname", "logFile", "logFileName", "path", "pathToFile")
_LOADS_DEVICE_CODE = re.compile(r"cuModuleLoad\w*|cu(da)?LibraryLoad\w*|__cudaRegisterFatBinary")
_IMAGES = ("code", "fatCubin", "image")
_FINDS_FUNCTIONS = re.compile(r"cuGetProcAddress\w*|cudaGetDriverEntryPoint\w*")
_PRIVATE_TABLES = re.compile(r"cu(da)?GetExportTable")

# These limits are those of Request in halves.hpp, and of Layout in arguments.hpp.
_MOST_CALLBACK_PARAMETERS = 5
_LARGEST_STRUCT = 1024


class Refusal(Exception):
    """The function is not forwarded. The message is the reason."""


class Adapter(enum.Enum):
    """bridge/windows/arguments.hpp describes them."""

    CALLBACK = enum.auto()
    ENTRY_POINT = enum.auto()
    IMAGE = enum.auto()
    IMAGE_PATH = enum.auto()
    PATH = enum.auto()


@dataclass(frozen=True)
class Layout:
    """It is the struct of that name in bridge/windows/arguments.hpp."""

    size_on_windows: int
    moves: tuple[tuple[int, int, int], ...]
    callback: tuple[int, ...]
    """Nothing; or an offset; or that, a tag's offset and the tag's value."""


@dataclass(frozen=True)
class Plan:
    result: Type
    parameters: list[tuple[Type, Adapter | Layout | None]]


def _require_same(windows: Type, linux: Type) -> None:
    if reason := difference(windows, linux):
        raise Refusal(reason)


def _require_plain(windows: Type, linux: Type) -> None:
    _require_same(windows, linux)
    if any(each.is_callback for each in windows.reachable()):
        raise Refusal("it passes a pointer to a function in a way that the bridge does not know")
    if windows.kind is Kind.INCOMPLETE:
        raise Refusal(f"it passes `{windows.name}` by value")


def _require_callable(windows: Type, linux: Type) -> None:
    _require_same(windows, linux)
    result, *parameters = (member.type for member in windows.target.members)
    in_registers = (Kind.INTEGER, Kind.POINTER)
    if (
        len(parameters) > _MOST_CALLBACK_PARAMETERS
        or result.kind not in (*in_registers, Kind.VOID)
        or any(each.kind not in in_registers for each in parameters)
    ):
        raise Refusal("its callback does not have a few integers and pointers alone")
    for each in (result, *parameters):
        _require_plain(each, each)


def _tag(record: Type, start: int, chosen: Member) -> tuple[int, int]:
    """A graph node's member `host` is in use when its `type` is cudaGraphNodeTypeHost."""
    ending = f"type{chosen.name}".lower()
    for member in record.members:
        for name, value in member.type.values.items():
            if member.type.size == 4 and name.replace("_", "").lower().endswith(ending):
                return start + member.offset, value
    raise Refusal(f"nothing says when `{record.name}` holds `{chosen.name}`")


def _callbacks(record: Type, start: int = 0) -> Iterator[tuple[int, ...]]:
    """They have the form of Layout.callback."""
    for member in record.members:
        offset = start + member.offset
        if member.type.is_callback:
            _require_callable(member.type, member.type)
            yield (offset,)
        elif member.type.kind is Kind.STRUCT:
            yield from _callbacks(member.type, offset)
        elif member.type.kind is Kind.UNION:
            for choice in member.type.members:
                for inner in _callbacks(Type(Kind.STRUCT, members=[choice]), offset):
                    yield (*inner, *_tag(record, start, choice))
        else:
            _require_plain(member.type, member.type)


def _moves(windows: Type, linux: Type) -> Iterator[tuple[int, int, int]]:
    reason = difference(windows, linux)
    if not reason:
        yield 0, 0, windows.size
        return
    is_record = windows.kind is linux.kind and windows.kind in (Kind.STRUCT, Kind.UNION)
    if not is_record or [m.name for m in windows.members] != [m.name for m in linux.members]:
        raise Refusal(reason)
    for ours, theirs in zip(windows.members, linux.members):
        if ours.name.startswith(_PADDING):
            continue
        # Bit-fields and the members of a union share their bytes, so they cannot move apart.
        is_whole = (ours.bits, theirs.bits) == (8 * ours.type.size, 8 * theirs.type.size)
        if not is_whole or (windows.kind is Kind.UNION and difference(ours.type, theirs.type)):
            raise Refusal(reason)
        for on_windows, on_linux, size in _moves(ours.type, theirs.type):
            yield ours.offset + on_windows, theirs.offset + on_linux, size


def _layout(windows: Type, linux: Type) -> Layout:
    moves, callbacks = tuple(_moves(windows, linux)), list(_callbacks(linux))
    if linux.size > _LARGEST_STRUCT or len(callbacks) > 1 or any(len(c) > 3 for c in callbacks):
        raise Refusal(f"`{windows.name}` is more than the bridge can convert")
    return Layout(windows.size, moves, callbacks[0] if callbacks else ())


def _adapter(function: str, name: str, windows: Type, linux: Type) -> Adapter | Layout | None:
    if windows.is_callback:
        _require_callable(windows, linux)
        return Adapter.CALLBACK
    if windows.kind is not Kind.POINTER or linux.kind is not Kind.POINTER:
        _require_plain(windows, linux)
        return None
    target = windows.target
    if target.kind is Kind.STRUCT and _SINGLE_STRUCTS.fullmatch(target.name):
        return _layout(target, linux.target)
    if target.is_callback and "Get" in function:
        _require_callable(target, linux.target)
        return Layout(target.size, ((0, 0, target.size),), callback=(0,))
    _require_plain(windows, linux)
    loads_code = _LOADS_DEVICE_CODE.fullmatch(function)
    if name in _PATHS and target.name == "char":
        return Adapter.IMAGE_PATH if loads_code else Adapter.PATH
    if name in _IMAGES and loads_code:
        return Adapter.IMAGE
    if target.kind is Kind.POINTER and _FINDS_FUNCTIONS.fullmatch(function):
        return Adapter.ENTRY_POINT
    return None


def plan(function: str, windows: Declaration | None, linux: Declaration | None) -> Plan:
    """Raises Refusal."""
    if _PRIVATE_TABLES.fullmatch(function):
        raise Refusal(
            "it hands out NVIDIA's private functions, which a static CUDA runtime or library uses. "
            "Link to the DLLs, as `cuport windows nvcc` does"
        )
    if windows is None or linux is None:
        raise Refusal("it is private, or it shares resources with Windows's graphics")
    if windows.is_variadic or linux.is_variadic:
        raise Refusal("it takes a variable number of arguments")
    result, *parameters = (member.type for member in windows.type.members)
    linux_result, *on_linux = (member.type for member in linux.type.members)
    if len(parameters) != len(on_linux):
        raise Refusal("it has other parameters on Linux")
    _require_plain(result, linux_result)
    return Plan(
        result,
        [
            (ours, _adapter(function, name, ours, theirs))
            for name, ours, theirs in zip(windows.parameter_names, parameters, on_linux)
        ],
    )
