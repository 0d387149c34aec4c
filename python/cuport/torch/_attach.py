"""Gives one module a forward method of its own, and leaves its class alone.

Such a method is bound to its module. Code that clones a module by copying its __dict__, as
copy.copy, DataParallel and meta-learning libraries do, would make the clone run the original. So the
module gets a __dict__ that leaves the method out of its copies.
"""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Iterator
from typing import Any, Callable

import torch
from torch import nn

Forward = Callable[..., Any]

KEY = "_conversion"
"""The attribute for the object that gives a deep copy or a pickle its own method."""

_MARK = "_cuport"


def _is_ours(value: object) -> bool:
    return type(value) is types.MethodType and getattr(value.__func__, _MARK, None) is value.__func__


class _Attributes(dict):  # type: ignore[type-arg]
    """Our methods are found by name, and not by iteration."""

    __slots__ = ()

    def copy(self) -> dict[str, Any]:
        return {name: value for name, value in dict.items(self) if not _is_ours(value)}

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


def _skip_frames_of(code: types.CodeType) -> None:
    """Dynamo may inline it, but never compiles it alone, where all modules would share a limit."""
    frames: Any = torch._C._dynamo.eval_frame
    if hasattr(frames, "skip_code"):
        frames.skip_code(code)
    else:
        action = frames._FrameAction
        frames.set_code_exec_strategy(code, frames._FrameExecStrategy(action.SKIP, action.DEFAULT))


def disguised(function: Forward, original: Forward) -> Forward:
    """A copy of `function`, which must use no global, that others take for `original`."""
    # TorchScript reads the source of the wrapped function, but the names of the wrapper.
    inner = inspect.unwrap(original)
    names = getattr(inner, "__globals__", {})
    if getattr(inner, "__closure__", None):
        names = dict(names)
        for name, cell in zip(inner.__code__.co_freevars, inner.__closure__):
            if cell != types.CellType():
                names[name] = cell.cell_contents
    made = types.FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    _skip_frames_of(made.__code__)
    return functools.wraps(original)(made)


def _bind(module: nn.Module, name: str, function: Forward) -> None:
    vars(function)[_MARK] = function  # Not True, since functools.wraps copies attributes.
    vars(module)[name] = types.MethodType(function, module)


def attach(module: nn.Module, function: Forward, keeper: object) -> None:
    """Makes `function` the forward method of `module`, and `keeper` its attribute KEY."""
    if type(vars(module)) is not _Attributes:
        object.__setattr__(module, "__dict__", _Attributes(vars(module)))
    vars(module)[KEY] = keeper
    _bind(module, "forward", disguised(function, type(module).forward))

    def before_scripting(self: nn.Module) -> Any:
        if is_attached(self):  # Its class, and so the source to compile, may have changed.
            _bind(self, "forward", disguised(function, type(self).forward))
        return getattr(type(self), "__prepare_scriptable__", lambda same: same)(self)

    _bind(module, "__prepare_scriptable__", before_scripting)


def is_attached(module: nn.Module) -> bool:
    return _is_ours(vars(module).get("forward"))


def has_foreign_forward(module: nn.Module) -> bool:
    return "forward" in vars(module) and not is_attached(module)


def keeper_of(module: nn.Module) -> Any:
    """None for a shallow copy, which has its original's."""
    keeper = vars(module).get(KEY)
    return keeper if getattr(keeper, "module", None) is module else None


def detach(module: nn.Module) -> None:
    if KEY in vars(module):
        attributes = vars(module).copy()
        del attributes[KEY]
        object.__setattr__(module, "__dict__", attributes)
