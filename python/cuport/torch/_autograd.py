"""Batch norm in eager mode: on one process, or with the batch spread over several.

The forward kernel copies the layer's four arrays as it finds them, and backward reads those copies.
So the activation's mask is that of the forward pass, whatever happens to the layer in between.
"""

from __future__ import annotations

from typing import Any, Callable, Optional

import torch
from torch import Tensor, distributed
from torch.autograd import Function, forward_ad

from .. import _native
from . import _kernels, _plain
from ._context import functorch_is_active, is_transformed
from ._kernels import Settings
from ._plain import Gradients

Rest = tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor], bool, Settings, bool]
"""What has no gradient: running mean and variance, the count of batches, training, settings, and
whether backward is to read the activation's derivative from the output, and not the residual."""

Together = tuple[Optional[Tensor], Optional[Tensor], Tensor, Any, Settings, bool]
"""The same, with the whole batch's moments and the process group for the count and training."""

_ROWS = _native.ALL_SAVED_ROWS
_storage_users = getattr(torch._C, "_storage_Use_Count", None)


def _gate_source(
    residual: Tensor | None, y: Tensor, settings: Settings, by_output: bool
) -> tuple[Tensor | None, Tensor | None]:
    """The residual or the output, whichever backward needs for the activation's derivative."""
    if residual is None or settings[2:] == _kernels.NO_ACTIVATION:
        return None, None
    return (None, y) if by_output else (residual, None)


def _without_activation(settings: Settings) -> Settings:
    return (*settings[:2], *_kernels.NO_ACTIVATION)


def _is_sole_owner(tensor: Tensor) -> bool:
    """Whether no other tensor, array or process can reach its memory."""
    storage = tensor.untyped_storage()
    # The second user is `storage`. Memory that PyTorch only borrows cannot be resized.
    return _storage_users is not None and _storage_users(storage._cdata) == 2 and storage.resizable()


class _Normalize(Function):
    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        weight: Tensor | None,
        bias: Tensor | None,
        residual: Tensor | None,
        rest: Rest,
    ) -> Tensor:
        mean, variance, count, training, settings, by_output = rest
        step = _native.TRAIN if training else _native.INFER
        y, saved = _kernels.forward(
            step, x, weight, bias, mean, variance, settings, count, residual, _ROWS
        )
        ctx.rest = weight, bias, saved, training, settings
        if training or ctx.needs_input_grad[1] or settings[2:] not in _kernels.LINEAR_PIECES:
            ctx.save_for_backward(x, *_gate_source(residual, y, settings, by_output))
        else:  # A frozen layer only scales the gradient, so its input may be freed or changed.
            ctx.save_for_backward(None, None, y if settings[2] == 0 else None)
        return y

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> Gradients:
        x, residual, y = ctx.saved_tensors
        weight, bias, saved, training, settings = ctx.rest
        wanted = ctx.needs_input_grad
        if torch.is_grad_enabled() or is_transformed() or not _native.is_plain(d_y):
            return _by_operators(ctx.rest, x, residual, y, d_y, wanted)
        overwrite = False
        if x is None:
            x = d_y if y is None else y
        elif y is not None and wanted[0] and hasattr(ctx, "maybe_clear_saved_tensors"):
            # The output and three gradients would be one tensor more than PyTorch holds at once.
            ctx.maybe_clear_saved_tensors()
            x = x.detach()
            overwrite = _is_sole_owner(x)
        step = _native.BACKWARD if training else _native.INFERENCE_BACKWARD
        layer = (weight, bias, None, None, saved)
        found = _kernels.backward(
            step, x, d_y, *layer, settings, wanted, residual, y, None, True, overwrite
        )
        return _with_residual(found, d_y, wanted)


def _by_operators(
    rest: tuple[Any, ...],
    x: Tensor | None,
    residual: Tensor | None,
    y: Tensor | None,
    d_y: Tensor,
    wanted: tuple[bool, ...],
) -> Gradients:
    weight, bias, saved, training, settings = rest
    if y is not None:
        slope = settings[2]
        d_y = torch.where(y <= 0, 0 if slope == 0 else d_y * slope, d_y)
        settings = _without_activation(settings)
    if x is None:
        x = torch.zeros(d_y.shape, dtype=d_y.dtype, device=d_y.device, requires_grad=True)
    with torch.enable_grad():
        weight, bias = (
            None if now is None else now - now.detach() + then
            for now, then in ((weight, saved[2]), (bias, saved[3]))
        )
    mean, variance = (None, None) if training else saved[4:]
    found = _plain.backward((x, weight, bias, residual), d_y, mean, variance, settings, wanted)
    return _with_residual(found, d_y, wanted)


def _with_residual(found: Gradients, d_y: Tensor, wanted: tuple[bool, ...]) -> Gradients:
    """With no activation, the residual's gradient is the output's."""
    d_x, d_weight, d_bias, d_residual = found
    if d_residual is None:
        d_residual = d_y
    return d_x, d_weight, d_bias, d_residual if wanted[3] else None, None


def moments_of_all(x: Tensor, group: distributed.ProcessGroup | None) -> Tensor:
    """The moments of the batch that the processes hold together."""
    parts = _kernels.new_totals(x, distributed.get_world_size(group))
    distributed.all_gather(list(parts.unbind()), _kernels.statistics(x), group)
    return _kernels.merge(parts)


class _NormalizeTogether(Function):
    """Every process takes part in the collective, whatever its rows and wanted gradients."""

    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        weight: Tensor | None,
        bias: Tensor | None,
        residual: Tensor | None,
        rest: Together,
    ) -> Tensor:
        mean, variance, moments, group, settings, by_output = rest
        y, saved = _kernels.forward(
            _native.APPLY, x, weight, bias, mean, variance, settings, None, residual, _ROWS, moments
        )
        ctx.save_for_backward(x, *_gate_source(residual, y, settings, by_output))
        ctx.rest = weight, bias, saved, group, settings
        return y

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> Gradients:
        if torch.is_grad_enabled():
            raise RuntimeError("SyncBatchNorm has no second derivative; drop create_graph=True.")
        if (
            functorch_is_active() or forward_ad.unpack_dual(d_y).tangent is not None  # type: ignore[no-untyped-call]
        ):
            raise RuntimeError("SyncBatchNorm's backward pass cannot run under a transform.")
        x, residual, y = ctx.saved_tensors
        weight, bias, saved, group, settings = ctx.rest
        wanted = ctx.needs_input_grad
        sums = _kernels.new_totals(x)
        layer = (weight, bias, None, None, saved)
        _, d_weight, d_bias, d_residual = _kernels.backward(
            _native.BACKWARD_REDUCE,
            x,
            d_y,
            *layer,
            settings,
            (False, *wanted[1:3]),
            residual,
            y,
            sums,
        )
        distributed.all_reduce(sums, group=group)
        if d_residual is not None:
            d_y, settings = d_residual, _without_activation(settings)
        d_x = None
        if wanted[0]:
            d_x, *_ = _kernels.backward(
                _native.BACKWARD_APPLY, x, d_y, *layer, settings, (True, False, False), sums=sums
            )
        return _with_residual((d_x, d_weight, d_bias, d_residual), d_y, wanted)


# Function.apply first looks for torch.func's transforms, which the caller has done.
normalize: Callable[..., Tensor] = super(Function, _Normalize).apply
normalize_together: Callable[..., Tensor] = _NormalizeTogether.apply
