"""Puts an existing model on the kernels. Its modules stay the same objects, of the same classes."""

from __future__ import annotations

from typing import TypeVar

import torch
from torch import nn

from . import _attach, _kinds
from ._site import can_store_a_site, install
from ._synchronized import looks_like_a_batch_norm
from ._undo import all_or_nothing
from ._warning import Skipped, warn

Model = TypeVar("Model", bound=nn.Module)


def convert(model: Model, *, fuse: bool = True, trace: bool = False) -> Model:
    """Runs every batch norm of `model` on cuport's kernels, in place, and returns it.

    With `fuse`, the residual add and the activation that follow one run in the same kernel. The
    model's modules, their classes and its code stay as they are. A ConversionWarning names the
    batch norms that were skipped, and `report` tells what was fused. `trace` has no effect.
    """
    if not isinstance(model, nn.Module):
        raise TypeError(f"`model` is a {type(model).__name__}, but must be a torch.nn.Module.")
    layers, skipped = batch_norms_of(model)
    warn(
        "cuport left these as they were:",
        {path: f"not converted, since {reason}" for path, reason in skipped.items()},
    )
    chosen = set(map(id, layers.values()))
    held: set[int] = set()
    with all_or_nothing(model):
        for module in model.modules() if chosen else ():
            is_wanted = fuse or module is model
            if id(module) in chosen or (is_wanted and _helps_to_fuse(module, chosen)):
                is_leaf = type(module).__module__.startswith("torch.nn.") and not module._modules
                install(module, fuse, is_stored=not (is_leaf and id(module) in held))
                if id(module) not in held and can_store_a_site(module):
                    held.update(map(id, module.modules()))
    return model


def batch_norms_of(model: nn.Module) -> tuple[dict[str, nn.Module], Skipped]:
    """By their paths, those that can be converted, and why each other one cannot."""
    layers, skipped = {}, {}
    for path, module in model.named_modules():
        if isinstance(module, torch.jit.ScriptModule):
            if looks_like_a_batch_norm(module):
                skipped[path] = "it is TorchScript"
        elif not _kinds.is_layer(module):
            if looks_like_a_batch_norm(module):
                skipped[path] = "it is quantized, or is not one of torch.nn's batch norms"
        elif "forward" in vars(module) or _is_compiled(module):
            skipped[path] = "its forward method has been replaced or compiled"
        else:
            layers[path] = module
    return layers, skipped


def _is_compiled(module: nn.Module) -> bool:
    call = vars(module).get(_attach.CALL)
    return call is not None and not _attach.is_ours(call)


def _helps_to_fuse(module: nn.Module, layers: set[int]) -> bool:
    """Results stay open only during a converted module's call, and any part may be called alone."""
    if (
        isinstance(module, torch.jit.ScriptModule)
        or _is_compiled(module)
        or type(module).forward is nn.Module.forward
        or _attach.is_ours(vars(module).get("forward"))  # revert's, for a residual.
    ):
        return False
    return _kinds.is_activation(module) or any(id(each) in layers for each in module.modules())
