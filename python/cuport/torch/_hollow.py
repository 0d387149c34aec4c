"""A tensor with a shape and a place in autograd's graph, but no values as yet.

The fusion nearly always sees its first use, and gives it an ordinary tensor's insides. This is for
the uses that bypass __torch_function__: an autograd.Function, TorchScript, or an extension.
"""

from __future__ import annotations

from typing import Any, Callable

import torch
from torch import Tensor
from torch.autograd import Function
from torch.utils._pytree import tree_map_only

from .. import _native
from ._plain import Gradients

forbid_address: Any = getattr(torch._C, "_set_throw_on_mutable_data_ptr", None)
"""None before PyTorch 2.4, where nothing can be fused."""


class Hollow(Tensor):
    """Any operator on it, and any question about its strides, first asks for its values."""

    _ordinary: Tensor
    """An ordinary tensor with the same memory, once there is any."""

    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]

    def _demand(self) -> None:
        """Has `_fill` called, unless it has been."""

    def _fill(self, values: Tensor) -> None:
        self.data = self._ordinary = values
        self.__class__ = Hollow

    @classmethod
    def __torch_dispatch__(  # type: ignore[override]
        cls, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        def unwrap(tensor: Hollow) -> Tensor:
            tensor._demand()
            return tensor._ordinary

        args, kwargs = tree_map_only(Hollow, unwrap, (args, kwargs or {}))
        return func(*args, **kwargs)

    # PyTorch refuses these two for a subclass like this.

    def numpy(self, *, force: bool = False) -> Any:
        self._demand()
        return (self._ordinary if force or not self.requires_grad else self + 0).numpy(force=force)

    def tolist(self) -> Any:
        self._demand()
        return self._ordinary.tolist()


def hollow_like(kind: type[Hollow], x: Tensor) -> Hollow:
    made: Hollow = Tensor._make_wrapper_subclass(
        kind, x.shape, None, None, None, x.dtype, torch.strided, x.device, False, False, "strides"
    )
    forbid_address(made)  # It would be null.
    return made


class _Unfused(Function):
    """Gives a hollow tensor its history, which only serves if C++ code gets hold of the tensor."""

    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        weight: object,
        bias: object,
        residual: object,
        rest: tuple[Hollow, Any],
    ) -> Tensor:
        made, ctx.call = rest
        return made

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> Gradients:
        wanted, create_graph = ctx.needs_input_grad, torch.is_grad_enabled()
        with torch.enable_grad():
            # Aliases, so that asking for gradients here fires none of the originals' hooks.
            aliases = [None if each is None else each.view_as(each) for each in ctx.call.sources]
            y = ctx.call.again(*aliases).run()
        inputs: list[Any] = [each for each, want in zip(aliases, wanted) if want]
        found = iter(inputs and torch.autograd.grad(y, inputs, d_y, create_graph=create_graph))
        gradients = [next(found) if want else None for want in wanted[:3]]
        return (*gradients, d_y if wanted[3] else None, None)


record: Callable[..., Hollow] = super(Function, _Unfused).apply


def _can_wait_for(x: Tensor) -> bool:
    return not (x.is_cuda and torch.cuda.is_current_stream_capturing())


def compute_late(
    compute: Callable[[], Tensor], x: Tensor, tensor: Hollow | None, replaces: bool, inference: bool
) -> None:
    """Runs a batch norm whose hollow result did not go where it was expected to.

    With `replaces`, `compute` makes an ordinary tensor of it. Otherwise it returns the values.
    """
    # The model may have ordered its streams as if the kernel had long been launched.
    waits = x.is_cuda and _can_wait_for(x)
    if waits:
        torch.cuda.synchronize(x.device)
    if replaces:
        compute()
    else:
        no_modes, no_transforms = torch._C._DisableTorchDispatch, torch._C._DisableFuncTorch
        with no_modes(), no_transforms(), torch.inference_mode(inference), torch.no_grad():
            values = compute()
            if tensor is not None:
                tensor._fill(values)
    if waits:
        torch.cuda.synchronize(x.device)


def is_unchanged(call: _native.Call, residual: Tensor | None, tensor: Tensor) -> bool:
    """Whether a computed result is still what `call` gives. An extension's writes go unseen."""
    with torch.no_grad():
        return _can_wait_for(tensor) and torch.equal(call.run(residual), tensor)
