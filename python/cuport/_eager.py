"""Guards the calls that hand a tensor's memory to the kernels, where PyTorch cannot follow.

Autograd would lose the gradient there, and a tracer would record only the result's allocation.
Importing this module does not import PyTorch.
"""

from __future__ import annotations

import functools
import sys
from typing import Any, Callable, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])


def never_compiled(function: _Function) -> _Function:
    """Makes torch.compile break its graph around `function`, and run all of it eagerly."""
    disabled: Any = None

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        nonlocal disabled
        if disabled is None:
            # Importing Dynamo takes seconds, and nothing is compiled until it has been imported.
            disable = getattr(sys.modules.get("torch._dynamo"), "disable", None)
            if disable is None:
                return function(*args, **kwargs)
            disabled = disable(function)
        return disabled(*args, **kwargs)

    return cast("_Function", call)


def require_values_only(torch: Any, caller: str, tensors: dict[str, Any]) -> None:
    """Raises if PyTorch needs more from `caller` than values. `tensors` has them by argument."""
    if _is_recording(torch):
        raise RuntimeError(
            f"{caller} is being traced or exported, but PyTorch cannot record it. Call it outside "
            "the traced code, or use torch.compile without fullgraph."
        )
    is_transformed = torch._C._are_functorch_transforms_active()
    forward_ad = torch.autograd.forward_ad
    for name, tensor in tensors.items():
        if (is_transformed or type(tensor) is not torch.Tensor) and _is_intercepted(torch, tensor):
            raise RuntimeError(
                f"`{name}` is a {type(tensor).__name__} whose operators a torch.func transform or "
                f"its own class intercepts, but {caller} reads memory directly. Call it on "
                "ordinary tensors, outside any transform."
            )
        if tensor.requires_grad and torch.is_grad_enabled():
            raise RuntimeError(
                f"`{name}` requires a gradient, but {caller} computes none. Pass "
                f"`{name}.detach()`, or call it under torch.no_grad()."
            )
        if forward_ad._current_level >= 0 and forward_ad.unpack_dual(tensor).tangent is not None:
            raise RuntimeError(
                f"`{name}` has a tangent, but {caller} computes no derivative. Pass "
                f"`{name}.detach()`."
            )


def _is_recording(torch: Any) -> bool:
    core = torch._C
    if core._get_tracing_state() is not None:
        return True
    # PyTorch's tracers are its "infra" modes; others, such as FlopCounterMode, only watch. A
    # version that does not tell them apart has every mode refused.
    if core._len_torch_dispatch_stack() > 0 and any(
        not hasattr(mode, "is_infra_mode") or mode.is_infra_mode()
        for mode in torch.utils._python_dispatch._get_current_dispatch_mode_stack()
    ):
        return True
    # Tracing before dispatch keeps its modes on another stack, and always sets a function mode.
    return bool(
        core._len_torch_function_stack() > 0
        and hasattr(core.DispatchKey, "PreDispatch")
        and core._dispatch_tls_is_dispatch_key_included(core.DispatchKey.PreDispatch)
    )


def _is_intercepted(torch: Any, tensor: Any) -> bool:
    """Whether it, or a result made like it, lacks ordinary memory, as a fake tensor does."""
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        return True
    is_wrapped = torch._C._functorch.is_functorch_wrapped_tensor
    return bool(
        torch._C._are_functorch_transforms_active()
        and (is_wrapped(tensor) or is_wrapped(tensor.new_empty(0)))
    )
