"""The `eps` of a layer that has an activation of its own."""

from __future__ import annotations

from typing import Any, NoReturn

import torch
from torch.utils._pytree import tree_map_only


def _refuse(*_: object, **_keywords: object) -> NoReturn:
    raise RuntimeError(
        "This computes with the eps of a cuport layer that has an activation, as code does that "
        "folds a batch norm, and so would drop the activation. Call cuport.torch.revert(model) "
        "first, or use float(layer.eps) and apply the activation yourself."
    )


class GuardedEpsilon(float):
    """A number that can be printed, compared and given to batch_norm, but not added to anything."""

    __add__ = __radd__ = __array_ufunc__ = _refuse

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is not torch.batch_norm:
            _refuse()
        args, kwargs = tree_map_only(cls, float, (args, kwargs or {}))
        return func(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return float, (float(self),)
