"""How each kind of converted module runs."""

from __future__ import annotations

import functools
from typing import Any, Callable, Union

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional
from torch.nn.modules.batchnorm import _BatchNorm

from .. import _native
from .._native import Record, normalize_as
from . import _activations, _dispatch, _entry, _frozen
from ._flow import Pending, unseen
from ._layers import Layer
from ._synchronized import is_extended

Runner = Union[None, bool, tuple[Any, ...], Callable[..., Any]]
"""None runs the class's forward method, and True PyTorch's batch norm. A tuple is an activation's
spelling. A function takes the module's record, the module and the arguments of its call."""

_ONE_PROCESS, _ALL_PROCESSES = _BatchNorm.forward, nn.SyncBatchNorm.forward
_ACTIVATIONS = {
    nn.ReLU.forward: functional.relu,
    nn.LeakyReLU.forward: functional.leaky_relu,
    nn.Hardtanh.forward: functional.hardtanh,
    nn.SiLU.forward: functional.silu,
    nn.GELU.forward: functional.gelu,
    nn.Hardswish.forward: functional.hardswish,
}


def _pytorchs(record: Record, layer: Any, input: Any) -> Any:
    y = normalize_as(record, layer, input)
    return _ONE_PROCESS(layer, input) if y is None else y


def _pytorchs_synchronized(record: Record, layer: Any, input: Any) -> Any:
    if not (layer.training and _entry.is_distributed()):
        return _pytorchs(record, layer, input)
    if type(input) in (Tensor, Pending) and input.is_cuda:
        if distributed.get_world_size(layer.process_group) == 1:
            return _pytorchs(record, layer, input)
        layer._check_input_dim(input)
        return _entry.together_as(record, layer, input)
    record.outcome = (False, "PyTorch's SyncBatchNorm needs an ordinary tensor on a GPU")
    return _ALL_PROCESSES(layer, input)


def _timms(record: Record, layer: Any, x: Any) -> Any:
    """BatchNormAct2d repeats PyTorch's forward method, and goes on with two children."""
    y = normalize_as(record, layer, x)
    if y is None:
        return type(layer).forward(layer, x)
    children = layer._modules
    if "drop" in children and "act" in children:
        return children["act"](children["drop"](y))
    return layer.act(layer.drop(y))


def _subclass(record: Record, layer: Any, /, *args: Any, **kwargs: Any) -> Any:
    record.outcome = (False, "its forward does not call torch.nn.functional.batch_norm")
    with _entry.Redirection(record, layer, synchronizes=False):
        return type(layer).forward(layer, *args, **kwargs)


def _frozen_layer(
    form: _frozen.Frozen, record: Record, layer: Any, /, *args: Any, **kwargs: Any
) -> Any:
    y, buffers = None, layer._buffers
    if len(args) == 1 and not kwargs and type(args[0]) in (Tensor, Pending):
        x = args[0]
        weight, bias, mean, variance = [
            buffers[name] if name in buffers else getattr(layer, name) for name in _frozen.ARRAYS
        ]
        with unseen():
            fits = x.dim() == 4 and not (mean.requires_grad or variance.requires_grad)
            is_promoted = fits and form.promotes and x.dtype != weight.dtype
        if is_promoted:
            x = x.to(torch.promote_types(x.dtype, weight.dtype))
        if fits:
            eps = layer.eps if form.eps is None else form.eps
            arrays = (weight, bias, mean, variance)
            y = _native.normalize_with(record, x, arrays, False, eps, 0.0, layer.training)
    if y is None:
        return type(layer).forward(layer, *args, **kwargs)
    return layer.act(layer.drop(y)) if form.has_tail else y


def _sparseconvnets(record: Record, layer: Any, input: Any) -> Any:
    # Older versions of SparseConvNet have the second pair of names.
    newer = "running_mean" in layer._buffers
    mean = layer.running_mean if newer else layer.runningMean
    variance = layer.running_var if newer else layer.runningVar
    arrays = (getattr(layer, "weight", None), getattr(layer, "bias", None), mean, variance)
    x = input.features
    if (
        x.dim() != 2
        or not x.numel()
        or _native.needs_pytorchs_operators()
        or not _dispatch.are_plain(x, *arrays)
    ):
        record.outcome = (False, "its input is empty, or is no ordinary matrix")
        return type(layer).forward(layer, input)
    prepared = _dispatch.prepare(x, arrays)
    call = _native.Call(x, prepared, None, layer.training, layer.eps, 1 - layer.momentum)
    output = type(input)()
    output.metadata, output.spatial_size = input.metadata, input.spatial_size
    activation = _activations.coded((float(layer.leakiness), None))
    output.features = call.run(None, activation)
    record.outcome = (True, None, False, activation)
    if layer.training:
        _dispatch.stored(output.features, arrays, prepared)
    return output


def _is_defined_in(method: object, package: str, class_name: str) -> bool:
    module, name = getattr(method, "__module__", None), getattr(method, "__qualname__", None)
    return str(module).split(".")[0] == package and name == f"{class_name}.forward"


def is_sparseconvnets(layer: nn.Module) -> bool:
    return _is_defined_in(type(layer).forward, "sparseconvnet", "BatchNormalization")


def is_activation(module: nn.Module) -> bool:
    return type(module).forward in _ACTIVATIONS


def _layer_runner(module: nn.Module) -> Runner:
    kind = type(module)
    if issubclass(kind, Layer) or is_extended(kind):
        return None
    if is_sparseconvnets(module):
        return _sparseconvnets
    if not issubclass(kind, _BatchNorm):
        form = _frozen.recognize(kind.forward)
        return None if form is None else functools.partial(_frozen_layer, form)
    if kind.__module__.startswith("torch.ao."):
        return None
    if kind.forward is _ONE_PROCESS:
        return True
    if kind.forward is _ALL_PROCESSES:
        return _pytorchs_synchronized
    return _timms if _is_defined_in(kind.forward, "timm", "BatchNormAct2d") else _subclass


def is_layer(module: nn.Module) -> bool:
    """Whether it is a batch norm that the kernels can run."""
    return isinstance(module, Layer) or is_extended(type(module)) or bool(_layer_runner(module))


def runner(module: nn.Module) -> Runner:
    if is_activation(module):
        return _activations.FUNCTIONS[_ACTIVATIONS[type(module).forward]]
    return _layer_runner(module)
