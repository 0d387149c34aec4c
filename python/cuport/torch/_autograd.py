"""Batch norm in eager mode: on one process, or with the batch spread over several."""

from __future__ import annotations

from typing import Any, Callable, Optional

import torch
from torch import Tensor, distributed
from torch.autograd import Function

from .. import _native
from . import _kernels, _plain
from ._kernels import Settings

Gradients = tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor], None]
Rest = tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor], bool, Settings]
"""What has no gradient: running mean and variance, the count of batches, training, settings."""


class _Normalize(Function):
    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        weight: Tensor | None,
        bias: Tensor | None,
        rest: Rest,
    ) -> Tensor:
        mean, variance, count, training, settings = rest
        step = _native.TRAIN if training else _native.INFER
        y, saved = _kernels.forward(step, x, weight, bias, mean, variance, settings, count)
        if training:
            mean = variance = None
        ctx.save_for_backward(x, weight, bias, mean, variance, saved)
        ctx.settings = settings
        return y

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> Gradients:
        x, weight, bias, mean, variance, saved = ctx.saved_tensors
        wanted = ctx.needs_input_grad
        if torch.is_grad_enabled():
            found = _plain.differentiable_backward(
                x, d_y, weight, bias, mean, variance, ctx.settings, wanted
            )
        else:
            step = _native.INFERENCE_BACKWARD if saved is None else _native.BACKWARD
            found = _kernels.backward(
                step, x, d_y, weight, bias, mean, variance, saved, ctx.settings, wanted
            )
        return (*found, None)


class _NormalizeTogether(Function):
    """Every process takes part in both collectives, whatever its rows and wanted gradients."""

    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        weight: Tensor | None,
        bias: Tensor | None,
        rest: tuple[Tensor | None, Tensor | None, distributed.ProcessGroup | None, Settings],
    ) -> Tensor:
        mean, variance, group, settings = rest
        parts = _kernels.new_totals(x, distributed.get_world_size(group))
        distributed.all_gather(list(parts.unbind()), _kernels.statistics(x, settings), group)
        y, saved = _kernels.forward(
            _native.APPLY, x, weight, bias, mean, variance, settings, moments=_kernels.merge(parts)
        )
        ctx.save_for_backward(x, weight, bias, saved)
        ctx.group = group
        ctx.settings = settings
        return y

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> Gradients:
        if torch.is_grad_enabled():
            raise RuntimeError("SyncBatchNorm has no second derivative; drop create_graph=True.")
        x, weight, bias, saved = ctx.saved_tensors
        wants_x, wants_weight, wants_bias, _ = ctx.needs_input_grad
        sums = _kernels.new_totals(x)
        shared = (x, d_y, weight, bias, None, None, saved, ctx.settings)
        _, d_weight, d_bias = _kernels.backward(
            _native.BACKWARD_REDUCE, *shared, (False, wants_weight, wants_bias), sums
        )
        distributed.all_reduce(sums, group=ctx.group)
        d_x = None
        if wants_x:
            d_x, _, _ = _kernels.backward(
                _native.BACKWARD_APPLY, *shared, (True, False, False), sums
            )
        return d_x, d_weight, d_bias, None


# Function.apply first looks for torch.func's transforms, which the caller has done.
_record: Callable[..., Tensor] = super(Function, _Normalize).apply


def normalize(x: Tensor, weight: Tensor | None, bias: Tensor | None, rest: Rest) -> Tensor:
    """Takes the per-channel arrays as the kernels do."""
    if torch.is_grad_enabled():
        return _record(x, weight, bias, rest)
    mean, variance, count, training, settings = rest
    step = _native.TRAIN if training else _native.INFER
    return _kernels.forward(step, x, weight, bias, mean, variance, settings, count)[0]


normalize_together: Callable[..., Tensor] = _NormalizeTogether.apply
