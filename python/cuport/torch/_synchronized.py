"""SyncBatchNorm.convert_sync_batchnorm, which changes what layers compute, and so their classes."""

from __future__ import annotations

import functools
import warnings
from typing import Any

import torch
from torch import distributed, nn
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.utils import parametrize

from . import _attach, _entry
from ._context import is_compiling
from ._layers import OWN_CLASSES, Layer, SyncBatchNorm, add_state, state_to_store
from ._undo import all_or_nothing, set_class
from ._warning import warn

_PYTORCHS = (nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d, nn.SyncBatchNorm)
_BASE = "_cuport_base"


def looks_like_a_batch_norm(module: nn.Module) -> bool:
    name = getattr(module, "original_name", type(module).__name__)  # A ScriptModule has one.
    inner = (each for each in module.modules() if each is not module)
    return "BatchNorm" in name and not any(map(looks_like_a_batch_norm, inner))


def is_extended(kind: type) -> bool:
    """Whether extended() made it."""
    return _BASE in vars(kind)


def base_of(kind: type) -> type:
    base: type = vars(kind).get(_BASE, kind)
    return base


def _redirected(original: _attach.Forward) -> _attach.Forward:
    def run(self: Any, *args: Any, **kwargs: Any) -> Any:
        site, together = _attach.keeper_of(self), self.training and _entry.is_distributed()
        with _entry.Redirection(site and site.record, self, together) as redirection:
            result = original(self, *args, **kwargs)
        if together and not redirection.was_used:
            warnings.warn(
                f"cuport cannot synchronise {type(self).__name__}: its forward calls neither "
                "super().forward nor torch.nn.functional.batch_norm.",
                stacklevel=2,
            )
        return result

    compiling, is_distributed, pytorch = is_compiling, _entry.is_distributed, torch

    def forward(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not compiling():
            return run(self, *args, **kwargs)
        inner = pytorch._dynamo.disable(run) if self.training and is_distributed() else original  # type: ignore[no-untyped-call]
        return inner(self, *args, **kwargs)

    return _attach.disguised(forward, original)


@functools.cache
def extended(base: Any) -> type:
    """A subclass of `base`, with its name, whose batch norm is synchronised."""

    def reduce(self: nn.Module, _protocol: int) -> tuple[object, ...]:
        return SyncBatchNorm._restore, ("synchronized", base), state_to_store(self)

    members = {"__module__": base.__module__, "__qualname__": base.__qualname__}
    members.update({_BASE: base, "__reduce_ex__": reduce})
    if issubclass(base, Layer):
        return type(
            base.__name__, (base, SyncBatchNorm), {**members, "_plain_class": nn.SyncBatchNorm}
        )
    members["forward"] = _redirected(base.forward)
    if getattr(base, "cls_to_become", None) is not None:  # A lazy layer.
        members["cls_to_become"] = _class_for(base.cls_to_become)
    return type(base.__name__, (base,), members)


def _class_for(kind: type) -> type:
    if kind in (*_PYTORCHS, *OWN_CLASSES):
        return SyncBatchNorm
    is_already = is_extended(kind) or issubclass(kind, (SyncBatchNorm, nn.SyncBatchNorm))
    return kind if is_already else extended(kind)


def _why_not(layer: nn.Module) -> str | None:
    if not isinstance(layer, (_BatchNorm, Layer)) or type(layer).__module__.startswith("torch.ao."):
        return "it is quantized, or is not one of torch.nn's batch norms"
    if parametrize.is_parametrized(layer):
        return "it is parametrized; synchronise it first"
    return "its forward method has been replaced" if "forward" in vars(layer) else None


def synchronize(model: nn.Module, group: distributed.ProcessGroup | None) -> nn.Module:
    layers, skipped = [], {}
    for path, module in model.named_modules():
        if isinstance(module, (_BatchNorm, Layer)) or looks_like_a_batch_norm(module):
            reason = _why_not(module)
            if reason is None:
                layers.append(module)
            else:
                skipped[path] = f"not synchronised, since {reason}"
    warn("cuport left these as they were:", skipped, depth=4)
    with all_or_nothing(model):
        for layer in layers:
            kind = _class_for(type(layer))
            set_class(layer, kind)
            if issubclass(getattr(kind, "cls_to_become", None) or kind, Layer):
                add_state(layer)
            vars(layer)["process_group"] = group
    return model


SyncBatchNorm._synchronize = staticmethod(synchronize)
