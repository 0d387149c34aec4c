"""What PyTorch is doing around a call, where that decides whether the kernels may run."""

from __future__ import annotations

from typing import Any, Callable

import torch
from torch.autograd import forward_ad

HAS_OPERATORS = hasattr(getattr(torch, "library", None), "custom_op")

is_compiling: Callable[[], bool] = (
    torch.compiler.is_compiling if HAS_OPERATORS else torch._utils.is_compiling
)

functorch_is_active = torch._C._are_functorch_transforms_active
_tracing_state = torch._C._get_tracing_state
_dispatch_modes = torch._C._len_torch_dispatch_stack
_autograd: Any = torch._C._autograd
_top_hooks = getattr(_autograd, "_top_saved_tensors_default_hooks", None)


def is_exporting() -> bool:
    """While compiling: whether this is torch.export, and not torch.compile."""
    if not HAS_OPERATORS:
        return False
    # Some versions of Dynamo take torch.compiler.is_exporting() for True in torch.compile too.
    flagged: bool = getattr(torch.compiler, "_is_exporting_flag", False)
    return flagged or not torch.compiler.is_dynamo_compiling()


def is_transformed() -> bool:
    """Whether something in PyTorch needs to see each operator."""
    return (
        functorch_is_active()
        or forward_ad._current_level >= 0
        or _tracing_state() is not None
        or _dispatch_modes() > 0
    )


def saves_through_hooks() -> bool:
    """Whether hooks get the tensors that are saved for backward, as in a checkpoint.

    A checkpoint runs its code twice, and needs the same tensors saved both times. What can be fused
    may differ between the two, so only PyTorch's own operators can promise that.
    """
    if _top_hooks is not None:
        return _top_hooks(True) is not None
    # Older versions only tell by refusing to turn the hooks off.
    if not _autograd._saved_tensors_hooks_is_enabled():
        return False
    try:
        _autograd._saved_tensors_hooks_disable("")
    except RuntimeError:
        return True
    finally:
        _autograd._saved_tensors_hooks_enable()
    return False


def needs_pytorchs_operators() -> bool:
    return is_transformed() or (torch.is_grad_enabled() and saves_through_hooks())
