"""The forward pass of many dense networks of one shape, on the CPU or a GPU."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from . import _eager, _native, _sequential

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
    if isinstance(widths, _sequential.Widths):
        _check_arrays(kind, parameters, x, widths.row_length, sizes[0])
        parameters = _sequential.in_kernel_order(parameters, widths)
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
    _sequential.require_usual_call(model, nn.Sequential, "`model`")
    reader = _sequential.Reader()
    widths: list[int] = []
    activations: list[str] = []
    for index, layer in enumerate(model):
        label = f"Layer {index}"
        is_default = getattr(layer, "negative_slope", 0.01) == 0.01 and (
            getattr(layer, "approximate", "none") == "none"
        )
        if type(layer) in (nn.Linear, nn.Identity, *names):
            _sequential.require_usual_call(layer, type(layer), label)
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
    return Network(
        row[None], _sequential.widths_for(widths, reader.used, parts), tuple(activations)
    )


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
