"""The calls that need their arguments checked or converted first, and those under torch.compile."""

from __future__ import annotations

import torch
from torch import Tensor

from .. import _native
from . import _kernels
from ._context import HAS_OPERATORS, is_compiling, is_exporting
from ._kernels import Arrays

if HAS_OPERATORS:
    from . import _operators

_NAMES = ("weight", "bias", "running_mean", "running_var")


def suits_operators(x: Tensor) -> bool:
    """While compiling: whether torch.ops.cuport serves `x`. It never does in an export."""
    return (
        HAS_OPERATORS and not is_exporting() and x.dim() <= 3 and x.device.type in ("cpu", "cuda")
    )


def are_plain(*tensors: Tensor | None) -> bool:
    return all(each is None or _native.is_plain(each) for each in tensors)


def is_like(residual: Tensor, x: Tensor) -> bool:
    """Whether the kernels can add it: with no broadcasting, and no change of type."""
    return not is_compiling() and not _native.is_transformed() and _native.is_like(residual, x)


def laid_out(x: Tensor) -> Tensor:
    """The output has the input's layout, and PyTorch's is contiguous unless it is an image."""
    return x.contiguous() if x.dim() <= 3 else x


def _for_kernels(name: str, array: Tensor | None, data_type: torch.dtype) -> Tensor | None:
    if array is None:
        return None
    if array.dtype is _kernels.STATISTIC_TYPES[data_type]:
        return array.contiguous()
    if data_type is not torch.float64 and array.dtype in (torch.float16, torch.bfloat16):
        return array.float().contiguous()
    raise TypeError(
        f"The input is {data_type}, but the layer's {name} is {array.dtype}. "
        "Convert one of them with .to()."
    )


def prepare(x: Tensor, arrays: Arrays) -> Arrays:
    """Each array as the kernels take it: itself, or else a copy."""
    if x.dtype not in _kernels.STATISTIC_TYPES:
        raise TypeError(
            f"The input is {x.dtype}, but must be float16, bfloat16, float32 or float64."
        )
    weight, bias, mean, variance = (
        _for_kernels(name, array, x.dtype) for name, array in zip(_NAMES, arrays)
    )
    return weight, bias, mean, variance


def stored(y: Tensor, arrays: Arrays, prepared: Arrays) -> Tensor:
    """Copies back the running statistics that the call which gave `y` updated in copies."""
    for buffer, updated in zip(arrays[2:], prepared[2:]):
        if buffer is not updated and buffer is not None and updated is not None:
            buffer.copy_(updated)
    return y


def counted(y: Tensor, count: Tensor | None) -> Tensor:
    """Counts the batch that gave `y`, where the kernel does not."""
    if count is not None:
        count.add_(1)
    return y


def compiled(
    x: Tensor, arrays: Arrays, training: bool, eps: float, momentum: float | Tensor, slope: float
) -> Tensor:
    weight, bias, mean, variance = prepare(x, arrays)
    x = laid_out(x)
    y: Tensor
    if not training:
        y = _operators.infer(x, weight, bias, mean, variance, eps, slope)
        return y
    y, _, batch = _operators.train(x, weight, bias, eps, slope)
    running_mean, running_var = arrays[2:]
    if running_mean is not None and running_var is not None and x.numel() > 0:
        running_mean.copy_((1 - momentum) * running_mean.to(batch.dtype) + momentum * batch[0])
        running_var.copy_((1 - momentum) * running_var.to(batch.dtype) + momentum * batch[1])
    return y
