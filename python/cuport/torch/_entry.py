"""Where a batch norm's call, whatever made it, either goes to the kernels or stays in PyTorch."""

from __future__ import annotations

from typing import Any

from torch import Tensor, distributed
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from . import _dispatch, _flow
from ._call import Arrays, CallTogether, momentum_of, state_of, usual_call
from ._context import is_transformed, needs_pytorchs_operators
from ._flow import local, unseen
from ._habits import Record


def normalize(
    record: Record,
    x: Any,
    arrays: Arrays,
    count: Tensor | None,
    training: bool,
    eps: Any,
    momentum: Any,
    mode: bool,
) -> Tensor | None:
    """None leaves the call to PyTorch. `mode` is the layer's `training`."""
    flow = local.flow
    if flow.obstacle is not None:
        reason = flow.obstacle
    elif needs_pytorchs_operators() or not _flow.modes_are_harmless():
        reason = (
            "a tracer, transform or mode must see each operator"
            if is_transformed() or not _flow.modes_are_harmless()
            else "a checkpoint or another hook gets the saved tensors"
        )
    else:
        with unseen():
            if flow.open:
                _flow.make_way(flow, x, arrays[2])
            call = usual_call(x, arrays, count, training, eps, momentum)
            if call is not None:
                return _flow.result_of(flow, record, call, mode)
        reason = "the kernels do not take its tensors' class, device, types or sizes, or its numbers"
    record.latest = (False, reason)
    return None


def normalize_as(record: Record, layer: Any, x: Any) -> Tensor | None:
    """What PyTorch's batch norm `layer` gives on one process."""
    arrays, count = state_of(layer)
    mode = layer.training
    training = mode or (arrays[2] is None and arrays[3] is None)
    return normalize(record, x, arrays, count, training, layer.eps, layer.momentum, mode)


def is_distributed() -> bool:
    return distributed.is_available() and distributed.is_initialized()


def together(x: Tensor, arrays: Arrays, group: Any, eps: float, momentum: float) -> Any:
    """A CallTogether, and the arrays that it will update. No process may leave it to PyTorch."""
    # Each process then records its collectives in the same order, whatever it has fused.
    _flow.close_all(local.flow, "a synchronised batch norm comes before its next use")
    prepared = _dispatch.prepare(x, arrays)
    return CallTogether(_dispatch.laid_out(x), prepared, group, eps, float(momentum)), prepared


def normalize_together(
    record: Record | None, x: Tensor, arrays: Arrays, group: Any, eps: float, momentum: float
) -> Tensor:
    call, prepared = together(x, arrays, group, eps, momentum)
    flow = local.flow
    if (
        record is not None
        and prepared[2] is arrays[2]
        and prepared[3] is arrays[3]
        and flow.obstacle is None
        and not needs_pytorchs_operators()
        and _flow.modes_are_harmless()
    ):
        with unseen():
            return _flow.result_of(flow, record, call, True)
    if record is not None:
        record.latest = (True, "it is synchronised under a hook or mode, or with mixed types")
    return _dispatch.stored(call.run(), arrays, prepared)


def normalize_together_as(record: Record | None, layer: Any, x: Tensor) -> Tensor:
    """What the SyncBatchNorm `layer` gives in training."""
    arrays, count = state_of(layer)
    momentum = momentum_of(layer.momentum, count)
    y = normalize_together(record, x, arrays, layer.process_group, layer.eps, momentum)
    if count is not None:
        with unseen():
            count.add_(1)
    return y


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
        self.was_used |= func is functional.batch_norm or getattr(func, "__name__", "") == "all_gather"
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
            return normalize_together(record, input, arrays, self.layer.process_group, eps, momentum)
        if record is None or momentum is None:
            return None
        return normalize(record, input, arrays, None, training, eps, momentum, self.layer.training)
