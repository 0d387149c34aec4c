"""Batch norm's kernels on tensors. Importing this introduces PyTorch to the compiled module."""

from __future__ import annotations

from typing import Callable, Optional

import torch
from torch import Tensor

from .. import _native

Arrays = tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor], Optional[Tensor]]
"""The weight, bias, running mean and running variance."""

Settings = tuple[float, float, float, int]
"""Epsilon, momentum, the negative slope and the activation's code."""

# The public spelling builds a Stream object, which takes longer than a launch.
current_stream: Callable[[int], int] = getattr(
    torch._C, "_cuda_getCurrentRawStream", lambda gpu: torch.cuda.current_stream(gpu).cuda_stream
)
exchange_capsule: object = getattr(Tensor, "__dlpack_c_exchange_api__", None)
_native.connect_pytorch(torch, current_stream, exchange_capsule)

forward = _native.batch_norm_forward
backward = _native.batch_norm_backward

STATISTIC_TYPES = {
    torch.float16: torch.float32,
    torch.bfloat16: torch.float32,
    torch.float32: torch.float32,
    torch.float64: torch.float64,
}
"""For each type of data, that of the per-channel arrays."""


def new_totals(x: Tensor, *parts: int) -> Tensor:
    """Room for what the processes exchange: three rows for each part."""
    return x.new_empty((*parts, 3, x.shape[1]), dtype=torch.float64)


def statistics(x: Tensor) -> Tensor:
    """The moments of one part of a batch."""
    moments = new_totals(x)
    _native.batch_norm_statistics(x, moments)
    return moments


def merge(parts: Tensor) -> Tensor:
    """The moments of a whole batch, from those of its parts."""
    moments = parts.new_empty(parts.shape[1:])
    _native.batch_norm_merge(parts, moments)
    return moments
