"""Fuses a batch norm with the add and the activation behind it, as the model's own code runs.

While a result is open, a torch function mode sees each call that the thread makes:

    layer(x) --> open --- add ---> open --- activation ---> one kernel for all three
                  |                 |
                  +-----------------+------ anything else --> computed; PyTorch goes on

An open result is hollow if the layer's previous one was fused. Otherwise it is computed at once, as
an ordinary tensor, and only watched. So other code meets a hollow tensor just when the data flow
changes. Nothing stays open past the outermost converted module's forward.
"""

from __future__ import annotations

import threading
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from torch.utils._device import DeviceContext
from torch.utils._pytree import tree_flatten

from .. import _native
from . import _activations
from ._activations import Activation
from ._call import Call
from ._context import is_compiling
from ._habits import Habit, Record
from ._hollow import Hollow, hollow
from ._results import Result, become, setting_for, swap_insides

unseen: Any = torch._C.DisableTorchFunction  # type: ignore[attr-defined]
"""A context in which no mode or subclass sees the calls."""

_mode_count = torch._C._len_torch_function_stack
_mode_at = torch._C._get_function_stack_at

_ADDS = {torch.add: False, Tensor.add: False, Tensor.add_: True}
"""For each, whether it works in place. The operators arrive as the methods."""

_QUESTIONS = {
    *(Tensor.dim, Tensor.size, Tensor.numel, Tensor.is_floating_point),
    *(
        getattr(Tensor, name).__get__
        for name in ("shape", "ndim", "dtype", "device", "is_cuda", "layout", "requires_grad")
    ),
}
"""These need no values."""

_DROPOUTS = {getattr(functional, f"dropout{rank}") for rank in ("", "1d", "2d", "3d")}

_READERS = {
    *(functional.linear, functional.pad, functional.interpolate),
    *(
        getattr(functional, f"{name}{rank}d")
        for name in ("conv", "conv_transpose", "avg_pool", "max_pool", "adaptive_avg_pool")
        for rank in (1, 2, 3)
    ),
}
"""What a shortcut is made of. These change no tensor, so other results stay open across them."""

_SHARED = "its result has a second use, or a variable keeps it"
_ELSEWHERE = "its result is used under another gradient mode, stream or transform, or by C++ code"


class Flow:
    """One thread's open results."""

    __slots__ = ("is_running", "obstacle", "open", "outer_modes")

    def __init__(self) -> None:
        self.open: dict[int, Result] = {}
        """By the id of their tensors."""
        self.is_running = False
        """Whether a converted module's forward is."""
        self.outer_modes = 0
        """How many torch function modes there were when the outermost began."""
        self.obstacle: str | None = None
        """Why that module's layers must all run in PyTorch."""


class _Local(threading.local):
    def __init__(self) -> None:
        self.flow = Flow()


local = _Local()


