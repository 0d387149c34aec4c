"""The batch-norm layers."""

from __future__ import annotations

import math
import warnings
from typing import NoReturn

import torch
from torch import Tensor, distributed, nn

from .. import _native
from . import _autograd, _dispatch


class _WarnsOfLostActivation:
    """An attribute that is never there, and warns those who look for it on a fused layer.

    PyTorch's converters replace a batch norm by one of their own, which would drop the activation
    in silence. Each reads the old layer's `qconfig` as it does so.
    """

    def __get__(self, layer: BatchNorm | None, owner: type | None = None) -> NoReturn:
        if layer is not None and layer.negative_slope is not None:
            warnings.warn(
                "PyTorch's converters, such as torch.nn.SyncBatchNorm.convert_sync_batchnorm, drop "
                "the activation that is fused into a cuport.torch.BatchNorm. For distributed "
                "training use cuport.torch.SyncBatchNorm.convert_sync_batchnorm.",
                stacklevel=2,
            )
        raise AttributeError("qconfig")


class BatchNorm(nn.BatchNorm1d):
    """torch.nn.BatchNorm1d, with the same arguments and state_dict, and a fused activation.

    `negative_slope` is None for no activation, 0 for ReLU, or else leaky ReLU's slope.
    """

    negative_slope: float | None
    qconfig = _WarnsOfLostActivation()

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: torch.device | str | int | None = None,
        dtype: torch.dtype | None = None,
        negative_slope: float | None = None,
        *,
        bias: bool = True,
    ) -> None:
        if negative_slope is not None and not math.isfinite(negative_slope):
            raise ValueError(f"negative_slope is {negative_slope}, but must be finite or None.")
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype)
        self.negative_slope = None if negative_slope is None else float(negative_slope)
        if not bias:
            self.register_parameter("bias", None)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        if self.weight is not None:
            nn.init.ones_(self.weight)
        if self.bias is not None:
            nn.init.zeros_(self.bias)

    def extra_repr(self) -> str:
        plain: str = super().extra_repr()  # type: ignore[no-untyped-call]
        if self.negative_slope is None:
            return plain
        return f"{plain}, negative_slope={self.negative_slope}"

    def forward(self, input: Tensor) -> Tensor:
        y = None if _dispatch.is_compiling() else self._shortcut(input)
        return self._any_call(input) if y is None else y

    def _shortcut(self, x: Tensor) -> Tensor | None:
        """What _any_call returns, in less time; None for a call that is at all unusual.

        Up to tens of megabytes a GPU waits for the host, so each question to PyTorch counts.
        """
        parameters, buffers = self._parameters, self._buffers
        try:
            weight, bias = parameters["weight"], parameters["bias"]
            mean, variance = buffers["running_mean"], buffers["running_var"]
            count = buffers["num_batches_tracked"] if self.training else None
        except KeyError:  # Pruned, parametrized, or a replica's.
            return None
        if (
            self.momentum is None
            or self.track_running_stats == (mean is None)
            or _dispatch.is_transformed()
            or not _native.batch_norm_is_ready(x, self.num_features, weight, bias, mean, variance)
        ):
            return None
        slope = self.negative_slope
        settings = (self.eps, float(self.momentum), 1.0 if slope is None else slope)
        training = self.training or mean is None
        return _autograd.normalize(x, weight, bias, (mean, variance, count, training, settings))

    def _any_call(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        shape = input.shape
        if shape[1] != self.num_features:
            raise ValueError(
                f"The input has shape {tuple(shape)}, but its second dimension must be "
                f"num_features, {self.num_features}."
            )
        mean = variance = count = None
        if self.track_running_stats or not self.training:
            mean, variance = self.running_mean, self.running_var
            count = self.num_batches_tracked if self.training else None
        momentum = _cumulative_momentum(count) if self.momentum is None else self.momentum
        slope = 1.0 if self.negative_slope is None else self.negative_slope
        if len(shape) <= 3:
            return self._normalize(input, mean, variance, count, momentum, slope)
        return self._normalize(input.flatten(2), mean, variance, count, momentum, slope).view(shape)

    def _normalize(
        self,
        x: Tensor,
        mean: Tensor | None,
        variance: Tensor | None,
        count: Tensor | None,
        momentum: float | Tensor,
        slope: float,
    ) -> Tensor:
        training = self.training or mean is None
        if training and x.numel() == self.num_features:
            raise ValueError(
                f"Expected more than 1 value per channel when training, got input size {x.shape}"
            )
        if _dispatch.is_compiling():
            y = _dispatch.compiled(
                x, self.weight, self.bias, mean, variance, training, self.eps, momentum, slope
            )
            return _dispatch.counted(y, count)
        settings = (self.eps, float(momentum), slope)
        return _dispatch.eager(x, self.weight, self.bias, mean, variance, count, training, settings)


def _cumulative_momentum(count: Tensor | None) -> float | Tensor:
    """The next batch's share of an average over all batches."""
    if count is None:
        return 0.0
    # Reading the count would break a compiled graph.
    return 1 / (count + 1).double() if _dispatch.is_compiling() else 1 / (int(count) + 1)


class SyncBatchNorm(BatchNorm):
    """torch.nn.SyncBatchNorm, on the CPU too, with a fused activation.

    In training, the batch is that of all the processes of `process_group` together. Any of them
    may have no rows. Without torch.distributed, and in evaluation, it is an ordinary batch norm.
    """

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: distributed.ProcessGroup | None = None,
        device: torch.device | str | int | None = None,
        dtype: torch.dtype | None = None,
        negative_slope: float | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features,
            eps,
            momentum,
            affine,
            track_running_stats,
            device,
            dtype,
            negative_slope,
            bias=bias,
        )
        self.process_group = process_group

    @classmethod
    def convert_sync_batchnorm(
        cls, module: nn.Module, process_group: distributed.ProcessGroup | None = None
    ) -> nn.Module:
        """Makes every batch norm of `module` a SyncBatchNorm, in place. Activations stay fused."""
        from ._replace import synchronize

        return synchronize(module, process_group)

    def _synchronizes(self) -> bool:
        return self.training and distributed.is_available() and distributed.is_initialized()

    def _shortcut(self, x: Tensor) -> Tensor | None:
        return None if self._synchronizes() else super()._shortcut(x)

    def _normalize(
        self,
        x: Tensor,
        mean: Tensor | None,
        variance: Tensor | None,
        count: Tensor | None,
        momentum: float | Tensor,
        slope: float,
    ) -> Tensor:
        if not self._synchronizes():
            return super()._normalize(x, mean, variance, count, momentum, slope)
        together = _dispatch.together
        if _dispatch.is_compiling():
            together = torch._dynamo.disable(together)  # type: ignore[no-untyped-call]
        settings = (self.eps, float(momentum), slope)
        y = together(x, self.weight, self.bias, mean, variance, self.process_group, settings)
        return _dispatch.counted(y, count)

    def _check_input_dim(self, input: Tensor) -> None:
        if input.dim() < 2:
            raise ValueError(f"expected at least 2D input (got {input.dim()}D input)")
