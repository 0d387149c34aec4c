"""The forward pass of many dense networks of one shape, on the CPU or a GPU."""

from __future__ import annotations

import functools
import itertools
import operator
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from . import _eager, _native

if TYPE_CHECKING:
    import torch

__all__ = ["ACTIVATIONS", "Network", "forward", "from_sequential"]

# In the order of cuport::dense::activation, and of cuport::arithmetic.
ACTIVATIONS = ("identity", "sigmoid", "tanh", "relu", "leaky_relu", "silu", "gelu", "sine")
_ARITHMETICS = ("fast", "reproducible", "tf32")
_TYPES = ("float16", "bfloat16", "float32", "float64")

_Array = TypeVar("_Array", "np.ndarray[Any, Any]", "torch.Tensor")


class Network(NamedTuple):
    """What `forward` needs to compute as an `nn.Sequential` does."""

    parameters: torch.Tensor
    """A copy, of shape [1, count]."""
    widths: tuple[int, ...]
    """Pass it on unchanged: it may also record which weights and biases a row has, and where."""
    activation: tuple[str, ...]


class _Widths(tuple[int, ...]):
    """The widths of a model whose row is not each layer's weight and then its bias."""

    row_length: int
    spans: tuple[tuple[int | None, int], ...]
    """The start in the row and the length of each weight and bias. Zeros have the start None."""


@_eager.never_compiled
def forward(
    parameters: _Array,
    x: _Array,
    widths: Sequence[int],
    activation: str | Sequence[str] = "sigmoid",
    *,
    arithmetic: str = "fast",
    threads: int | None = None,
) -> _Array:
    """Maps [networks or 1, rows, inputs] to [networks, rows, outputs].

    `parameters` is [networks, count], each row in the order of PyTorch's `parameters_to_vector`.
    `widths` is the number of inputs, and then each layer's outputs. `activation` is one of
    ACTIVATIONS for every layer, or one for each. `arithmetic` is "fast", "reproducible" or "tf32".

    Both arrays are NumPy's or both are PyTorch's, of one type and on one device. So is the result,
    which has no gradient. A GPU works on the current stream, and the CPU on `threads` threads.

    A tensor that needs a gradient raises a RuntimeError, and so does tracing. torch.compile breaks
    its graph around the call.
    """
    sizes = tuple(map(operator.index, widths))
    names = (activation,) * (len(sizes) - 1) if isinstance(activation, str) else tuple(activation)
    form = _shape_of(sizes, names)
    mode = _index_of("arithmetic", arithmetic, _ARITHMETICS)
    if threads is not None and operator.index(threads) < 1:
        raise ValueError(f"`threads` is {threads}, but must be 1 or more.")
    pytorch = sys.modules.get("torch")
    kind = pytorch.Tensor if pytorch is not None and isinstance(x, pytorch.Tensor) else np.ndarray
    if kind is not np.ndarray and isinstance(parameters, kind):
        _eager.require_values_only(pytorch, "dense.forward", {"x": x, "parameters": parameters})
    if isinstance(widths, _Widths):
        _check_arrays(kind, parameters, x, widths.row_length, sizes[0])
        parameters = _in_kernel_order(parameters, widths)
    else:
        _check_arrays(kind, parameters, x, form.parameter_count(), sizes[0])

    shape = (len(parameters), x.shape[1], sizes[-1])
    run: Any = _run_on_arrays if kind is np.ndarray else _run_on_tensors
    result: _Array = run(form, parameters, x[0] if len(x) == 1 else x, shape, mode, threads)
    return result


def from_sequential(model: torch.nn.Sequential) -> Network:
    """Reads Linear layers, each with at most one activation, as the model's next call would.

    The row is in the order of `parameters_to_vector`, so it has no missing bias, and a tied weight
    once. A weight that pruning, `weight_norm` or `spectral_norm` computes takes the place of the
    parameter that it is computed from. Any other forward hook, a parametrization or a replaced
    `forward` raises a ValueError. The model does not change.
    """
    import torch
    from torch import nn

    names: dict[type, str] = {
        nn.Sigmoid: "sigmoid", nn.Tanh: "tanh", nn.ReLU: "relu", nn.LeakyReLU: "leaky_relu",
        nn.SiLU: "silu", nn.GELU: "gelu",
    }  # fmt: skip
    if not isinstance(model, nn.Sequential):
        raise TypeError(f"`model` is a {type(model).__name__}, but must be an nn.Sequential.")
    _require_usual_call(model, nn.Sequential, "`model`")
    reader = _Reader()
    widths: list[int] = []
    activations: list[str] = []
    for index, layer in enumerate(model):
        label = f"Layer {index}"
        is_default = getattr(layer, "negative_slope", 0.01) == 0.01 and (
            getattr(layer, "approximate", "none") == "none"
        )
        if type(layer) in (nn.Linear, nn.Identity, *names):
            _require_usual_call(layer, type(layer), label)
        shape = reader.read(layer, label) if type(layer) is nn.Linear else None
        if shape is not None and widths[-1:] in ([], [shape[1]]):
            widths = [*(widths or [shape[1]]), shape[0]]
            activations.append("identity")
        elif type(layer) in names and is_default and activations[-1:] == ["identity"]:
            activations[-1] = names[type(layer)]
        elif isinstance(layer, nn.LazyLinear):
            raise ValueError(f"{label} is {layer}, which is still lazy. Call the model once first.")
        elif isinstance(layer, nn.Linear) and nn.utils.parametrize.is_parametrized(layer):
            raise ValueError(
                f"{label} is a {type(layer).__name__}, but cuport does not run parametrizations. "
                "Call torch.nn.utils.parametrize.remove_parametrizations on it first."
            )
        elif type(layer) is not nn.Identity:
            raise ValueError(
                f"{label} is {layer}, but cuport takes only Linear layers that fit together, "
                f"each followed by at most one of {', '.join(each.__name__ for each in names)}, "
                "with its default settings."
            )
    if not widths:
        raise ValueError("`model` has no Linear layer.")
    parts = reader.in_order_of(model)
    kinds = sorted({f"{each.dtype} on {each.device}" for each in parts})
    if len(kinds) > 1:
        raise ValueError(
            f"`model` has parameters of {' and '.join(kinds)}, but all must have one type and "
            "device. Convert it with model.to()."
        )
    row = torch.cat([each.detach().flatten() for each in parts])
    return Network(row[None], _widths_for(widths, reader.used, parts), tuple(activations))


