"""Reads an nn.Sequential's weights as its next call would, in the order of its parameters."""

from __future__ import annotations

import itertools
import re
import sys
from typing import Any

import numpy as np


class Widths(tuple[int, ...]):
    """The widths of a model whose row is not each layer's weight and then its bias."""

    row_length: int
    spans: tuple[tuple[int | None, int], ...]
    """The start in the row and the length of each weight and bias. Zeros have the start None."""


def require_usual_call(module: Any, base: Any, label: str) -> None:
    """Refuses a module whose call may do more than `base.forward` and computing its weights."""
    from torch import nn

    if (
        getattr(module.forward, "__func__", None) is not base.forward
        or module.forward.__self__ is not module
        or type(module).__call__ is not base.__call__
        or type(module)._call_impl is not base._call_impl
    ):
        raise ValueError(
            f"{label} has its own `forward` or `__call__`, but cuport computes only what "
            f"nn.{base.__name__} does. Pass a model of unchanged PyTorch modules."
        )
    hooks = [
        *nn.modules.module._global_forward_pre_hooks.values(),
        *nn.modules.module._global_forward_hooks.values(),
        *(each for each in module._forward_pre_hooks.values() if not _computes_a_weight(each)),
        *module._forward_hooks.values(),
    ]
    if hooks:
        raise ValueError(
            f"{label} has the forward hook {hooks[0]!r}, its own or a global one, but cuport does "
            "not run hooks. Remove the hook first."
        )


def _computes_a_weight(hook: object) -> bool:
    from torch.nn.utils.prune import BasePruningMethod
    from torch.nn.utils.spectral_norm import SpectralNorm
    from torch.nn.utils.weight_norm import WeightNorm

    known = (BasePruningMethod, SpectralNorm, WeightNorm)
    return any(type(hook).__call__ is kind.__call__ for kind in known)


class Reader:
    """Collects the weights and biases that a call of the model would use."""

    def __init__(self) -> None:
        self.used: list[Any] = []
        """Each layer's weight, and then its bias or None."""
        self._copies: dict[int, Any] = {}
        self._computed_from: dict[int, Any] = {}

    def read(self, layer: Any, label: str) -> tuple[int, int]:
        """Adds a Linear layer, and returns its outputs and inputs."""
        import torch

        ready = self._after_hooks(layer)
        weight, bias = ready.weight, ready.bias
        for name, tensor in (("weight", weight), ("bias", bias)):
            if tensor is None:
                continue
            is_plain = type(tensor) in (torch.Tensor, torch.nn.Parameter)
            rows = weight.shape[:1]
            fits = tensor.ndim == 2 if name == "weight" else tensor.shape in (rows, (1, *rows))
            if not (is_plain and tensor.layout is torch.strided and fits):
                raise ValueError(
                    f"{label}'s {name} is a {type(tensor).__name__} of shape {list(tensor.shape)} "
                    f"and layout {tensor.layout}, but cuport takes only ordinary dense tensors: "
                    "a weight of [outputs, inputs] and a bias of [outputs]."
                )
            # PyTorch's hooks compute `weight` from a parameter such as weight_orig or weight_v.
            for key, source in layer.named_parameters():
                if re.fullmatch(f"{name}(_orig|_v)+", key) and source.shape == tensor.shape:
                    self._computed_from.setdefault(id(source), tensor)
        self.used += [weight, bias]
        return weight.shape[0], weight.shape[1]

    def in_order_of(self, model: Any) -> list[Any]:
        """The row's tensors: one for each parameter, and then any other that a layer uses."""
        used = {id(each): each for each in self.used if each is not None}
        listed = (
            each if id(each) in used else self._computed_from.get(id(each), each)
            for each in model.parameters()
        )
        return list({**{id(each): each for each in listed}, **used}.values())

    def _after_hooks(self, layer: Any) -> Any:
        """Runs the hooks on a copy, since they set attributes and change buffers in place."""
        import torch

        if id(layer) not in self._copies:
            made = self._copies[id(layer)] = object.__new__(type(layer))
            vars(made).update(vars(layer))
            if layer._forward_pre_hooks:
                made._buffers = {name: each.clone() for name, each in layer.named_buffers()}
        with torch.no_grad():
            for hook in layer._forward_pre_hooks.values():
                hook(self._copies[id(layer)], ())
        return self._copies[id(layer)]


def widths_for(widths: list[int], used: list[Any], parts: list[Any]) -> tuple[int, ...]:
    """`used` is what the kernels read, in their order, and `parts` is what the row holds."""
    if list(map(id, used)) == list(map(id, parts)):
        return tuple(widths)
    offsets = [0, *itertools.accumulate(each.numel() for each in parts)]
    starts = dict(zip(map(id, parts), offsets))
    lengths = (each for m, n in zip(widths, widths[1:]) for each in (m * n, n))
    result = Widths(widths)
    result.row_length = offsets[-1]
    result.spans = tuple((starts.get(id(each)), length) for each, length in zip(used, lengths))
    return result


def in_kernel_order(parameters: Any, widths: Widths) -> Any:
    """A copy whose rows have each layer's weight and then its bias."""
    is_array = isinstance(parameters, np.ndarray)
    shape = (len(parameters), max(widths[1:]))
    zeros = np.zeros(shape, parameters.dtype) if is_array else parameters.new_zeros(shape)
    parts = [
        zeros[:, :length] if start is None else parameters[:, start : start + length]
        for start, length in widths.spans
    ]
    if is_array:
        return np.concatenate(parts, 1)
    # Autocast leaves a call with `out` alone; without it, bfloat16 autocast refuses float16.
    return sys.modules["torch"].cat(parts, 1, out=parameters.new_empty(0))
