"""Batch norm as the operators `torch.ops.cuport.*`, for torch.compile. They need PyTorch 2.4.

Programs that cuport 0.1.0 exported call them, so their schemas must stay.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from .. import _native
from . import _kernels, _plain

_DEVICES = ("cpu", "cuda")


def _new_statistics(x: Tensor, *rows: int) -> Tensor:
    return x.new_empty((*rows, x.shape[1]), dtype=_kernels.STATISTIC_TYPES[x.dtype])


def _dense(array: Tensor | None) -> Tensor | None:
    return None if array is None else array.contiguous()


@torch.library.custom_op(
    "cuport::batch_norm_train",
    mutates_args=(),
    device_types=_DEVICES,
    schema="(Tensor x, Tensor? weight, Tensor? bias, float eps, float slope)"
    " -> (Tensor, Tensor, Tensor)",
)
def train(
    x: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float, slope: float
) -> tuple[Tensor, Tensor | None, Tensor]:
    """Returns the output, what backward needs, and the batch's mean and unbiased variance.

    An operator with a derivative may not write to its arguments, so the caller updates the running
    statistics. With momentum 1 the kernel stores the batch's own in their place.
    """
    batch = _new_statistics(x, 2).zero_()
    y, saved = _kernels.forward(
        _native.TRAIN,
        x,
        _dense(weight),
        _dense(bias),
        batch[0],
        batch[1],
        (eps, 1.0, slope, _native.LEAKY_RELU),
        saved_rows=_native.STATISTICS_ROWS,
        reuse_workspace=False,
    )
    return y, saved, batch


@torch.library.custom_op(
    "cuport::batch_norm_infer",
    mutates_args=(),
    device_types=_DEVICES,
    schema="(Tensor x, Tensor? weight, Tensor? bias, Tensor mean, Tensor variance, float eps,"
    " float slope) -> Tensor",
)
def infer(
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    mean: Tensor,
    variance: Tensor,
    eps: float,
    slope: float,
) -> Tensor:
    y, _ = _kernels.forward(
        _native.INFER,
        x,
        _dense(weight),
        _dense(bias),
        _dense(mean),
        _dense(variance),
        (eps, 0.0, slope, _native.LEAKY_RELU),
    )
    return y


@torch.library.custom_op(
    "cuport::batch_norm_backward",
    mutates_args=(),
    device_types=_DEVICES,
    schema="(Tensor x, Tensor d_y, Tensor? weight, Tensor? bias, Tensor? mean, Tensor? variance,"
    " Tensor? saved, float eps, float slope) -> (Tensor, Tensor, Tensor)",
)
def backward(
    x: Tensor,
    d_y: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    mean: Tensor | None,
    variance: Tensor | None,
    saved: Tensor | None,
    eps: float,
    slope: float,
) -> tuple[Tensor, ...]:
    """Takes `saved` after training, else `mean` and `variance`. An absent gradient is empty."""
    found = _kernels.backward(
        _native.INFERENCE_BACKWARD if saved is None else _native.BACKWARD,
        x,
        d_y,
        _dense(weight),
        _dense(bias),
        _dense(mean),
        _dense(variance),
        _dense(saved),
        (eps, 0.0, slope, _native.LEAKY_RELU),
        (True, True, True),
        reuse_workspace=False,
    )
    return tuple(x.new_empty(0) if each is None else each for each in found[:3])


@train.register_fake
def _train_shapes(x: Tensor, *_: object) -> tuple[Tensor, Tensor, Tensor]:
    return torch.empty_like(x), _new_statistics(x, 2), _new_statistics(x, 2)


@infer.register_fake
def _infer_shapes(x: Tensor, *_: object) -> Tensor:
    return torch.empty_like(x)


@backward.register_fake
def _backward_shapes(
    x: Tensor, d_y: Tensor, weight: Tensor | None, bias: Tensor | None, *_: object
) -> tuple[Tensor, ...]:
    d_weight, d_bias = (x.new_empty(0) if p is None else _new_statistics(x) for p in (weight, bias))
    return torch.empty_like(x), d_weight, d_bias


def _remember_train(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
    x, weight, bias, *ctx.numbers = inputs
    _, saved, batch = output
    ctx.mark_non_differentiable(saved, batch)
    ctx.save_for_backward(x, weight, bias, None, None, saved)


def _remember_infer(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    x, weight, bias, mean, variance, *ctx.numbers = inputs
    # Copies, since training may update the statistics before backward works out the mask.
    ctx.save_for_backward(x, weight, bias, mean.clone(), variance.clone(), None)


def _differentiate(ctx: Any, d_y: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
    x, *layer = ctx.saved_tensors
    wanted = ctx.needs_input_grad
    if torch.is_grad_enabled():
        eps, slope = ctx.numbers
        weight, bias, mean, variance, _saved = layer
        settings = (eps, 0.0, slope, _native.LEAKY_RELU)
        found = _plain.backward((x, weight, bias, None), d_y, mean, variance, settings, wanted)[:3]
    else:
        found = backward(x, d_y, *layer, *ctx.numbers)
    gradients = [each if want else None for each, want in zip(found, wanted)]
    return (*gradients, *[None] * (len(wanted) - len(gradients)))


train.register_autograd(_differentiate, setup_context=_remember_train)
infer.register_autograd(_differentiate, setup_context=_remember_infer)
