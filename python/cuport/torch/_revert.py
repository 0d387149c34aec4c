"""Takes cuport out of a model again."""

from __future__ import annotations

from collections import OrderedDict
from types import MethodType
from typing import Any

from torch import Tensor, nn

from . import _activations, _attach, _synchronized
from ._activations import NONE
from ._layers import OWN_CLASSES, TAKES_RESIDUALS, Layer, drop_state
from ._undo import all_or_nothing, set_class
from ._warning import Skipped, warn


def revert(model: nn.Module) -> nn.Module:
    """Makes `model` plain PyTorch, in place, with the same function. Use the result.

    What convert() did is undone exactly. An activation that was given to a layer's constructor
    becomes a module behind it; outside an nn.Sequential, that takes a new one, and changes keys.
    """
    holder = nn.ModuleDict({"model": model})
    warn("cuport could not revert these exactly:", _inexact(model))
    with all_or_nothing(holder):
        modules = list(holder.modules())
        for module in modules:
            if not isinstance(_attach.keeper_of(module), _Adapter):
                _attach.detach(module)
        adapted: list[tuple[nn.Module, bool]] = []
        for parent in modules:
            if any(type(each) in OWN_CLASSES for each in parent._modules.values()):
                vars(parent)["_modules"] = _plain_children(parent, adapted)
        for module in modules:
            kind = _synchronized.base_of(type(module))
            if kind in OWN_CLASSES:
                kind = kind._plain_class  # type: ignore[attr-defined]
                drop_state(module)
            set_class(module, kind)
        for each in adapted:
            _Adapter.attach(*each)
    return holder["model"]


def _is_chain(module: nn.Module) -> bool:
    return type(module).forward is nn.Sequential.forward


def _activation_of(layer: Any) -> _activations.Activation:
    return layer._own_activation() if type(layer) in OWN_CLASSES else NONE


def _inexact(model: nn.Module) -> Skipped:
    skipped = {}
    for path, layer in model.named_modules():
        if _activation_of(layer) != NONE:
            if not path or not _is_chain(model.get_submodule(path.rpartition(".")[0])):
                skipped[path] = (
                    "its keys now start with `0.`, since its activation needs an nn.Sequential"
                )
        elif _synchronized.is_extended(type(layer)) and not isinstance(layer, Layer):
            skipped[path] = "it is no longer synchronised, which took a class of cuport's"
        elif isinstance(layer, Layer) and type(layer) not in OWN_CLASSES:
            skipped[path] = "it is still cuport's, since its class derives from one of cuport's"
    return skipped


def _plain_children(
    parent: nn.Module, adapted: list[tuple[nn.Module, bool]]
) -> dict[str, nn.Module | None]:
    """Adds to `adapted` those that `parent` may pass a residual, and whether it has."""
    children: dict[str, nn.Module | None] = OrderedDict()
    for name, child in parent._modules.items():
        children[name] = child
        if child is None or type(child) not in OWN_CLASSES:
            continue
        takes_residuals = TAKES_RESIDUALS in vars(child)
        if _activation_of(child) != NONE:
            activation = _activations.as_module(_activation_of(child)).train(child.training)
            if _is_chain(parent):
                children[f"{name}_activation"] = activation
            else:
                child = children[name] = nn.Sequential(child, activation).train(child.training)
        if not _is_chain(parent):
            adapted.append((child, takes_residuals))
    return children


class _Adapter(_attach.Keeper):
    """Lets the model's own code go on passing a residual to what was cuport's layer.

    Whether it does cannot be known before it runs. A pickle needs cuport only if it has.
    """

    def __init__(self, module: nn.Module, was_used: bool) -> None:
        super().__init__(module)
        self.was_used = was_used

    @staticmethod
    def attach(module: nn.Module, was_used: bool) -> _Adapter:
        adapter = _Adapter(module, was_used)
        function = _attach.marked(_attach.disguised(_with_residual, type(module).forward))
        _attach.attach(module, "forward", MethodType(function, module), adapter)
        return adapter

    def _attach_to(self, twin: nn.Module) -> _Adapter:
        return _Adapter.attach(twin, self.was_used)

    def __reduce__(self) -> tuple[Any, ...]:
        return (
            (_adapted, (self.module,)) if self.was_used and self.module is not None else (tuple, ())
        )


def _adapted(module: nn.Module) -> _Adapter:
    return _Adapter.attach(module, True)


def _with_residual(self: Any, input: Tensor, residual: Tensor | None = None) -> Any:
    if residual is None:
        return type(self).forward(self, input)
    self._conversion.was_used = True
    if self._modules:
        return self[1](self[0](input) + residual)
    return type(self).forward(self, input) + residual
