"""Opens the converted models of format 2, whose conversion swapped classes and modules.

Each becomes the model that its user wrote, converted as today. cuport.torch.SyncBatchNorm's
subclasses of other libraries' layers are still stored in the same way.
"""

from __future__ import annotations

import weakref
from typing import Any

from torch import nn

from . import _activations, _synchronized
from ._activations import Activation
from ._layers import Layer, SyncBatchNorm, drop_state
from ._site import install
from ._undo import set_class

_shown: weakref.WeakKeyDictionary[nn.Module, tuple[int, Activation]] = weakref.WeakKeyDictionary()
"""The token and the activation of a layer, which applied to the activation module behind it."""


class _Extended(nn.Module):
    """A module whose class had been extended, until its attributes arrive."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        name, base = vars(self).pop("_origin")
        set_class(self, base)
        leftover = "_eps" if name == "subclass" else "_cuport_plans"
        self.__setstate__({key: value for key, value in state.items() if key != leftover})
        install(self, True)


def _restore(name: str, base: type) -> object:
    if name == "synchronized":
        return object.__new__(_synchronized.extended(base))
    module = object.__new__(_Extended)
    vars(module)["_origin"] = name, base
    return module


def _upgrade(layer: Layer) -> None:
    """A layer with a token was PyTorch's, and only showed the next module's activation."""
    token = vars(layer).pop("_token")
    if token is not None:
        _shown[layer] = token, layer._own_activation()
        layer.negative_slope = layer.activation = None
        if not isinstance(layer, SyncBatchNorm):
            set_class(layer, layer._plain_class)
            drop_state(layer)
    install(layer, True)


class StoredActivation(nn.Module):
    """Becomes the activation module that it stood in for."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        layer, original = state["_modules_kept"]
        token, activation = _shown.get(layer, (None, None))
        if token != state["_token"] or activation is None:
            activation = state["_slope"], state["_curve"]
        wanted = _activations.as_module(activation)
        slopes = (vars(each).get("negative_slope") for each in (original, wanted))
        if type(original) is not type(wanted) or len(set(slopes)) > 1:
            original = wanted
        set_class(self, type(original))
        own = {key: value for key, value in state.items() if key in vars(nn.Module())}
        self.__setstate__({**vars(original), **own})  # Its own hooks were the ones that ran.


Layer._upgrade = staticmethod(_upgrade)
SyncBatchNorm._restore = staticmethod(_restore)
