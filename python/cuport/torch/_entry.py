"""The calls of several processes together, and those that a subclass's own forward method makes."""

from __future__ import annotations

from typing import Any

from torch import Tensor, distributed
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from .. import _native
from .._native import Record
from . import _autograd, _dispatch, _flow
from ._activations import NONE, Activation, coded
from ._kernels import Arrays


def is_distributed() -> bool:
    return distributed.is_available() and distributed.is_initialized()


def together(
    record: Record | None,
    x: Tensor,
    arrays: Arrays,
    numbers: tuple[float, float],
    group: Any,
    residual: Tensor | None = None,
    activation: Activation = NONE,
) -> Tensor:
    """`numbers` are epsilon and the momentum."""
    # Each process then records its collectives in the same order, whatever it has fused.
    _native.close_everything("a synchronised batch norm comes before its next use")
    x, prepared = _dispatch.laid_out(x), _dispatch.prepare(x, arrays)
    moments = _autograd.moments_of_all(x, group)
    call = _native.Call(x, prepared, None, True, *numbers, (moments, group))
    if record is not None:
        is_bare = residual is None and activation == NONE
        if is_bare and prepared[2] is arrays[2] and prepared[3] is arrays[3]:
            return _native.normalize_together(record, call)
        reason = "its statistics need converting" if is_bare else None
        record.outcome = (True, reason, residual is not None, coded(activation))
    return _dispatch.stored(call.run(residual, coded(activation)), arrays, prepared)


def together_as(
    record: Record | None,
    layer: Any,
    x: Tensor,
    residual: Tensor | None = None,
    activation: Activation = NONE,
) -> Tensor:
    """What the SyncBatchNorm `layer` gives in training."""
    arrays, count, _ = _native.state_of(layer)
    numbers = (float(layer.eps), _native.momentum_of(layer.momentum, count))
    y = together(record, x, arrays, numbers, layer.process_group, residual, activation)
    with _flow.unseen():
        return _dispatch.counted(y, count)


class Redirection(TorchFunctionMode):
    """Takes the calls of functional.batch_norm that a layer's own forward method makes."""

    def __init__(self, record: Record | None, layer: Any, synchronizes: bool) -> None:
        super().__init__()
        self.record, self.layer, self.synchronizes = record, layer, synchronizes
        self.was_used = False

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        y = self._batch_norm(*args, **kwargs) if func is functional.batch_norm else None
        # all_gather means that the layer synchronises by itself.
        self.was_used |= (
            func is functional.batch_norm or getattr(func, "__name__", "") == "all_gather"
        )
        return func(*args, **kwargs) if y is None else y

    def _batch_norm(
        self,
        input: Tensor,
        running_mean: Tensor | None,
        running_var: Tensor | None,
        weight: Tensor | None = None,
        bias: Tensor | None = None,
        training: bool = False,
        momentum: float = 0.1,
        eps: float = 1e-5,
    ) -> Tensor | None:
        arrays, record = (weight, bias, running_mean, running_var), self.record
        if training and self.synchronizes:
            return together(record, input, arrays, (eps, momentum), self.layer.process_group)
        if record is None or momentum is None:
            return None
        return _native.normalize_with(
            record, input, arrays, bool(training), eps, momentum, self.layer.training
        )
