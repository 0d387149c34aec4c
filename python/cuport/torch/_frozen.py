"""Recognises frozen batch norms, which every detection library writes for itself.

Their forward method is a line of arithmetic on four buffers. One that names nothing else is run on
a few numbers, and must give a batch norm's results.
"""

from __future__ import annotations

import functools
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch
from torch import Tensor

ARRAYS = ("weight", "bias", "running_mean", "running_var")
_NAMES = {*ARRAYS, "eps", "reshape", "view", "rsqrt", "sqrt", "torch", "to", "dtype", "drop", "act"}


class Frozen(NamedTuple):
    eps: float | None
    """None if the method reads the layer's attribute."""
    promotes: bool
    """Whether 16-bit input and float32 buffers give float32 output."""
    has_tail: bool
    """Whether it goes on with `self.act(self.drop(y))`, as timm's does."""


def _run(forward: Any, arrays: Tensor, eps: float, x: Tensor) -> Tensor:
    layer = SimpleNamespace(**dict(zip(ARRAYS, arrays)), eps=eps, drop=torch.sin, act=torch.exp)
    y: Tensor = forward(layer, x)
    return y


def _constants(forward: Any) -> list[float]:
    return [0.0, *(each for each in forward.__code__.co_consts if type(each) is float)]


@functools.cache
def recognize(forward: Any) -> Frozen | None:
    """Takes the function of a forward method."""
    code = getattr(forward, "__code__", None)
    if code is None or code.co_argcount != 2 or code.co_freevars:
        return None
    if not set(ARRAYS) <= set(code.co_names) <= _NAMES:
        return None
    has_tail = "act" in code.co_names
    numbers = torch.arange(1, 37, dtype=torch.float64, device="cpu").sin()
    arrays, x = numbers[:12].view(4, 3).abs(), numbers[12:].view(2, 3, 2, 2)
    weight, bias, mean, variance = arrays[..., None, None]
    try:
        found = {given: _run(forward, arrays, given, x) for given in (0.25, 0.5)}
        promotes = _run(forward, arrays.float(), 0.25, x.bfloat16()).dtype == torch.float32
    except (RuntimeError, TypeError, AttributeError):
        return None

    def agrees(y: Tensor, eps: float) -> bool:
        expected = (x - mean) / (variance + eps).sqrt() * weight + bias
        expected = expected.sin().exp() if has_tail else expected
        is_alike = isinstance(y, Tensor) and (y.shape, y.dtype) == (x.shape, x.dtype)
        return is_alike and torch.allclose(y, expected, 1e-12, 1e-12)

    for eps in (None, *_constants(forward)):
        if all(agrees(y, given if eps is None else eps) for given, y in found.items()):
            return Frozen(eps, promotes, has_tail)
    return None
