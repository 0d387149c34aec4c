"""Leaves a model as it was when a change to it fails."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from torch import nn

set_class = vars(object)["__class__"].__set__
"""Goes past __setattr__, which wrappers such as torch.compile's forward to the module inside."""


@contextlib.contextmanager
def all_or_nothing(model: nn.Module) -> Iterator[None]:
    """Covers each module's class and attributes. A change must replace `_modules`, not edit it."""
    before = [
        (each, type(each), vars(each), list(dict.items(vars(each)))) for each in model.modules()
    ]
    try:
        yield
    except BaseException:
        for module, kind, attributes, items in before:
            set_class(module, kind)
            attributes.clear()
            attributes.update(items)
            object.__setattr__(module, "__dict__", attributes)
        raise
