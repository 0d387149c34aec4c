"""The usual call skips most of the layer's Python. Every other call must notice that it is not."""

import pytest
import torch
from cuport.torch import BatchNorm, SyncBatchNorm
from layers import assert_same_step, make_pair
from torch import nn
from torch.nn.utils import parametrize, prune


@pytest.mark.parametrize("kind", [BatchNorm, SyncBatchNorm])
@pytest.mark.parametrize("arguments", [{}, {"affine": False}, {"track_running_stats": False}])
@pytest.mark.parametrize("training", [True, False])
def test_the_usual_call_takes_it(device, monkeypatch, kind, arguments, training):
    monkeypatch.setattr(BatchNorm, "_check_sizes", lambda *_: pytest.fail("took the long way"))
    layer = kind(3, device=device, **arguments).train(training)
    for x in (torch.randn(5, 3), torch.randn(1, 3, 4).half(), torch.randn(3, 5).t()):
        assert layer(x.to(device)).shape == x.shape
    assert layer.half()(x.to(device).half()).shape == x.shape


def pruned(layer):
    prune.custom_from_mask(layer, "weight", layer.weight.new_tensor([1, 0, 1]))


def parametrized(layer):
    parametrize.register_parametrization(layer, "weight", nn.Softplus())


def no_longer_tracking(layer):
    layer.track_running_stats = False


def without_its_statistics(layer):
    layer.running_mean = layer.running_var = None


def without_its_count(layer):
    layer.num_batches_tracked = None


@pytest.mark.parametrize(
    "change", [pruned, parametrized, no_longer_tracking, without_its_statistics, without_its_count]
)
@pytest.mark.parametrize("training", [True, False])
def test_a_changed_layer_acts_as_pytorchs(device, change, training):
    ours, theirs = make_pair(3, 0.1, device, torch.float64)
    for layer in (ours, theirs[0]):
        change(layer.train(training))
    for _ in range(2):
        assert_same_step(ours, theirs, torch.randn(9, 3, dtype=torch.float64, device=device))


def test_a_tensor_subclass_sees_pytorchs_operators(device):
    seen = []

    class Watched(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            seen.append(function)
            return super().__torch_function__(function, types, args, kwargs)

    layer = BatchNorm(3, device=device)
    assert isinstance(layer(torch.randn(5, 3, device=device).as_subclass(Watched)), Watched)
    assert nn.functional.batch_norm in seen
    assert layer.num_batches_tracked == 1
