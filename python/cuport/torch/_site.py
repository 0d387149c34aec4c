"""What a converted module has that a plain one lacks."""

from __future__ import annotations

from typing import Any

from torch import nn

from .. import _native
from . import _attach, _flow, _kinds
from ._context import is_dynamo_compiling


class Site:
    __slots__ = ("is_stored", "module", "record")

    def __init__(self, module: nn.Module, fuses: bool, is_stored: bool) -> None:
        self.module, self.record = module, _native.Record(fuses)
        self.is_stored = is_stored
        """If not, only the pickle of a module above brings it back. A torch.fx graph has just the
        leaves of a model, and so loads without cuport."""

    def runner(self) -> _kinds.Runner:
        """Asked for again when the module's class changes, as a lazy layer's does."""
        with _flow.unseen():
            return _kinds.runner(self.module)

    def __deepcopy__(self, memo: dict[int, Any]) -> Site | None:
        twin = memo.get(id(self.module))
        return None if twin is None else install(twin, self.record.fuses, self.is_stored)

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.is_stored or not can_store_a_site(self.module):
            return tuple, ()
        sites = map(_attach.keeper_of, self.module.modules())
        below = [(each.module, each.record.fuses) for each in sites if _is_unstored(each)]
        return _converted, (self.module, self.record.fuses, below)


def _is_unstored(keeper: object) -> bool:
    return isinstance(keeper, Site) and not keeper.is_stored


def can_store_a_site(module: nn.Module) -> bool:
    """A class that passes its attributes to a function, as GraphModule does, allows no cycle."""
    kind = type(module)
    home = getattr(kind.__reduce_ex__, "__module__", None)
    return kind.__reduce__ is object.__reduce__ and (home is None or home.startswith("cuport."))


def _make_forward() -> _attach.Forward:
    compiling, enter, kind_of, as_written = is_dynamo_compiling, _native.enter, type, object()

    def forward(self: nn.Module, /, *args: Any, **kwargs: Any) -> Any:
        if not compiling():
            output = enter(self, args, kwargs, as_written)
            if output is not as_written:
                return output
        return kind_of(self).forward(self, *args, **kwargs)

    return forward


_forward = _make_forward()


def install(module: nn.Module, fuses: bool, is_stored: bool = True) -> Site:
    site = Site(module, fuses, is_stored)
    _attach.attach(module, _forward, site)
    return site


def _converted(module: nn.Module, fuses: bool, below: list[tuple[nn.Module, bool]]) -> Site:
    """Pickles call this, before `module` has its attributes."""
    for each in below:
        install(*each, is_stored=False)
    return install(module, fuses)
