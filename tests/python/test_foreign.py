"""Other libraries' batch norms. timm's and SparseConvNet's are modelled here."""

import copy
import pickle

import pytest
import torch
from cuport.torch import ConversionWarning, convert, report, revert
from layers import assert_near, operators_in, randomize
from models import SUBCLASSES, Cloud, Sparse
from torch import nn
from torch.nn import functional
from twins import assert_alike, left_to_pytorch, twins

pytestmark = pytest.mark.filterwarnings("error::cuport.torch.ConversionWarning")


def assert_on_the_kernels(call):
    names = operators_in(call)
    assert "_Normalize" in names
    assert not [name for name in names if "batch_norm" in name or "relu" in name]


@pytest.mark.parametrize("kind", SUBCLASSES)
def test_a_subclass_keeps_its_forward_and_runs_on_the_kernels(device, kind):
    plain = kind(4, device=device)
    randomize(plain)
    layer = pickle.loads(pickle.dumps(convert(convert(copy.deepcopy(plain)))))
    assert type(layer) is kind
    x = torch.randn(9, 4, device=device)

    def call(each):
        return each(Cloud(x)).features if kind is Sparse else each(x)

    for training in (True, False):
        assert_near(call(layer.train(training)), call(plain.train(training)), x.dtype)
    assert_on_the_kernels(lambda: call(layer))
    assert type(revert(layer)) is kind
    assert vars(layer).keys() == vars(plain).keys()


def test_a_lazy_layer_becomes_pytorchs_and_runs_on_the_kernels():
    layer = convert(nn.LazyBatchNorm1d())
    x = torch.randn(9, 4)
    assert_near(layer(x), nn.BatchNorm1d(4)(x), x.dtype)
    assert type(layer) is nn.BatchNorm1d
    assert_on_the_kernels(lambda: layer(x))


class BatchNormAct2d(nn.BatchNorm2d):
    def __init__(self, act):
        super().__init__(4)
        self.drop, self.act = nn.Identity(), act

    def forward(self, x):
        return self.act(self.drop(super().forward(x)))

    forward.__module__ = "timm.layers.norm_act"


@pytest.mark.parametrize("act", [nn.ReLU, nn.Mish])
def test_fuses_the_activation_inside_timms_layer(device, act):
    plain = BatchNormAct2d(act()).to(device)
    layer = convert(copy.deepcopy(plain))
    x = torch.randn(2, 4, 3, 3, device=device)
    assert_near(layer(x), plain(x), x.dtype)
    assert_on_the_kernels(lambda: layer(x))


class FrozenBatchNorm2d(nn.Module):
    def __init__(self):
        super().__init__()
        self.eps = 0.125
        for name in ("weight", "bias", "running_mean", "running_var"):
            self.register_buffer(name, torch.ones(4))

    def forward(self, x):
        scale = self.weight * (self.running_var + self.eps).rsqrt()
        shift = self.bias - self.running_mean * scale
        return x * scale.reshape(1, -1, 1, 1) + shift.reshape(1, -1, 1, 1)


class WithItsOwnEpsilon(FrozenBatchNorm2d):
    def forward(self, x):
        scale = (self.weight / torch.sqrt(self.running_var + 0.375)).view(-1, 1, 1)
        shift = self.bias.view(-1, 1, 1) - self.running_mean.view(-1, 1, 1) * scale
        return x * scale.to(x.dtype) + shift.to(x.dtype)


class FrozenBatchNormInNameOnly(FrozenBatchNorm2d):
    def forward(self, x):
        scale = (self.weight * self.running_var.rsqrt()).view(-1, 1, 1)
        return (x + self.bias.view(-1, 1, 1) - self.running_mean.view(-1, 1, 1)) * scale


class Detector(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.first, self.second = kind(), kind()

    def forward(self, x):
        source = x * 1
        y = self.first(source).relu_()
        source.zero_()  # A frozen layer does not keep its input.
        return (self.second(y) + x).relu_()


@pytest.mark.parametrize("kind", [FrozenBatchNorm2d, WithItsOwnEpsilon])
def test_fuses_a_frozen_layer_whoever_wrote_it(device, kind):
    model, plain = twins(Detector(kind), device)
    x = torch.randn(2, 4, 3, 3).double().to(device)
    assert_alike(model, plain, x)
    assert not left_to_pytorch(lambda: model(x))
    assert torch.autograd.gradgradcheck(model, x.clone().requires_grad_())
    found, expected = (each.float()(x.bfloat16()) for each in (model, plain))
    assert found.dtype == expected.dtype
    assert_near(found, expected, torch.bfloat16)
    assert report(model)["first"].activation == "relu"


def test_leaves_other_arithmetic_on_the_same_buffers_alone():
    with pytest.warns(ConversionWarning, match="first, second: not converted"):
        model, plain = twins(Detector(FrozenBatchNormInNameOnly))
    assert_alike(model, plain, torch.randn(2, 4, 3, 3).double())


class BatchNormalization(nn.Module):
    """Its momentum weighs the old value, and it has no count of batches."""

    def __init__(self, names):
        super().__init__()
        self.eps, self.momentum, self.leakiness, self.names = 1e-4, 0.75, 0.333, names
        self.weight, self.bias = (nn.Parameter(torch.ones(4)) for _ in range(2))
        for name in names:
            self.register_buffer(name, torch.ones(4))

    def forward(self, cloud):
        running = (getattr(self, name) for name in self.names)
        rest = (self.weight, self.bias, self.training, 1 - self.momentum, self.eps)
        return Cloud(
            functional.leaky_relu(functional.batch_norm(cloud.features, *running, *rest), 0.333)
        )

    forward.__module__ = "sparseconvnet.batchNormalization"


@pytest.mark.parametrize("names", [("running_mean", "running_var"), ("runningMean", "runningVar")])
def test_takes_sparseconvnets_layer_its_checkpoint_and_one_site(device, names):
    plain = BatchNormalization(names).to(device)
    randomize(plain)
    layer = convert(BatchNormalization(names)).to(device)
    layer.load_state_dict(plain.state_dict())
    cloud = Cloud(torch.randn(9, 4, device=device), "rules", "size")
    for training in (False, True):
        output = layer.train(training)(cloud)
        assert (output.metadata, output.spatial_size) == ("rules", "size")
        assert_near(output.features, plain.train(training)(cloud).features, torch.float32)
    torch.testing.assert_close(layer.state_dict(), plain.state_dict())
    assert_on_the_kernels(lambda: layer(cloud))

    assert_near(layer(Cloud(cloud.features[:1])).features[0], plain.bias, torch.float32)
    assert all(each.isfinite().all() for each in layer.buffers())
    assert type(revert(layer)) is BatchNormalization
