"""A batch norm's result, from the call of its layer until its next use is seen."""

from __future__ import annotations

import weakref
from typing import Any

import torch
from torch import Tensor

from . import _kernels
from ._call import Call
from ._context import needs_pytorchs_operators
from ._habits import Habit

swap_insides: Any = getattr(torch._C, "_swap_tensor_impl", None)
"""None before PyTorch 2.2, where nothing can be fused."""
_disable_dispatch: Any = torch._C._DisableTorchDispatch  # type: ignore[attr-defined]

Setting = tuple[bool, bool, int]
"""Whether gradients are on, whether inference mode is, and the GPU's stream."""


def setting_for(x: Tensor) -> Setting:
    gpu = x.get_device()
    stream = _kernels.current_stream(gpu) if gpu >= 0 else 0
    return torch.is_grad_enabled(), torch.is_inference_mode_enabled(), stream


def become(tensor: Tensor, other: Tensor) -> None:
    """Gives `tensor` the values, history and class of `other`, which is of no more use."""
    swap_insides(tensor, other)
    tensor.__class__ = type(other)


def _can_wait_for(x: Tensor) -> bool:
    return not (x.is_cuda and torch.cuda.is_current_stream_capturing())


class Result(weakref.ref):  # type: ignore[type-arg]
    """Refers to the tensor that the model holds for call.run(residual).

    That tensor is either hollow, or computed and only watched. Torch functions must be off.
    """

    __slots__ = (
        "call",
        "habit",
        "is_hollow",
        "is_taken",
        "key",
        "node",
        "owner",
        "residual",
        "setting",
    )

    call: Call
    residual: Tensor | None
    habit: Habit
    setting: Setting
    node: object
    """The tensor's grad_fn."""
    is_hollow: bool
    is_taken: bool
    """Whether it went into an operator that can be fused, and that left it as it was."""
    key: int
    owner: dict[int, Result]

    def can_replace(self, tensor: Tensor) -> bool:
        """Whether running the call now gives what it would have then, and no C++ holds `tensor`."""
        return (
            setting_for(self.call.x) == self.setting
            and tensor.grad_fn is self.node
            and tensor._use_count() == 1
            and not needs_pytorchs_operators()
        )

    def is_unchanged(self, tensor: Tensor) -> bool:
        """Whether a computed tensor is still the call's result. An extension writes unseen."""
        if not _can_wait_for(tensor):
            return False
        with torch.no_grad():
            return torch.equal(self.call.run(self.residual), tensor)

    def compute(self, tensor: Any, may_replace: bool = True) -> None:
        """Fills a hollow tensor whose use was not the expected one. None has been dropped."""
        x = self.call.x
        # The model may have ordered its streams as if the kernel had long been launched.
        waits = x.is_cuda and _can_wait_for(x)
        if waits:
            torch.cuda.synchronize(x.device)
        if tensor is not None and may_replace and self.can_replace(tensor):
            become(tensor, self.call.run(self.residual))
        else:
            with _disable_dispatch(), torch.inference_mode(self.setting[1]), torch.no_grad():
                values = self.call.run(self.residual)
                if tensor is not None:
                    tensor._fill(values)
        if waits:
            torch.cuda.synchronize(x.device)
