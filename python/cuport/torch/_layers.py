"""The batch-norm layers that a user constructs, with an activation and a residual of their own."""

from __future__ import annotations

import copyreg
import functools
import math
from types import FunctionType
from typing import TYPE_CHECKING, Any, Callable, ClassVar, Optional

import torch
from torch import Tensor, distributed, fx, nn
from torch.nn.modules.batchnorm import _BatchNorm, _NormBase

from .. import _native
from . import _dispatch, _entry, _fx
from ._activations import CODES, IDEMPOTENT, NONE, Activation, activate, coded
from ._attach import keeper_of
from ._context import is_compiling
from ._epsilon import GuardedEpsilon
from ._undo import set_class

TAKES_RESIDUALS = "_takes_residuals"
"""The attribute of a layer that has been given one, which revert needs to know."""
_OWN_STATE = ("negative_slope", "activation", "_eps")


def add_state(layer: nn.Module) -> None:
    """Gives PyTorch's layer, or one from an older release, the attributes that it lacks."""
    state = vars(layer)
    state.update({**dict.fromkeys(_OWN_STATE), "_eps": state["eps"], **state})


def drop_state(layer: nn.Module) -> None:
    for name in (*_OWN_STATE, TAKES_RESIDUALS):
        vars(layer).pop(name, None)


def state_to_store(module: nn.Module) -> Any:
    return getattr(module, "__getstate__", vars(module).copy)()


@functools.cache
def _with_pytorchs(kind: type[Layer]) -> type:
    if issubclass(kind, kind._plain_class):
        return kind
    names = {"__module__": kind.__module__, "__qualname__": kind.__qualname__}
    return type(kind.__name__, (kind, kind._plain_class), names)


