"""Tells what was fused in a converted model's latest forward pass."""

from __future__ import annotations

from typing import Any, NamedTuple

from torch import nn

from . import _attach
from ._activations import CURVES, NONE, coded
from ._convert import batch_norms_of
from ._site import Site
from ._warning import by_reason


class Fusion(NamedTuple):
    """What one batch norm did in its latest call."""

    on_kernels: bool
    residual: bool
    """Whether an add was fused."""
    activation: str | None
    """The name of the activation that was fused."""
    reason: str | None
    """Why no more was. None if an activation was."""


class Report(dict[str, Fusion]):
    """Maps the path of each batch norm to its Fusion. Print it for a summary."""

    def __str__(self) -> str:
        all_of = self.values()
        lines = [
            f"{sum(each.on_kernels for each in all_of)} of {len(self)} batch norms ran on cuport's "
            f"kernels. Fused into them: {sum(each.activation is not None for each in all_of)} "
            f"activations and {sum(each.residual for each in all_of)} residual adds."
        ]
        reasons = {path: _sentence(each) for path, each in self.items() if each.reason is not None}
        return "\n".join([*lines, *by_reason(reasons)])


def report(model: nn.Module) -> Report:
    """What each batch norm of `model` did in its latest call, and why no more was fused.

    Fusion follows the data, so run the model first, in the mode that you want to know about.
    """
    layers, skipped = batch_norms_of(model)
    found = Report()
    for path, _ in model.named_modules():
        if path in skipped:
            found[path] = _fusion(False, skipped[path])
        elif path in layers:
            site = _attach.keeper_of(layers[path])
            if not isinstance(site, Site) or _attach.CALL not in vars(layers[path]):
                found[path] = _fusion(False, "it has not been converted")
            else:
                found[path] = _fusion(*site.record.outcome)
    return found


def _fusion(
    on_kernels: bool,
    reason: Any,
    residual: bool = False,
    activation: tuple[float, int] | None = None,
) -> Fusion:
    if activation is not None and activation != coded(NONE):
        name = CURVES[activation[1]] or ("relu" if activation[0] == 0 else "leaky_relu")
        return Fusion(on_kernels, residual, name, None)
    if not isinstance(reason, str):
        name = getattr(reason, "__name__", "no activation")
        name = getattr(reason.__self__, "__name__", name) if name == "__get__" else name
        reason = "it has no activation" if reason is None else f"`{name}` comes next"
    return Fusion(on_kernels, residual, None, reason)


def _sentence(fusion: Fusion) -> str:
    if not fusion.on_kernels:
        return f"ran in PyTorch, since {fusion.reason}"
    return f"{'only an add' if fusion.residual else 'nothing'} was fused, since {fusion.reason}"
