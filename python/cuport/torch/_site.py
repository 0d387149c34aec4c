"""What a converted module has that a plain one lacks."""

from __future__ import annotations

from types import CodeType
from typing import Any

import torch
from torch import nn

from .. import _native
from . import _attach, _flow, _kinds
from ._context import is_dynamo_compiling

_enter = _native.enter


class Site(_attach.Keeper):
    __slots__ = ("is_stored", "record")

    def __init__(self, module: nn.Module, fuses: bool, is_stored: bool) -> None:
        super().__init__(module)
        self.record = _native.Record(fuses)
        self.is_stored = is_stored
        """If not, only the pickle of a module above brings it back. A torch.fx graph has just the
        leaves of a model, and so loads without cuport."""

    def runner(self) -> _kinds.Runner:
        """Asked for again when the module's class changes, as a lazy layer's does."""
        with _flow.unseen():
            return _kinds.runner(self.module)

    def call_with_hooks(self, *args: Any, **kwargs: Any) -> Any:
        """Has PyTorch run the hooks around a forward method that is on the kernels."""
        module, record = self.module, self.record

        def forward(*args: Any, **kwargs: Any) -> Any:
            return _native.forward_of(record, module, args, kwargs)

        vars(module)["forward"] = _attach.marked(forward)
        try:
            return module._call_impl(*args, **kwargs)
        finally:
            if vars(module).get("forward") is forward:
                del vars(module)["forward"]

    def _attach_to(self, twin: nn.Module) -> Site:
        return install(twin, self.record.fuses, self.is_stored)

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.is_stored or self.module is None or not can_store_a_site(self.module):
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


def _call_of(reference: Any) -> _attach.Forward:
    def call(*args: Any, **kwargs: Any) -> Any:
        module = reference()
        if not is_dynamo_compiling():
            output = _enter(module, args, kwargs, Site)
            if output is not Site:
                return output
        return module._call_impl(*args, **kwargs)

    return _attach.marked(call)


def _skip_frames_of(code: CodeType) -> None:
    """Dynamo may inline it, but never compiles it alone, where all modules would share a limit."""
    frames: Any = torch._C._dynamo.eval_frame
    if hasattr(frames, "skip_code"):
        frames.skip_code(code)
    else:
        action = frames._FrameAction
        frames.set_code_exec_strategy(code, frames._FrameExecStrategy(action.SKIP, action.DEFAULT))


_skip_frames_of(_call_of(None).__code__)


def install(module: nn.Module, fuses: bool, is_stored: bool = True) -> Site:
    site = Site(module, fuses, is_stored)
    _attach.attach(module, _attach.CALL, _call_of(site.reference), site)
    return site


def _converted(module: nn.Module, fuses: bool, below: list[tuple[nn.Module, bool]]) -> Site:
    """Pickles call this, before `module` has its attributes."""
    for each in below:
        install(*each, is_stored=False)
    return install(module, fuses)
