"""What PyTorch is doing around a call, where that decides whether the kernels may run."""

from __future__ import annotations

from typing import Any, Callable

import torch

HAS_OPERATORS = hasattr(getattr(torch, "library", None), "custom_op")

is_compiling: Callable[[], bool] = (
    torch.compiler.is_compiling if HAS_OPERATORS else torch._utils.is_compiling
)

# Quicker to ask, and enough where a dispatch mode or a tracer is noticed in another way.
is_dynamo_compiling: Callable[[], bool] = (
    torch.compiler.is_dynamo_compiling if HAS_OPERATORS else is_compiling
)
_autograd: Any = torch._C._autograd


def is_exporting() -> bool:
    """While compiling: whether this is torch.export, and not torch.compile."""
    if not HAS_OPERATORS:
        return False
    # Some versions of Dynamo take torch.compiler.is_exporting() for True in torch.compile too.
    flagged: bool = getattr(torch.compiler, "_is_exporting_flag", False)
    return flagged or not torch.compiler.is_dynamo_compiling()


def _probed_hooks(_ignore_tracing: bool) -> object:
    """Older versions only tell by refusing to turn the hooks off."""
    if not _autograd._saved_tensors_hooks_is_enabled():
        return None
    try:
        _autograd._saved_tensors_hooks_disable("")
    except RuntimeError as error:
        return error
    finally:
        _autograd._saved_tensors_hooks_enable()
    return None


saved_tensor_hooks = getattr(_autograd, "_top_saved_tensors_default_hooks", _probed_hooks)
"""Gives None unless hooks get the tensors that are saved for backward, as in a checkpoint.

A checkpoint runs its code twice, and needs the same tensors saved both times. What can be fused may
differ between the two, so only PyTorch's own operators can promise that.
"""
