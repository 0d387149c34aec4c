"""One call of a batch norm, which can run now or later, and with or without what follows it."""

from __future__ import annotations

from typing import Any, Optional

import torch
from torch import Tensor, distributed

from .. import _native
from . import _autograd, _kernels
from ._activations import CODES, NONE, RELU, Activation

Arrays = tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor], Optional[Tensor]]
"""The weight, bias, running mean and running variance."""

_LEAST_EPSILON, _MOST_EPSILON = 1e-37, 1e38
_NUMBERS = (float, int)


class Call:
    """The kernels take its tensors as they are. Only the first run updates the statistics."""

    __slots__ = ("bias", "count", "eps", "mean", "momentum", "training", "variance", "weight", "x")

    def __init__(
        self,
        x: Tensor,
        arrays: Arrays,
        count: Tensor | None,
        training: bool,
        eps: float,
        momentum: float,
    ) -> None:
        self.x, self.count, self.training, self.eps, self.momentum = x, count, training, eps, momentum
        self.weight, self.bias, self.mean, self.variance = arrays

    def owes_statistics(self) -> bool:
        return self.training and self.mean is not None

    def run(
        self, residual: Tensor | None = None, activation: Activation = NONE, in_place: bool = False
    ) -> Tensor:
        """Returns activation(batch_norm(x) + residual).

        Backward holds the output only where PyTorch's activation would, given `in_place`.
        """
        slope, curve = activation
        settings = (self.eps, self.momentum, slope, CODES[curve])
        by_output = activation == RELU or (in_place and curve is None and slope > 0)
        if not torch.is_grad_enabled():
            y = self._without_graph(residual, settings)
        else:
            if residual is not None and not by_output and activation != NONE:
                residual = residual.clone()  # PyTorch's add leaves the caller free to change it.
            y = self._with_graph(residual, settings, by_output)
        if self.training:
            self.mean = self.variance = self.count = None
        return y

    def _without_graph(self, residual: Tensor | None, settings: _kernels.Settings) -> Tensor:
        return _kernels.forward(
            _native.TRAIN if self.training else _native.INFER,
            self.x,
            self.weight,
            self.bias,
            self.mean,
            self.variance,
            settings,
            self.count,
            residual,
        )[0]

    def _with_graph(
        self, residual: Tensor | None, settings: _kernels.Settings, by_output: bool
    ) -> Tensor:
        rest = (self.mean, self.variance, self.count, self.training, settings, by_output)
        return _autograd.normalize(self.x, self.weight, self.bias, residual, rest)


class CallTogether(Call):
    """A call in training by every process of a group. Making one is a collective."""

    __slots__ = ("group", "moments")

    def __init__(
        self,
        x: Tensor,
        arrays: Arrays,
        group: distributed.ProcessGroup | None,
        eps: float,
        momentum: float,
    ) -> None:
        super().__init__(x, arrays, None, True, eps, momentum)
        self.group, self.moments = group, _autograd.moments_of_all(x, group)

    def _without_graph(self, residual: Tensor | None, settings: _kernels.Settings) -> Tensor:
        return self._with_graph(residual, settings, False)

    def _with_graph(
        self, residual: Tensor | None, settings: _kernels.Settings, by_output: bool
    ) -> Tensor:
        rest = (self.mean, self.variance, self.moments, self.group, settings, by_output)
        return _autograd.normalize_together(self.x, self.weight, self.bias, residual, rest)


def state_of(layer: Any) -> tuple[Arrays, Tensor | None]:
    """The arrays and the count of batches that PyTorch's forward would use now."""
    try:  # Module.__getattr__ takes as long as the rest of the call.
        parameters, buffers = layer._parameters, layer._buffers
        weight, bias = parameters["weight"], parameters["bias"]
        mean, variance = buffers["running_mean"], buffers["running_var"]
        count = buffers["num_batches_tracked"]
    except KeyError:  # Pruned, parametrized, or a replica's.
        weight, bias = layer.weight, layer.bias
        mean, variance = layer.running_mean, layer.running_var
        count = getattr(layer, "num_batches_tracked", None)
    if not layer.training:
        return (weight, bias, mean, variance), None
    if layer.track_running_stats:
        return (weight, bias, mean, variance), count
    return (weight, bias, None, None), None


def momentum_of(momentum: float | None, count: Tensor | None) -> float:
    """None asks for the next batch's share of an average over all batches."""
    if momentum is not None:
        return momentum
    return 0.0 if count is None else 1 / (int(count) + 1)


def usual_call(
    x: Any, arrays: Arrays, count: Tensor | None, training: bool, eps: Any, momentum: Any
) -> Call | None:
    """None unless the kernels take all this, in which case the call cannot fail later."""
    if _native.batch_norm_ready_on(x, *arrays) is None:
        # PyTorch's output is contiguous for a transposed input.
        if not _native.is_plain(x) or x.dim() > 3 or x.is_contiguous():
            return None
        return usual_call(x.contiguous(), arrays, count, training, eps, momentum)
    if momentum is None:
        momentum = momentum_of(None, count)
    if (
        isinstance(eps, _NUMBERS)
        and isinstance(momentum, _NUMBERS)
        and _LEAST_EPSILON < eps < _MOST_EPSILON
        and 0 <= momentum <= 1
        and (arrays[2] is None) == (arrays[3] is None)
        and (training or arrays[2] is not None)
    ):
        return Call(x, arrays, count, training, float(eps), float(momentum))
    return None
