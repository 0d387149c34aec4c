"""What a converted module has that a plain one lacks."""

from __future__ import annotations

from typing import Any

import torch
from torch import nn
from torch.nn.modules import module as _registry

from .. import _native
from . import _attach, _flow, _kinds
from ._context import is_dynamo_compiling


class Site:
    __slots__ = ("forward", "is_stored", "module", "record", "run")

    def __init__(self, module: nn.Module, fuses: bool, is_stored: bool) -> None:
        self.module, self.record = module, _native.Record(fuses)
        self.is_stored = is_stored
        """If not, only the pickle of a module above brings it back. A torch.fx graph has just the
        leaves of a model, and so loads without cuport."""
        self.forward: object = None
        """The class's method that `run` was chosen for. A lazy layer changes its class."""
        self.run: _kinds.Runner

    def choose(self) -> None:
        with _flow.unseen():
            self.run = _kinds.runner(self.module)
        self.forward = type(self.module).forward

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


def _has_old_hook(root: nn.Module) -> bool:
    """A hook from register_backward_hook gets the gradients of one autograd node's inputs."""
    if _registry._global_backward_hooks and not _registry._global_is_full_backward_hook:
        return True
    modules: list[Any] = [root]
    seen = set()
    for module in modules:  # Module.modules() takes ten times as long.
        if module is not None:
            if module._backward_hooks and not module._is_full_backward_hook:
                return True
            if module._modules and id(module) not in seen:
                seen.add(id(module))
                modules += module._modules.values()
    return False


def _outermost(site: Site, args: Any, kwargs: Any) -> Any:
    _native.begin_outermost(torch.is_grad_enabled() and _has_old_hook(site.module))
    try:
        return site.run(site.record, site.module, *args, **kwargs)
    finally:
        _native.end_outermost()


def _make_forward() -> _attach.Forward:
    compiling, outermost, key, kind_of = is_dynamo_compiling, _outermost, _attach.KEY, type
    is_running, close_everything = _native.is_running, _native.close_everything
    set_frame_hook, passes_on = torch._C._dynamo.eval_frame.set_eval_frame, _kinds.as_written

    def forward(self: nn.Module, /, *args: Any, **kwargs: Any) -> Any:
        if compiling():
            return kind_of(self).forward(self, *args, **kwargs)
        site, as_written = self.__dict__.get(key), kind_of(self).forward
        frame_hook = set_frame_hook(None)
        if frame_hook is not None or not site:  # torch.compile is about to take over.
            try:
                close_everything("its result goes to compiled code")
            finally:
                set_frame_hook(frame_hook)
            return as_written(self, *args, **kwargs)
        if site.forward is not as_written:
            site.choose()
        if not is_running():
            return outermost(site, args, kwargs)
        run = site.run
        if run is passes_on:
            return as_written(self, *args, **kwargs)
        return run(site.record, self, *args, **kwargs)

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
