"""Gives a user's torch.fx trace PyTorch's modules in place of cuport's.

The graph calls each module by its path, as it would have before conversion. When the trace ends,
the tracer's root becomes a copy with the plain modules at those paths, so the GraphModule needs no
cuport, and passes that match PyTorch's classes apply. The traced model itself is not changed.
"""

from __future__ import annotations

from typing import Any

from torch import Tensor, nn

from ._attach import KEY

_SUBSTITUTES = "_cuport_substitutes"
_UNFUSED = "._unfused"


def shallow_copy(module: nn.Module, kind: type[nn.Module]) -> nn.Module:
    """A module of class `kind` with the very same parameters, buffers, children and hooks."""
    made = object.__new__(kind)
    vars(made).update(vars(module))
    vars(made).pop(KEY, None)
    return made


def call_in_place_of(
    module: nn.Module, plain: nn.Module, x: Any, by_own_path: bool = True
) -> Tensor:
    """Records a call of `module`, which `plain` will replace, or else of `module._unfused`."""
    tracer = x.tracer
    path = tracer.path_of_module(module)
    _substitutes_of(tracer)[id(module)] = plain
    if not (by_own_path and path):
        path = f"{path}{_UNFUSED}".lstrip(".")
    y: Tensor = tracer.create_proxy("call_module", path, (x,), {})
    return y


def _substitutes_of(tracer: Any) -> dict[int, nn.Module]:
    if "create_node" not in vars(tracer.graph):
        graph = tracer.graph
        create_node = graph.create_node

        def create_node_and_finish(op: str, *args: Any, **kwargs: Any) -> Any:
            if op == "output":
                del graph.create_node
                _finish(tracer)
            return create_node(op, *args, **kwargs)

        graph.create_node = create_node_and_finish
        vars(tracer)[_SUBSTITUTES] = {}
    substitutes: dict[int, nn.Module] = vars(tracer)[_SUBSTITUTES]
    return substitutes


def _finish(tracer: Any) -> None:
    substitutes = vars(tracer).pop(_SUBSTITUTES)
    calls = [node for node in tracer.graph.nodes if node.op == "call_module"]
    # A layer whose `_unfused` is called must stay, and so all its calls go that way.
    staying = {
        node.target.removesuffix(_UNFUSED) for node in calls if node.target.endswith(_UNFUSED)
    }
    for node in calls:
        if node.target in staying:
            node.target += _UNFUSED
    for path in ("", *staying):
        substitutes.pop(id(tracer.root.get_submodule(path)), None)
    tracer.root = _with_substitutes(tracer.root, substitutes)


def _with_substitutes(module: nn.Module, substitutes: dict[int, nn.Module]) -> nn.Module:
    if id(module) in substitutes:
        return substitutes[id(module)]
    children = {
        name: None if child is None else _with_substitutes(child, substitutes)
        for name, child in module._modules.items()
    }
    if all(children[name] is child for name, child in module._modules.items()):
        return module
    made = shallow_copy(module, type(module))
    made._modules = children
    return made
