"""The Python side of the fusion, which python/src/flow.hpp describes."""

from __future__ import annotations

import functools
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch._guards import CompileContext
from torch.autograd import forward_ad
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from torch.utils._device import DeviceContext
from torch.utils._pytree import tree_flatten

from .. import _native
from . import _activations, _autograd, _context, _hollow
from ._context import is_dynamo_compiling
from ._undo import set_class

unseen: Any = torch._C.DisableTorchFunction
"""A context in which no torch function mode or subclass sees the calls."""

_QUESTIONS = {
    *(Tensor.dim, Tensor.size, Tensor.numel, Tensor.is_floating_point),
    *(
        getattr(Tensor, name).__get__
        for name in ("shape", "ndim", "dtype", "device", "is_cuda", "layout", "requires_grad")
    ),
}
"""These need no values."""

_READERS = {
    *(functional.linear, functional.pad, functional.interpolate),
    *(
        getattr(functional, f"{name}{rank}d")
        for name in ("conv", "conv_transpose", "avg_pool", "max_pool", "adaptive_avg_pool")
        for rank in (1, 2, 3)
    ),
}
"""What a shortcut is made of. These change no tensor, so other results stay open across them."""


class _Mode(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, output = kwargs or {}, None
        if not is_dynamo_compiling():
            # PyTorch puts a mode back after its handler, so only Pending's can take it off.
            if Pending in types:
                return NotImplemented
            if func not in _QUESTIONS:
                output = _native.fuse_or_close(func, tuple(args), kwargs)
        return func(*args, **kwargs) if output is None else output


class Pending(_hollow.Hollow):
    """The hollow tensor of an open result."""

    def _demand(self) -> None:
        _native.close_one(self, True)

    def _class_for_isinstance(self) -> type:
        """torch.compile asks this of a function's inputs first, and must find ordinary tensors."""
        if CompileContext.try_get() is not None:
            _native.close_one(self, False)
        return type(self)

    __class__ = property(_class_for_isinstance, set_class)

    @classmethod
    def __torch_function__(  # type: ignore[override]
        cls, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func in _QUESTIONS:
            with unseen():
                return func(*args, **kwargs)
        output = _native.fuse_or_close(func, tuple(args), kwargs)
        for each in tree_flatten((args, kwargs))[0] if output is None else ():
            if type(each) is Pending:  # Another thread's.
                _native.close_one(each, False)
        _native.stop_watching_if_idle()
        return func(*args, **kwargs) if output is None else output

    def __add__(self, other: Any) -> Tensor:
        output = _native.add_directly(self, other, False)
        return Tensor.__add__(self, other) if output is None else output

    def __radd__(self, other: Any) -> Tensor:
        if not isinstance(other, Tensor):
            return Tensor.__radd__(self, other)
        output = _native.add_directly(other, self, False)
        return other.add(self) if output is None else output

    def __iadd__(self, other: Any) -> Tensor:
        output = _native.add_directly(self, other, True)
        return Tensor.__iadd__(self, other) if output is None else output


def _activate(y: Tensor, coded: tuple[float, int]) -> Tensor:
    """On a copy, since backward would keep `y` alive."""
    return _activations.activate(y.clone(), coded[0], _activations.CURVES[coded[1]])


_native.connect_flow(
    SimpleNamespace(
        pending_class=Pending,
        mode=_Mode(),
        harmless_mode_class=DeviceContext,
        # For each, whether it works in place. The operators arrive as the methods.
        adds={torch.add: False, Tensor.add: False, Tensor.add_: True},
        activations=_activations.FUNCTIONS,
        dropouts={getattr(functional, f"dropout{rank}") for rank in ("", "1d", "2d", "3d")},
        readers=_READERS,
        unseen=unseen,
        mode_count=torch._C._len_torch_function_stack,
        mode_at=torch._C._get_function_stack_at,
        push_mode=torch._C._push_on_torch_function_stack,
        pop_mode=torch._C._pop_torch_function_stack,
        swap_insides=_hollow.forbid_address and torch._C._swap_tensor_impl,
        is_grad_enabled=torch.is_grad_enabled,
        is_inference_mode_enabled=torch.is_inference_mode_enabled,
        saved_tensor_hooks=_context.saved_tensor_hooks,
        functorch_is_active=torch._C._are_functorch_transforms_active,
        is_tracing=torch._C._is_tracing,
        dispatch_mode_count=torch._C._len_torch_dispatch_stack,
        forward_ad=forward_ad,
        new_hollow=functools.partial(_hollow.hollow_like, Pending),
        record_hollow=_hollow.record,
        compute_late=_hollow.compute_late,
        is_unchanged=_hollow.is_unchanged,
        activate=_activate,
        record_call=_autograd.normalize,
        record_together=_autograd.normalize_together,
        by_operators=_autograd.by_operators,
        is_sole_owner=_autograd.is_sole_owner if _autograd.CAN_REUSE_MEMORY else None,
        gate_into_output=_autograd.gate_into_output,
        set_frame_hook=torch._C._dynamo.eval_frame.set_eval_frame,
        module_registry=torch.nn.modules.module,
    )
)