class Layer(_NormBase):
    """What the layers of every rank share.

    The output is activation(batch_norm(input) + residual). `negative_slope` is 0 for ReLU, or leaky
    ReLU's slope. `activation` names one instead: "relu", "relu6", "silu", "gelu" or "hardswish".
    """

    if TYPE_CHECKING:  # TorchScript would read these.
        negative_slope: float | None
        activation: str | None
        _eps: float
        _plain_class: ClassVar[type[nn.Module]]
        _upgrade: ClassVar[Callable[[Layer], None]]

    _plain_class = _BatchNorm
    # A copy, since TorchScript knows a method by its function's name.
    _plain_forward = FunctionType(
        _BatchNorm.forward.__code__, _BatchNorm.forward.__globals__, "_plain_forward"
    )
    __jit_unused_properties__ = ["eps", "_unfused", "__class__"]  # noqa: RUF012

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
        activation: str | None = None,
    ) -> None:
        if negative_slope is not None and not math.isfinite(negative_slope):
            raise ValueError(f"negative_slope is {negative_slope}, but must be finite or None.")
        if negative_slope is not None and activation is not None:
            raise ValueError("Give negative_slope or activation, but not both.")
        if activation == "relu":
            negative_slope, activation = 0, None
        if activation not in CODES:
            raise ValueError(
                f"activation is {activation!r}, but must be None, 'relu', 'relu6', 'silu', 'gelu' "
                "or 'hardswish'."
            )
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device=device, dtype=dtype
        )
        self.negative_slope = None if negative_slope is None else float(negative_slope)
        self.activation = activation
        if not bias:
            self.register_parameter("bias", None)

    @property
    def __class__(self) -> type:
        """Makes it an instance of PyTorch's layer for as long as that could take its place.

        Code that folds or replaces batch norms finds them with isinstance, and so passes over one
        whose activation it would lose.
        """
        kind: type = type(self)
        return _with_pytorchs(kind) if self._is_replaceable() else kind

    @__class__.setter
    def __class__(self, kind: type) -> None:
        set_class(self, kind)

    def _is_replaceable(self) -> bool:
        state = vars(self)  # Which is empty while the layer is being made.
        return state.get("negative_slope") in (None, 1) and state.get("activation") is None

    def __reduce_ex__(self, _protocol: object) -> tuple[Any, ...]:
        # The usual way needs __class__ to be the type.
        return copyreg._reconstructor, (type(self), object, None), state_to_store(self)  # type: ignore[attr-defined]

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        add_state(self)
        if "_token" in state:
            Layer._upgrade(self)

    @property
    def eps(self) -> float:
        """Folding needs this, so beside an activation it refuses to be computed with."""
        if is_compiling() or self._own_activation() == NONE:
            return self._eps
        return GuardedEpsilon(self._eps)

    @eps.setter
    def eps(self, value: float) -> None:
        # PyTorch prints the first, but Dynamo would take it for this property.
        value = float(value) if type(value) is GuardedEpsilon else value
        vars(self).update(eps=value, _eps=value)

    @property
    def _unfused(self) -> nn.Module:
        """PyTorch's layer, with this one's parameters and buffers, and no activation."""
        twin = _fx.shallow_copy(self, self._plain_class)
        drop_state(twin)
        return twin

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        if self.weight is not None:
            nn.init.ones_(self.weight)
        if self.bias is not None:
            nn.init.zeros_(self.bias)

    def extra_repr(self) -> str:
        plain: str = super().extra_repr()  # type: ignore[no-untyped-call]
        slope, curve = self._own_activation()
        if curve is not None:
            return f"{plain}, activation={curve!r}"
        return plain if slope == 1 else f"{plain}, negative_slope={slope}"

    # The TorchScript of PyTorch 2.1 cannot read `Tensor | None`.
    def forward(self, input: Tensor, residual: Optional[Tensor] = None) -> Tensor:  # noqa: UP045
        if not torch.jit.is_scripting():  # TorchScript compiles only the other branch.
            return self._in_python(input, residual)
        else:
            if hasattr(self, "process_group"):  # noqa: SIM102
                if self.training:
                    raise RuntimeError("A scripted SyncBatchNorm cannot train.")
            y: Tensor = self._plain_forward(input)
            if residual is not None:
                y = y + residual
            if self.negative_slope is not None:
                y = activate(y, float(self.negative_slope), None)
            if self.activation is not None:
                y = activate(y, 1.0, self.activation)
            return y

    def _own_activation(self) -> Activation:
        slope = self.negative_slope
        return (1.0 if slope is None else slope, self.activation)

    def _synchronizes(self) -> bool:
        return False

    def _in_python(self, x: Tensor, residual: Tensor | None) -> Tensor:
        if isinstance(x, fx.Proxy):
            return self._record(x, residual)
        activation = self._own_activation()
        if residual is not None and not is_compiling():
            vars(self)[TAKES_RESIDUALS] = True
        if residual is not None and not _dispatch.is_like(residual, x):
            return activate(self._run(x, None, NONE) + residual, *activation)
        return self._run(x, residual, activation)

    def _record(self, x: Any, residual: Tensor | None) -> Tensor:
        """Adds PyTorch's layer to a torch.fx graph."""
        activation = self._own_activation()
        # The graph may yet be given this layer at this path, so it must be right with either.
        either = type(self).forward is Layer.forward and (
            activation == NONE or (activation in IDEMPOTENT and residual is None)
        )
        y = _fx.call_in_place_of(self, self._unfused, x, by_own_path=either)
        return activate(y if residual is None else y + residual, *activation)

    def _run(self, x: Tensor, residual: Tensor | None, activation: Activation) -> Tensor:
        self._check_input_dim(x)  # type: ignore[no-untyped-call]
        if self._synchronizes():
            together: Any = Layer._together
            if is_compiling():
                together = torch._dynamo.disable(together)  # type: ignore[no-untyped-call]
            return together(self, x, residual, activation)  # type: ignore[no-any-return]
        if is_compiling():
            return self._compiled(x, residual, activation)
        site = keeper_of(self)
        if site is not None and residual is None and activation == NONE:
            y = _native.normalize_as(site.record, self, x)
            return self._plain_forward(x) if y is None else y
        y = (
            None
            if _native.needs_pytorchs_operators()
            else self._on_kernels(x, residual, activation)
        )
        if site is not None:
            fused = (True, None, residual is not None, coded(activation))
            site.record.outcome = fused if y is not None else (False, "PyTorch must run this call")
        return self._in_pytorch(x, residual, activation) if y is None else y

    def _in_pytorch(self, x: Tensor, residual: Tensor | None, activation: Activation) -> Tensor:
        y = self._plain_forward(x)
        return activate(y if residual is None else y + residual, *activation)

    def _on_kernels(
        self, x: Tensor, residual: Tensor | None, activation: Activation
    ) -> Tensor | None:
        call = _native.usual_call(self, x)
        if call is not None:
            return call.run(residual, coded(activation))
        arrays, count, training = _native.state_of(self)
        # PyTorch's own tests have a negative momentum, which the kernels refuse.
        if not _dispatch.are_plain(x, *arrays) or (self.momentum or 0) < 0:
            return None
        self._check_sizes(x, arrays, training)
        prepared = _dispatch.prepare(x, arrays)
        momentum = _native.momentum_of(self.momentum, count) if self.training else 0
        call = _native.Call(_dispatch.laid_out(x), prepared, count, training, self._eps, momentum)
        y = call.run(residual, coded(activation))
        return _dispatch.stored(y, arrays, prepared) if training else y

    def _check_sizes(self, x: Tensor, arrays: tuple[Any, ...], alone_in_training: bool) -> None:
        # As in PyTorch, the tensors decide, since pruning slices them and leaves num_features.
        for array in arrays:
            if array is not None and array.shape[0] != x.shape[1]:
                raise ValueError(
                    f"The input has shape {tuple(x.shape)}, but its second dimension must be "
                    f"num_features, {array.shape[0]}."
                )
        if alone_in_training and x.numel() == x.shape[1]:
            raise ValueError(
                f"Expected more than 1 value per channel when training, got input size {x.shape}"
            )

    def _compiled(self, x: Tensor, residual: Tensor | None, activation: Activation) -> Tensor:
        slope, curve = activation
        if curve is not None or not _dispatch.suits_operators(x) or (self.momentum or 0) < 0:
            return self._in_pytorch(x, residual, activation)
        mean = variance = count = None
        if self.track_running_stats or not self.training:
            mean, variance = self.running_mean, self.running_var
            count = self.num_batches_tracked if self.training else None
        arrays, training = (self.weight, self.bias, mean, variance), self.training or mean is None
        self._check_sizes(x, arrays, training)
        momentum: float | Tensor = self.momentum or 0.0
        if self.momentum is None and count is not None:
            momentum = 1 / (count + 1).double()  # Reading the count would break the graph.
        y = _dispatch.compiled(x, arrays, training, self._eps, momentum, slope)
        return _dispatch.counted(y, count)

    def _together(self, x: Tensor, residual: Tensor | None, activation: Activation) -> Tensor:
        site = keeper_of(self)
        self._check_sizes(x, _native.state_of(self)[0], False)
        return _entry.together_as(site and site.record, self, x, residual, activation)


