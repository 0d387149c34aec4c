"""The activations that the kernels fuse, and their spellings in PyTorch."""

from __future__ import annotations

from typing import Optional

import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import _native

Activation = tuple[float, Optional[str]]
"""Leaky ReLU's slope and None, or 1 and the name of a curve."""

NONE: Activation = (1.0, None)
RELU: Activation = (0.0, None)
RELU6: Activation = (1.0, "relu6")
SILU: Activation = (1.0, "silu")
GELU: Activation = (1.0, "gelu")
HARDSWISH: Activation = (1.0, "hardswish")
IDEMPOTENT = (RELU, RELU6)
"""Those that change nothing when they are applied a second time."""

CODES: dict[str | None, int] = {
    None: _native.LEAKY_RELU,
    "relu6": _native.RELU6,
    "silu": _native.SILU,
    "gelu": _native.GELU,
    "hardswish": _native.HARD_SWISH,
}
CURVES = {code: name for name, code in CODES.items()}

MODULES: dict[type[nn.Module], Activation] = {
    nn.ReLU: RELU,
    nn.ReLU6: RELU6,
    nn.SiLU: SILU,
    nn.GELU: GELU,
    nn.Hardswish: HARDSWISH,
}


def coded(activation: Activation) -> tuple[float, int]:
    """As the compiled module takes it."""
    return activation[0], CODES[activation[1]]


def _spelling(
    activation: Activation, in_place: bool = False, has_arguments: bool = False
) -> tuple[float, int, bool, bool]:
    return (*coded(activation), in_place, has_arguments)


FUNCTIONS: dict[object, tuple[float, int, bool, bool]] = {
    **dict.fromkeys((torch.relu, Tensor.relu, functional.relu), _spelling(RELU)),
    **dict.fromkeys((torch.relu_, Tensor.relu_), _spelling(RELU, in_place=True)),
    functional.leaky_relu: _spelling((0.01, None), has_arguments=True),
    functional.hardtanh: _spelling(RELU6, has_arguments=True),
    functional.relu6: _spelling(RELU6),
    functional.silu: _spelling(SILU),
    functional.gelu: _spelling(GELU, has_arguments=True),
    functional.hardswish: _spelling(HARDSWISH),
}
"""For each: its coded activation, whether it always works in place, and whether keywords can change
that activation."""


def activate(y: Tensor, slope: float, curve: Optional[str]) -> Tensor:  # noqa: UP045
    """Applies an activation with PyTorch's operators. TorchScript can compile this."""
    if curve is None:
        if slope == 0:  # leaky_relu would multiply an infinite gradient by 0.
            return functional.relu(y)
        return y if slope == 1 else functional.leaky_relu(y, slope)
    if curve == "relu6":
        return functional.relu6(y)
    if curve == "silu":
        return functional.silu(y)
    return functional.gelu(y) if curve == "gelu" else functional.hardswish(y)


def as_module(activation: Activation) -> nn.Module:
    for kind, meaning in MODULES.items():
        if meaning == activation:
            return kind()
    return nn.LeakyReLU(activation[0])
