"""The activations that the kernels fuse, and their spellings in PyTorch."""

from __future__ import annotations

import math
from typing import Any, Optional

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

_LEAKY: Activation = (0.01, None)
_CLAMP: Activation = (1.0, "clamp")
FUNCTIONS: dict[object, tuple[Activation, bool]] = {
    **dict.fromkeys((torch.relu, Tensor.relu, functional.relu), (RELU, False)),
    **dict.fromkeys((torch.relu_, Tensor.relu_), (RELU, True)),
    functional.leaky_relu: (_LEAKY, False),
    functional.leaky_relu_: (_LEAKY, True),
    functional.hardtanh: (_CLAMP, False),
    functional.relu6: (RELU6, False),
    functional.silu: (SILU, False),
    functional.gelu: (GELU, False),
    functional.hardswish: (HARDSWISH, False),
}
"""For each, its activation with the default arguments, and whether it always works in place."""


def activate(y: Tensor, slope: float, curve: str | None) -> Tensor:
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


def of_call(
    function: object, args: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Activation, bool] | None:
    """For one of FUNCTIONS: the activation, if the kernels have it, and whether it is in place.

    A module's attributes have the names of its function's keywords, and serve as well.
    """
    activation, in_place = FUNCTIONS[function]
    if activation is _LEAKY:
        slope = args[1] if len(args) > 1 else keywords.get("negative_slope", _LEAKY[0])
        if type(slope) not in (int, float) or not math.fabs(slope) < 1e38:
            return None
        activation = (float(slope), None)
    elif activation is _CLAMP:
        if (keywords.get("min_val"), keywords.get("max_val")) != (0, 6):
            return None
        activation = RELU6
    elif len(args) > 1 or (activation is GELU and keywords.get("approximate", "none") != "none"):
        return None
    return activation, in_place or bool(keywords.get("inplace"))


def name_of(activation: Activation) -> str:
    slope, curve = activation
    return curve or ("relu" if slope == 0 else "leaky_relu")


def as_module(activation: Activation) -> nn.Module:
    for kind, meaning in MODULES.items():
        if meaning == activation:
            return kind()
    return nn.LeakyReLU(activation[0])