class BatchNorm(Layer):
    """torch.nn.BatchNorm1d, with a fused activation and an optional residual."""

    _plain_class = nn.BatchNorm1d
    _check_input_dim = nn.BatchNorm1d._check_input_dim


class BatchNorm2d(Layer):
    """torch.nn.BatchNorm2d, with a fused activation and an optional residual."""

    _plain_class = nn.BatchNorm2d
    _check_input_dim = nn.BatchNorm2d._check_input_dim


class BatchNorm3d(Layer):
    """torch.nn.BatchNorm3d, with a fused activation and an optional residual."""

    _plain_class = nn.BatchNorm3d
    _check_input_dim = nn.BatchNorm3d._check_input_dim


class SyncBatchNorm(BatchNorm):
    """torch.nn.SyncBatchNorm, on the CPU too, with a fused activation and an optional residual.

    In training, the batch is that of all the processes of `process_group` together. Any of them
    may have no rows. Without torch.distributed, and in evaluation, it is an ordinary batch norm.
    """

    _plain_class = nn.SyncBatchNorm  # type: ignore[assignment]
    # _synchronized.py and _stored.py make subclasses of this class, so they supply these.
    _synchronize: ClassVar[Callable[[nn.Module, distributed.ProcessGroup | None], nn.Module]]
    _restore: ClassVar[Callable[[str, type], object]]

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
        activation: str | None = None,
    ) -> None:
        shared = (num_features, eps, momentum, affine, track_running_stats, device, dtype)
        super().__init__(*shared, negative_slope, bias=bias, activation=activation)
        self.process_group = process_group

    @classmethod
    def convert_sync_batchnorm(
        cls, module: nn.Module, process_group: distributed.ProcessGroup | None = None
    ) -> nn.Module:
        """Makes every batch norm of `module` a SyncBatchNorm, in place. Activations stay fused."""
        return SyncBatchNorm._synchronize(module, process_group)

    def _is_replaceable(self) -> bool:
        # DistributedDataParallel refuses PyTorch's layer on the CPU, where this one works.
        tensors = (
            *vars(self).get("_parameters", {}).values(),
            *vars(self).get("_buffers", {}).values(),
        )
        is_on_gpu = any(each is not None and each.is_cuda for each in tensors)
        return super()._is_replaceable() and (is_on_gpu or not _entry.is_distributed())

    def _synchronizes(self) -> bool:
        return self.training and _entry.is_distributed()

    def _check_input_dim(self, input: Tensor) -> None:
        if input.dim() < 2:
            raise ValueError(f"expected at least 2D input (got {input.dim()}D input)")


OWN_CLASSES = (BatchNorm, BatchNorm2d, BatchNorm3d, SyncBatchNorm)
