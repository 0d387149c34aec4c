"""Gives one module a function among its attributes, and leaves its class alone.

Such a function belongs to its module. Code that clones a module by copying its __dict__, as
DataParallel and meta-learning libraries do, would make the clone run the original. So the module
gets a __dict__ that leaves the function out of its copies.
"""

from __future__ import annotations

import functools
import inspect
import types
import weakref
from collections.abc import Iterator
from typing import Any, Callable

from torch import nn

Forward = Callable[..., Any]

KEY = "_conversion"
"""The attribute for the Keeper."""
CALL = "_compiled_call_impl"
"""Module.__call__ hands over to this attribute. Compilers and tracers go past it, to `forward`."""
_MARK = "_cuport"  # Its value is the function's id, since functools.wraps copies attributes.


class Keeper:
    """Gives a deep copy or a pickle of its module a function of its own. A subclass says how."""

    __slots__ = ("on_release", "reference")

    def __init__(self, module: nn.Module) -> None:
        # A cycle would keep the model's memory until the next full garbage collection.
        self.reference = weakref.ref(module)
        self.on_release: object = None

    @property
    def module(self) -> Any:
        return self.reference()

    def _attach_to(self, twin: nn.Module) -> Keeper:
        raise NotImplementedError

    def __deepcopy__(self, memo: dict[int, Any]) -> Keeper | None:
        twin = memo.get(id(self.module))
        return None if twin is None else self._attach_to(twin)


def marked(function: Forward) -> Forward:
    vars(function)[_MARK] = id(function)
    return function


def is_ours(value: object) -> bool:
    function = value.__func__ if type(value) is types.MethodType else value
    return type(function) is types.FunctionType and vars(function).get(_MARK) == id(function)


def _drop_ours(attributes: dict[str, Any]) -> None:
    for name in (CALL, "forward"):
        if is_ours(attributes.get(name)):
            del attributes[name]


class _Attributes(dict):  # type: ignore[type-arg]
    """Our functions are found by their names, and not by iteration."""

    __slots__ = ()

    def copy(self) -> dict[str, Any]:
        copied = dict(dict.items(self))
        _drop_ours(copied)
        return copied

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    def __reduce_ex__(self, _protocol: object) -> tuple[Any, ...]:
        return dict, (), None, None, iter(self.items())


def disguised(function: Forward, original: Forward) -> Forward:
    """A copy of `function`, which must use no global, that TorchScript takes for `original`."""
    # It reads the source of the wrapped function, but the globals of the wrapper.
    names = getattr(inspect.unwrap(original), "__globals__", {})
    made = types.FunctionType(
        function.__code__, names, None, function.__defaults__, function.__closure__
    )
    return functools.wraps(original)(made)


def attach(module: nn.Module, name: str, function: Forward, keeper: Keeper) -> None:
    """`function` is marked, or a method of a marked one."""
    if type(vars(module)) is not _Attributes:
        object.__setattr__(module, "__dict__", _Attributes(vars(module)))
    attributes = vars(module)
    attributes.update({KEY: keeper, name: function})
    # Another module may have been given this very __dict__, to take this one's place.
    keeper.on_release = weakref.ref(module, lambda _: _drop_ours(attributes))


def keeper_of(module: nn.Module) -> Any:
    """None for a shallow copy, which has its original's."""
    keeper = vars(module).get(KEY)
    return keeper if isinstance(keeper, Keeper) and keeper.module is module else None


def detach(module: nn.Module) -> None:
    if KEY in vars(module):
        _drop_ours(vars(module))
        del vars(module)[KEY]
        object.__setattr__(module, "__dict__", dict(vars(module)))
