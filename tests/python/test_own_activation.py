"""A layer that was constructed with an activation keeps it, or the other code fails."""

import copy
import pickle

import numpy as np
import pytest
import torch
from cuport.torch import BatchNorm, BatchNorm2d, ConversionWarning, SyncBatchNorm, convert, revert
from layers import assert_near
from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.utils import fuse_linear_bn_eval


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(BatchNorm, nn.BatchNorm1d), (BatchNorm2d, nn.BatchNorm2d), (SyncBatchNorm, nn.SyncBatchNorm)],
)
def test_it_is_pytorchs_layer_only_while_it_has_no_activation(ours, theirs):
    layer = ours(3)
    assert isinstance(layer, theirs)
    layer.negative_slope = 0.5
    for each in (layer, ours(3, activation="gelu"), copy.deepcopy(layer)):
        assert isinstance(each, ours)
        assert not isinstance(each, (theirs, _BatchNorm))


def swap_for_group_norm(model):
    for name, child in model.named_children():
        if isinstance(child, _BatchNorm):
            model._modules[name] = nn.GroupNorm(1, child.num_features)
    return model


@pytest.mark.parametrize("change", [swap_for_group_norm, nn.SyncBatchNorm.convert_sync_batchnorm])
def test_code_that_replaces_batch_norms_passes_over_it(change):
    model = change(nn.Sequential(BatchNorm(3), BatchNorm(3, activation="relu")))
    assert type(model[0]) is not BatchNorm
    assert model(torch.randn(9, 3)).min() == 0


@pytest.mark.parametrize(
    "fold",
    [
        lambda layer: fuse_linear_bn_eval(nn.Linear(3, 3).eval(), layer),
        lambda layer: layer.weight / (layer.eps + layer.running_var).sqrt(),
        lambda layer: torch.add(layer.running_var, layer.eps),
        lambda layer: np.sqrt(layer.running_var.numpy() + layer.eps),
    ],
)
def test_code_that_folds_it_fails(fold):
    fold(BatchNorm(3).eval())
    layer = BatchNorm(3, eps=0.25, activation="silu").eval()
    assert layer.eps == 0.25
    with pytest.raises(RuntimeError, match="would drop the activation"):
        fold(layer)


def test_reverts_to_a_module_behind_the_layer():
    model, x = nn.Sequential(BatchNorm(4, activation="gelu"), nn.Linear(4, 4)), torch.randn(12, 4)
    plain = revert(copy.deepcopy(model))
    assert list(map(type, plain)) == [nn.BatchNorm1d, nn.GELU, nn.Linear]
    assert list(plain.state_dict()) == list(model.state_dict())
    assert_near(plain(x), model(x), x.dtype)


class Block(nn.Module):
    def __init__(self, activation):
        super().__init__()
        self.norm = BatchNorm(4, activation=activation)

    def forward(self, x):
        return self.norm(x, residual=x)


@pytest.mark.parametrize("activation", [None, "relu"])
@pytest.mark.parametrize("has_run", [False, True])
def test_a_reverted_layer_still_takes_a_residual(activation, has_run, recwarn):
    x = torch.randn(12, 4)
    model = Block(activation)
    if has_run:
        model(x)
    plain = revert(model)
    assert [each.category for each in recwarn] == [ConversionWarning] * (activation is not None)
    assert not [each for each in plain.modules() if isinstance(each, BatchNorm)]
    if not has_run:
        assert b"cuport" not in pickle.dumps(plain)
        plain(x)
    compiled = torch.compile(plain, backend="eager")
    for each in (compiled, pickle.loads(pickle.dumps(plain)), copy.deepcopy(plain), convert(plain)):
        assert_near(each(x), Block(activation)(x), x.dtype)