class _Mode(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if is_compiling():
            return func(*args, **kwargs)
        if Pending in types:
            return NotImplemented  # PyTorch puts a mode back after its handler, but not after that.
        flow = local.flow
        if flow.open and func not in _QUESTIONS:
            with unseen():
                output = _fuse_or_close(flow, func, args, kwargs)
            if output is not None:
                return output
        return func(*args, **kwargs)


_MODE = _Mode()


class Pending(Hollow):
    """The hollow tensor of an open result."""

    _result: Result

    def _demand(self) -> None:
        with unseen():
            _close(self._result, _ELSEWHERE, may_replace=False)

    @classmethod
    def __torch_function__(  # type: ignore[override]
        cls, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        flow, kwargs = local.flow, kwargs or {}
        with unseen():
            if func in _QUESTIONS:
                return func(*args, **kwargs)
            output = _fuse_or_close(flow, func, args, kwargs)
            for each in tree_flatten((args, kwargs))[0] if output is None else ():
                if type(each) is Pending:  # Another thread's.
                    _close(each._result, _ELSEWHERE)
        if not flow.open:
            stop_watching()
        return func(*args, **kwargs) if output is None else output


def stop_watching() -> None:
    count = _mode_count()
    while count and _mode_at(count - 1) is _MODE:
        torch._C._pop_torch_function_stack()
        count -= 1


def modes_are_harmless() -> bool:
    """Whether no mode expects to see PyTorch's batch norm. A default device's does not."""
    for index in range(_mode_count()):
        mode = _mode_at(index)
        if mode is not _MODE and type(mode) is not DeviceContext:
            return False
    return True


def begin(flow: Flow, obstacle: str | None) -> None:
    """Comes before the outermost converted module's forward."""
    stop_watching()
    flow.is_running, flow.outer_modes, flow.obstacle = True, _mode_count(), obstacle


def end(flow: Flow) -> None:
    flow.is_running, flow.obstacle = False, None
    close_all(flow, "its result leaves the converted module")


def close_all(flow: Flow, reason: object) -> None:
    if flow.open:
        with unseen():
            for result in list(flow.open.values()):
                _close(result, reason)
    stop_watching()


def make_way(flow: Flow, x: object, mean: Tensor | None) -> None:
    """Closes what a batch norm is about to read. Torch functions must be off."""
    for key, result in list(flow.open.items()):
        if key == id(x) or (result.call.mean is mean and result.call.owes_statistics()):
            _close(result, "another batch norm needs its result or its statistics first")


def result_of(flow: Flow, record: Record, call: Call, training: bool) -> Tensor:
    """The layer's output, open if it can be. Torch functions must be off."""
    modes = _mode_count()
    is_watching = modes > 0 and _mode_at(modes - 1) is _MODE
    if not record.fuses:
        reason = "it was converted with fuse=False"
    elif not flow.is_running:
        reason = "its forward method was called past the conversion"
    elif modes - is_watching != flow.outer_modes:
        reason = "a `with` block of the model's has a torch function mode"
    elif swap_insides is None:
        reason = "fusion needs PyTorch 2.2"
    else:
        setting = setting_for(call.x)
        habit = record.latest = record.habits[training + 2 * setting[0]]
        y = _open(flow, call, None, habit, setting, None)
        if not flow.open:
            if is_watching:
                stop_watching()
        elif not is_watching:
            torch._C._push_on_torch_function_stack(_MODE)
        return y
    record.latest = (True, reason)
    return call.run()


def _open(
    flow: Flow, call: Call, residual: Tensor | None, habit: Habit, setting: Any, into: Any
) -> Tensor:
    """Returns a tensor for call.run(residual): `into`, if that is given."""
    y: Any
    if habit.waits and type(into) is Pending and not setting[0]:
        y = into
    else:
        y = hollow(Pending, call, residual) if habit.waits else call.run(residual)
        if into is not None:
            become(into, y)
            y = into
    if not habit.waits and habit.idle:
        habit.idle -= 1
        return y  # type: ignore[no-any-return]
    result = Result(y, _dropped)
    result.call, result.residual, result.habit, result.setting = call, residual, habit, setting
    result.node, result.is_hollow, result.is_taken = y.grad_fn, habit.waits, False
    result.key, result.owner = id(y), flow.open
    flow.open[id(y)] = result
    if habit.waits:
        y._result = result
    return y  # type: ignore[no-any-return]


def _forget(result: Result, tensor: Any) -> bool:
    """Returns whether it was still open."""
    if result.owner.get(result.key) is not result:
        return False
    del result.owner[result.key]
    if result.is_hollow and tensor is not None:
        del tensor._result
    return True


def _close(result: Result, reason: object, may_replace: bool = True) -> None:
    tensor = result()
    if not _forget(result, tensor):
        return
    result.habit.was_needed(_SHARED if result.is_taken else reason, result.is_taken)
    if result.is_hollow and (tensor is not None or result.call.owes_statistics()):
        result.compute(tensor, may_replace)


def _dropped(result: Result) -> None:
    if not result.is_taken:
        with unseen():
            _close(result, "its result is not used, or only by C++ code")
    elif _forget(result, None):
        result.habit.was_fused()
    if not local.flow.open:
        stop_watching()


def _is_probe(result: Result, in_place: bool) -> bool:
    """Whether PyTorch is to run the operator, while we learn if the second use has gone."""
    if result.is_hollow or result.is_taken or in_place or not result.habit.shared:
        return False
    result.is_taken = True
    return True


def _take(result: Result, tensor: Tensor, in_place: bool) -> bool:
    """Whether the operator that `tensor` goes to is to be fused. If not, it is closed."""
    if result.is_taken or not result.can_replace(tensor):
        _close(result, _ELSEWHERE)
        return False
    if not result.is_hollow and not result.is_unchanged(tensor):
        _close(result, "its result has a NaN, was changed by C++ code, or is new under a CUDA graph")
        return False
    if in_place:
        _forget(result, tensor)
        result.habit.was_fused()
    else:
        result.is_taken = True
    return True


def activate(result: Result, y: Tensor, activation: Activation, in_place: bool) -> Tensor | None:
    """The fused activation of the open `y`, or None. Torch functions must be off."""
    if _is_probe(result, in_place):
        return _activations.activate(y, *activation)
    if not _take(result, y, in_place):
        return None
    result.habit.activation, result.habit.reason = activation, None
    output = result.call.run(result.residual, activation, in_place)
    if not in_place:
        return output
    become(y, output)
    return y


def _add(flow: Flow, y: Tensor, other: Any, in_place: bool) -> Tensor | None:
    """The fused sum, if one operand is a batch norm's open output."""
    result = flow.open.get(id(y))
    swapped = result is None or result.residual is not None or result.is_taken
    if swapped:
        y, other = other, y
        result = None if in_place else flow.open.get(id(y))
    if result is None or result.residual is not None or y is other:
        return None
    if id(other) in flow.open:
        _close(flow.open[id(other)], "its result is the residual of another batch norm")
    x = result.call.x
    # The sum has the layout of its first operand.
    if not _native.is_like(other, x) or (swapped and other.stride() != x.stride()):
        _close(result, "what is added to it has another shape, type or layout")
        return None
    if _is_probe(result, in_place):
        return y + other  # type: ignore[no-any-return]
    if not _take(result, y, in_place):
        return None
    habit = result.habit
    habit.activation = habit.reason = None
    habit.sum = habit.sum or Habit()
    return _open(flow, result.call, other, habit.sum, result.setting, y if in_place else None)


def _fuse_or_close(flow: Flow, func: Any, args: Any, kwargs: dict[str, Any]) -> Tensor | None:
    """The call's result, if it takes in an open one. Otherwise closes what the call may need."""
    first = flow.open.get(id(args[0])) if args else None
    output: Tensor | None = None
    if func in _ADDS and len(args) == 2 and not kwargs:
        output = _add(flow, args[0], args[1], _ADDS[func])
    elif first is not None and func in _activations.FUNCTIONS:
        found = _activations.of_call(func, args, kwargs)
        output = None if found is None else activate(first, args[0], *found)
    elif first is not None and func in _DROPOUTS:
        chance = kwargs["p"]
        if chance == 0 or (0 < chance <= 1 and not kwargs["training"]):
            output = args[0]
    if output is None:
        operands = set(map(id, (*args, *kwargs.values())))
        for key, result in list(flow.open.items()):
            if key in operands or func not in _READERS:
                _close(result, func)
    return output
