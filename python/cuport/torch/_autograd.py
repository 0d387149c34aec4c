"""Batch norm in eager mode: on one process, or with the batch spread over several."""

from __future__ import annotations

from typing import Any, Callable, Optional

import torch
from torch import Tensor, distributed
from torch.autograd import Function, forward_ad

from .. import _native
from . import _kernels, _plain
from ._kernels import Settings
from ._plain import Gradients

Together = tuple[Optional[Tensor], Optional[Tensor], tuple[Tensor, Any], Settings, bool, bool]
"""What has no gradient: running mean and variance, the batch's moments and its process group, the
settings, and whether the activation's derivative needs the residual, or else the output."""


class _Normalize(Function):
    forward = staticmethod(_native.record_forward)
    backward = staticmethod(_native.record_backward)


CAN_REUSE_MEMORY = hasattr(torch._C, "_storage_Use_Count") and hasattr(
    torch._C._FunctionBase, "maybe_clear_saved_tensors"
)


def is_sole_owner(tensor: Tensor) -> bool:
    """Whether no other tensor, array or process can reach its memory."""
    storage = tensor.untyped_storage()
    # The second user is `storage`. Memory that PyTorch only borrows cannot be resized.
    return torch._C._storage_Use_Count(storage._cdata) == 2 and storage.resizable()


def gate_into_output(d_y: Tensor, y: Tensor) -> None:
    """Overwrites ReLU's output with its input's gradient."""
    torch.ops.aten.threshold_backward.grad_input(d_y, y, 0, grad_input=y)


def _without_activation(settings: Settings) -> Settings:
    return (settings[0], settings[1], 1.0, _native.LEAKY_RELU)


def by_operators(
    sources: tuple[Any, ...],
    y: Tensor | None,
    given: tuple[Tensor | None, Tensor | None],
    saved: Tensor,
    training: bool,
    settings: Settings,
    wanted: tuple[bool, ...],
) -> Gradients:
    """_Normalize's backward pass, where PyTorch must see it or its hollow output was used."""
    (d_y, d_hollow), parts = given, []
    if d_y is not None:
        parts.append(_through(sources, y, d_y, saved, training, settings, wanted))
    if d_hollow is not None:
        bare = _without_activation(settings)
        parts.append(_through((*sources[:3], None), None, d_hollow, saved, training, bare, wanted))
    if len(parts) < 2:
        return parts[0] if parts else (None,) * len(wanted)
    return tuple(None if a is None else a + b for a, b in zip(*parts))


def _through(
    sources: tuple[Any, ...],
    y: Tensor | None,
    d_y: Tensor,
    saved: Tensor,
    training: bool,
    settings: Settings,
    wanted: tuple[bool, ...],
) -> Gradients:
    x, weight, bias, residual = sources
    if y is not None:
        slope = settings[2]
        d_y = torch.where(y <= 0, 0 if slope == 0 else d_y * slope, d_y)
        settings = _without_activation(settings)
    if x is None:  # A frozen layer keeps none, since its gradients do not depend on it.
        x = torch.zeros(d_y.shape, dtype=d_y.dtype, device=d_y.device).requires_grad_()
    with torch.enable_grad():  # The parameters' history, with the values that forward found.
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
        mean, variance, (moments, group), settings, by_residual, by_output = rest
        layer, rows = (weight, bias, mean, variance), _native.ALL_SAVED_ROWS
        y, saved = _kernels.forward(_native.APPLY, x, *layer, settings, residual, rows, moments)
        ctx.save_for_backward(x, residual if by_residual else None, y if by_output else None)
        ctx.rest = weight, bias, saved, group, settings
        return y

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> Gradients:
        if torch.is_grad_enabled():
            raise RuntimeError("SyncBatchNorm has no second derivative; drop create_graph=True.")
        if (
            torch._C._are_functorch_transforms_active()
            or forward_ad.unpack_dual(d_y).tangent is not None  # type: ignore[no-untyped-call]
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
