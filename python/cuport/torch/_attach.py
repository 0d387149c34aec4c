"""Gives one module a forward function of its own, and leaves its class alone.

A bound method among a module's attributes would have two faults. It would keep the model's memory
until the next full garbage collection. And code that clones a module by copying its __dict__, as
copy.copy, DataParallel and meta-learning libraries do, would make the clone run the original.
So the function refers weakly to its module, whose __dict__ leaves it out of copies.
"""

from __future__ import annotations

import functools
import inspect
import types
import weakref
from collections.abc import Iterator
from typing import Any, Callable

import torch
from torch import nn

Forward = Callable[..., Any]

KEY = "_conversion"
"""The attribute for the Keeper."""
_MARK = "_cuport"  # Its value is the function's id, since functools.wraps copies attributes.

Maker = Callable[[Callable[[], Any], Callable[[], Any]], Forward]
"""Makes a forward function, given a weak reference to the module and a maker of stand-ins."""


class Keeper:
    """Gives a deep copy or a pickle of its module a forward function. A subclass says how."""

    __slots__ = ("_function", "_reference")

    def __init__(self, module: nn.Module) -> None:
        self._reference = weakref.ref(module)
        self._function: Callable[[], Forward | None] = lambda: None

    @property
    def module(self) -> Any:
        return self._reference()

    def _attach_to(self, twin: nn.Module) -> Keeper:
        raise NotImplementedError

    def __deepcopy__(self, memo: dict[int, Any]) -> Keeper | None:
        twin, function = memo.get(id(self.module)), self._function()
        if twin is None:
            return None
        made = self._attach_to(twin)
        if function is not None:  # A wrapper such as accelerate's may keep it under another name.
            memo[id(function)] = vars(twin)["forward"]
        return made


def _is_ours(value: object) -> bool:
    return type(value) is types.FunctionType and vars(value).get(_MARK) == id(value)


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
    # It reads the source of the wrapped function, but the names of the wrapper.
    inner = inspect.unwrap(original)
    names = getattr(inner, "__globals__", {})
    # The closure of a method that calls super() has only its class.
    if set(getattr(getattr(inner, "__code__", None), "co_freevars", ())) - {"__class__"}:
        names = {**names, **inspect.getclosurevars(inner).nonlocals}
    made = types.FunctionType(
        function.__code__, names, None, function.__defaults__, function.__closure__
    )
    return functools.wraps(original)(made)


def _signature_without_self(method: Forward) -> inspect.Signature:
    return inspect.signature(types.MethodType(method, object))


def _holding(module: nn.Module) -> Callable[[], nn.Module]:
    return lambda: module


def attach(module: nn.Module, make: Maker, keeper: Keeper) -> None:
    if type(vars(module)) is not _Attributes:
        object.__setattr__(module, "__dict__", _Attributes(vars(module)))
    attributes, kind = vars(module), type(module)
    attributes[KEY] = keeper

    def stand_in() -> nn.Module:
        """For other code that has kept the function, and dropped the module."""
        other = object.__new__(kind)
        object.__setattr__(other, "__dict__", attributes)
        return other

    def put(name: str, function: Forward) -> None:
        vars(function)[_MARK] = id(function)
        attributes[name] = function

    def put_forward(original: Forward) -> None:
        function = disguised(make(reference, stand_in), original)
        vars(function)["__signature__"] = _signature_without_self(original)
        put("forward", function)
        keeper._function = weakref.ref(function)

    def before_scripting() -> Any:
        alive = reference()
        if alive is not None and is_attached(alive):  # Its class, and its source, may have changed.
            put_forward(type(alive).forward)
        return getattr(type(alive), "__prepare_scriptable__", lambda same: same)(alive)

    # The functions hold the attributes, so they must go for the memory to be freed.
    reference: Any = weakref.ref(module, lambda _: _drop_ours(attributes))
    if torch.__version__ < "2.5":  # Its Dynamo cannot follow a weak reference.
        reference = _holding(module)
    put_forward(kind.forward)
    put("__prepare_scriptable__", before_scripting)


def _drop_ours(attributes: dict[str, Any]) -> None:
    for name in ("forward", "__prepare_scriptable__"):
        if _is_ours(attributes.get(name)):
            del attributes[name]


def is_attached(module: nn.Module) -> bool:
    return _is_ours(vars(module).get("forward"))


def has_foreign_forward(module: nn.Module) -> bool:
    return "forward" in vars(module) and not is_attached(module)


def keeper_of(module: nn.Module) -> Any:
    """None for a shallow copy, which has its original's."""
    keeper = vars(module).get(KEY)
    return keeper if isinstance(keeper, Keeper) and keeper.module is module else None


def detach(module: nn.Module) -> None:
    if KEY in vars(module):
        _drop_ours(vars(module))
        del vars(module)[KEY]
        object.__setattr__(module, "__dict__", dict(vars(module)))