def _require_usual_call(module: Any, base: Any, label: str) -> None:
    """Refuses a module whose call may do more than `base.forward` and computing its weights."""
    from torch import nn

    method = module.forward
    if getattr(method, "_cuport", None) == id(method):  # convert's forward only speeds up.
        method = type(module).forward.__get__(module)
    if (
        getattr(method, "__func__", None) is not base.forward
        or method.__self__ is not module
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


class _Reader:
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


def _widths_for(widths: list[int], used: list[Any], parts: list[Any]) -> tuple[int, ...]:
    """`used` is what the kernels read, in their order, and `parts` is what the row holds."""
    if list(map(id, used)) == list(map(id, parts)):
        return tuple(widths)
    offsets = [0, *itertools.accumulate(each.numel() for each in parts)]
    starts = dict(zip(map(id, parts), offsets))
    lengths = (each for m, n in zip(widths, widths[1:]) for each in (m * n, n))
    result = _Widths(widths)
    result.row_length = offsets[-1]
    result.spans = tuple((starts.get(id(each)), length) for each, length in zip(used, lengths))
    return result


def _in_kernel_order(parameters: Any, widths: _Widths) -> Any:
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


def _index_of(argument: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise ValueError(f"`{argument}` is {name!r}, but must be one of {', '.join(names)}.")
    return names.index(name)


@functools.lru_cache(maxsize=64)
def _shape_of(widths: tuple[int, ...], names: tuple[str, ...]) -> _native.DenseShape:
    if not all(0 < width <= 2**24 for width in widths):
        raise ValueError(f"`widths` is {list(widths)}, but each must be 1 to {2**24}.")
    functions = [_index_of("activation", name, ACTIVATIONS) for name in names]
    return _native.DenseShape(list(widths), functions)


def _check_arrays(kind: Any, parameters: Any, x: Any, count: int, inputs: int) -> None:
    if not all(isinstance(each, kind) for each in (parameters, x)):
        raise TypeError(
            f"`parameters` is a {type(parameters).__name__} and `x` a {type(x).__name__}, but both "
            "must be NumPy arrays, or both tensors."
        )
    if parameters.dtype != x.dtype or str(x.dtype).removeprefix("torch.") not in _TYPES:
        raise TypeError(
            f"`parameters` is {parameters.dtype} and `x` is {x.dtype}, but both must be the same "
            f"one of {', '.join(_TYPES)}."
        )
    if parameters.ndim != 2 or parameters.shape[1] != count:
        raise ValueError(
            f"`parameters` has shape {list(parameters.shape)}, but these widths need "
            f"[networks, {count}]. If it comes from from_sequential, pass that `widths` unchanged."
        )
    if x.ndim != 3 or len(x) not in (1, len(parameters)) or x.shape[2] != inputs:
        raise ValueError(
            f"`x` has shape {list(x.shape)}, but must have shape "
            f"[{len(parameters)} or 1, rows, {inputs}]."
        )


def _run_on_arrays(
    form: _native.DenseShape, parameters: Any, x: Any, shape: Any, mode: int, threads: int | None
) -> Any:
    y = np.empty(shape, x.dtype)
    if y.size > 0:
        lane = threads or 0
        workspace = np.empty(max(form.workspace_size(y, lane), 1), np.uint8)
        sources = (np.require(each, requirements=["C", "A"]) for each in (parameters, x))
        form.run(next(sources), next(sources), y, workspace, mode, lane)
    return y


def _run_on_tensors(
    form: _native.DenseShape, parameters: Any, x: Any, shape: Any, mode: int, threads: int | None
) -> Any:
    import torch
    from torch.utils.dlpack import to_dlpack  # type: ignore[attr-defined]

    def readable(tensor: Any) -> Any:
        plain = tensor.detach().resolve_neg()
        return to_dlpack(plain if all(plain.stride()) else plain.contiguous())

    if parameters.device != x.device or x.device.type not in ("cpu", "cuda"):
        raise ValueError(
            f"`parameters` is on {parameters.device} and `x` on {x.device}, but both must be on "
            "the CPU, or on one CUDA GPU."
        )
    y = x.new_empty(shape)
    if y.numel() > 0:
        on_cpu = threads or torch.get_num_threads()
        lane = torch.cuda.current_stream(x.device).cuda_stream if x.is_cuda else on_cpu
        size = max(form.workspace_size(to_dlpack(y), lane), 1)
        workspace = to_dlpack(x.new_empty(size, dtype=torch.uint8))
        form.run(readable(parameters), readable(x), to_dlpack(y), workspace, mode, lane)
    return y
