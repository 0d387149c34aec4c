"""A plain model and its converted twin, which must do the same whatever is done to both."""

from __future__ import annotations

import copy

import torch
from cuport.torch import convert
from layers import operators_in, randomize
from torch import nn
from torch.utils._pytree import tree_map_only

# A layer's first result is computed at once. Its later ones wait, if the first was fused.
CALLS = 3
UNFUSED = {"add", "relu", "leaky_relu", "hardtanh", "relu6", "silu", "gelu", "hardswish"}


def twins(plain, device="cpu"):
    """In float64, so that no value lies on different sides of a kink."""
    for layer in plain.modules():
        if hasattr(layer, "running_var"):
            randomize(layer)
    plain.to(device, torch.float64)
    return convert(copy.deepcopy(plain)), plain


def same(found, expected):
    # On a GPU, PyTorch's hardswish has a float32 constant even for float64.
    torch.testing.assert_close(found, expected, rtol=1e-5, atol=1e-5)


def outcome_of(model, x, call=None):
    """The output, every gradient and the state after a step."""
    torch.manual_seed(1)
    x = x.clone().requires_grad_(torch.is_grad_enabled())
    model.zero_grad()
    output = model(x * 1) if call is None else call(model, x * 1)
    sums = []
    tree_map_only(torch.Tensor, lambda y: sums.append(y.sin().sum()), output)
    if sum(sums).requires_grad:
        sum(sums).backward()
    gradients = {name: each.grad for name, each in model.named_parameters()}
    return output, x.grad, gradients, model.state_dict()


def assert_alike(model, plain, x, call=None, calls=CALLS):
    for _ in range(calls):
        same(*(outcome_of(each, x, call) for each in (model, plain)))
        assert torch._C._len_torch_function_stack() == 0


def left_to_pytorch(call):
    """The batch norms, adds and activations among the operators that `call` runs."""
    names = [name.removeprefix("aten::").rstrip("_") for name in operators_in(call)]
    return [name for name in names if name in UNFUSED or "batch_norm" in name]


class Parts(nn.Module):
    """Its forward method is an attribute, so that a test can give or change it."""

    def __init__(self, body):
        super().__init__()
        self.linear, self.norm, self.act = nn.Linear(4, 4), nn.BatchNorm1d(4), nn.LeakyReLU(0.2)
        self.norms = nn.ModuleList([nn.BatchNorm1d(4), nn.BatchNorm1d(4)])
        self.relu, self.nothing, self.drop = nn.ReLU(True), nn.Identity(), nn.Dropout(0)
        self.body = body

    def forward(self, x):
        return self.body(self, x)
