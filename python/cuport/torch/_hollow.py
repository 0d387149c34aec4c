"""A tensor with a shape and a place in autograd's graph, but no values as yet.

_flow.py nearly always sees its first use, and gives it an ordinary tensor's insides. This is for the
uses that bypass Python's __torch_function__: an autograd.Function, TorchScript, or an extension.
"""

from __future__ import annotations

import copy
from typing import Any, Callable

import torch
from torch import Tensor
from torch.autograd import Function
from torch.utils._pytree import tree_map_only

from ._call import Call
from ._plain import Gradients


class Hollow(Tensor):
    """Any operator on it, and any question about its strides, first asks for its values."""

    _values: Tensor
    """An ordinary tensor with the same memory, once there is any."""

    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]

    def _demand(self) -> None:
        """Has `_fill` called, unless it has been."""

    def _fill(self, values: Tensor) -> None:
        self.data = self._values = values
        self.__class__ = Hollow

    @classmethod
    def __torch_dispatch__(  # type: ignore[override]
        cls, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        def unwrap(tensor: Hollow) -> Tensor:
            tensor._demand()
            return tensor._values

        args, kwargs = tree_map_only(Hollow, unwrap, (args, kwargs or {}))
        return func(*args, **kwargs)

    def numpy(self, *, force: bool = False) -> Any:
        return (self._values if force or not self.requires_grad else self + 0).numpy(force=force)

    def tolist(self) -> Any:
        return self._values.tolist()


def _like(kind: type[Hollow], x: Tensor) -> Hollow:
    made: Hollow = Tensor._make_wrapper_subclass(
        kind, x.shape, None, None, None, x.dtype, torch.strided, x.device, False, False, "strides"
    )
    return made


class _Unfused(Function):
    """Takes the gradient of a hollow tensor that C++ code got hold of."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: object, bias: object, residual: object, rest: tuple[Any, Call]
    ) -> Tensor:
        kind, ctx.call = rest
        return _like(kind, x)

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> Gradients:
        call, wanted = copy.copy(ctx.call), ctx.needs_input_grad
        if call.training:
            call.mean = call.variance = call.count = None
        names = [name for name, want in zip(("x", "weight", "bias"), wanted) if want]
        found = {}
        if names:
            create_graph = torch.is_grad_enabled()
            with torch.enable_grad():
                # Aliases, so that asking for gradients here fires none of the originals' hooks.
                aliases = [getattr(call, name).view_as(getattr(call, name)) for name in names]
                for name, alias in zip(names, aliases):
                    setattr(call, name, alias)
                y = call.run()
            found = dict(zip(names, torch.autograd.grad(y, aliases, d_y, create_graph=create_graph)))
        d_residual = d_y if wanted[3] else None
        return found.get("x"), found.get("weight"), found.get("bias"), d_residual, None


_record: Callable[..., Hollow] = super(Function, _Unfused).apply


def hollow(kind: type[Hollow], call: Call, residual: Tensor | None) -> Hollow:
    """Stands for call.run(residual)."""
    if torch.is_grad_enabled():
        return _record(call.x, call.weight, call.bias, residual, (kind, call))
    return _like(kind, call.x)
