import copy
import functools
import gc
import io
import warnings
import weakref

import pytest
import torch
from cuport.torch import (
    BatchNorm,
    ConversionWarning,
    SyncBatchNorm,
    _convert,
    convert,
    report,
    revert,
)
from layers import assert_near, randomize
from models import Network
from torch import fx, nn
from torch.nn.utils import fuse_linear_bn_eval
from torch.utils.checkpoint import checkpoint_sequential
from torch.utils.flop_counter import FlopCounterMode
from twins import assert_alike, left_to_pytorch, same, twins

ACTIVATIONS = [nn.ReLU, nn.LeakyReLU, nn.ReLU6, nn.SiLU, nn.GELU, nn.Hardswish]


def assert_same_function(model, original, shape=(12, 4)):
    assert list(model.state_dict()) == list(original.state_dict())
    x = torch.randn(shape)
    assert_near(model(x), original(x), x.dtype)


def everything_about(model):
    return [(name, each, type(each), set(vars(each))) for name, each in model.named_modules()]


@pytest.mark.parametrize("options", [{}, {"trace": True}, {"fuse": False}], ids=str)
def test_keeps_the_modules_their_classes_and_the_function(options):
    model = Network()
    original, before = copy.deepcopy(model), everything_about(model)
    assert convert(convert(model), **options) is model
    assert [each[:3] for each in everything_about(model)] == [each[:3] for each in before]
    assert repr(model) == repr(original)
    assert model.forward.__func__ is Network.forward
    assert_same_function(model, original, (2, 3, 5, 5))
    found = report(model).values()
    assert all(each.on_kernels for each in found)
    assert sum(each.activation is not None for each in found) == 6 * options.get("fuse", True)
    assert everything_about(revert(model)) == before


@pytest.mark.parametrize("change", [convert, lambda model: revert(convert(convert(model)))])
def test_a_model_is_freed_as_soon_as_it_is_dropped(change):
    gc.disable()
    try:
        model = change(Network())
        for _ in range(2):
            model(torch.randn(2, 3, 5, 5)).sum().backward()
        left = [weakref.ref(each) for each in (*model.modules(), *model.parameters())]
        del model
        assert not [each for each in left if each() is not None]
    finally:
        gc.enable()


def _wrapped(module, x):
    return module.inner_forward(x) + 1


def test_a_wrapped_forward_method_follows_a_deep_copy():
    def call(model, x):
        other = copy.deepcopy(model)
        nn.init.zeros_(other.conv.weight[0])
        return other(x)

    model, plain = twins(Network())
    for each in (model, plain):  # As accelerate does.
        each.inner_forward, each.forward = each.forward, functools.partial(_wrapped, each)
    assert_alike(model, plain, torch.randn(2, 3, 5, 5).double(), call)


def test_a_conversion_that_fails_changes_nothing(monkeypatch):
    def install(module, *args, **kwargs):
        if module is model.blocks[1].bn1:
            raise KeyboardInterrupt
        real(module, *args, **kwargs)

    model, real = Network(), _convert.install
    before = everything_about(model)
    monkeypatch.setattr(_convert, "install", install)
    with pytest.raises(KeyboardInterrupt):
        convert(model)
    assert everything_about(model) == before
    assert not [each for each in model.modules() if each._compiled_call_impl is not None]


@pytest.mark.parametrize("change", [convert, revert, SyncBatchNorm.convert_sync_batchnorm])
def test_a_warning_that_is_an_error_changes_nothing(change):
    scripted = torch.jit.trace(nn.BatchNorm1d(4).eval(), torch.ones(2, 4))
    model = nn.ModuleList([nn.BatchNorm1d(4), BatchNorm(4, activation="relu"), scripted])
    before = everything_about(model)
    with warnings.catch_warnings(), pytest.raises(ConversionWarning):
        warnings.simplefilter("error")
        change(model)
    assert everything_about(model) == before


def test_a_layer_with_a_hook_stays_on_the_kernels():
    model, plain = twins(nn.Sequential(nn.BatchNorm1d(4), nn.ReLU()))
    for each in (model, plain):
        each[0].register_forward_pre_hook(lambda _layer, inputs: inputs[0].sin())
    x = torch.randn(9, 4).double()
    assert_alike(model, plain, x)
    assert not left_to_pytorch(lambda: model(x))


def test_refuses_what_is_no_module():
    with pytest.raises(TypeError, match="`model` is a dict"):
        convert({})


def test_goes_through_wrappers_and_graphs():
    model, plain = twins(Network())
    x = torch.randn(2, 3, 5, 5).double()
    revert(torch.compile(model, backend="eager"))
    assert b"cuport" not in pickled(model)
    assert_alike(model, plain, x)
    plain = nn.Sequential(plain.conv, plain.bn, nn.ReLU())
    graph = copy.deepcopy(convert(fx.symbolic_trace(copy.deepcopy(plain))))
    same(graph.eval()(x), plain.eval()(x))
    assert not left_to_pytorch(lambda: graph(x))
    same(torch.load(io.BytesIO(pickled(graph)), weights_only=False)(x), plain(x))


def clone_as_meta_learning_does(module):
    clone = module.__new__(type(module))
    clone.__dict__ = module.__dict__.copy()
    clone._modules = {name: clone_as_meta_learning_does(m) for name, m in module._modules.items()}
    clone._parameters = {name: 2 * each for name, each in module.named_parameters(recurse=False)}
    return clone


def test_another_class_may_take_over_a_layers_attributes():
    class Doubling(nn.BatchNorm1d):
        def forward(self, input):
            return 2 * input

    model, other = convert(nn.Sequential(nn.BatchNorm1d(3))), object.__new__(Doubling)
    other.__dict__ = model[0].__dict__
    model[0] = other
    assert model(torch.ones(2, 3)).tolist() == [[2] * 3] * 2


def test_a_clone_runs_with_its_own_parameters():
    model, plain = twins(nn.Sequential(nn.BatchNorm1d(4), nn.SiLU()))
    x = torch.randn(9, 4).double()
    assert_alike(model, plain, x, lambda each, x: clone_as_meta_learning_does(each)(x))
    assert model._replicate_for_data_parallel()._compiled_call_impl is None


@pytest.mark.parametrize("change", ["statistics", "bias"])
@pytest.mark.parametrize("create_graph", [False, True])
def test_backward_uses_the_mask_of_its_own_forward_pass(device, change, create_graph):
    gradients, x = [], torch.randn(30, 4).double().to(device)
    for each in twins(nn.Sequential(nn.BatchNorm1d(4), nn.ReLU()), device):
        y = each.eval()(x)
        with torch.no_grad():
            each.train()(x + 9) if change == "statistics" else each[0].bias.sub_(1)
        gradients.append(torch.autograd.grad(y.sum(), each[0].bias, create_graph=create_graph))
    same(*gradients)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_a_sixteen_bit_model_needs_no_copies_of_its_parameters(device, dtype):
    model, plain = twins(nn.Sequential(nn.BatchNorm1d(6), nn.SiLU()))
    x = torch.randn(50, 6).to(dtype)
    model.to(device, dtype)
    for training in (False, True):
        y, wide = model.train(training)(x.to(device)), plain.train(training)(x.double())
        assert report(model)["0"].activation == "silu"
        found = [y, *torch.autograd.grad(y.sum(), model.parameters()), *model.buffers()]
        expected = [wide, *torch.autograd.grad(wide.sum(), plain.parameters()), *plain.buffers()]
        for each, wanted in zip(found, expected):
            assert_near(each, wanted, dtype)


@pytest.mark.parametrize("make", [lambda size: convert(nn.BatchNorm1d(size)), BatchNorm])
def test_takes_sliced_tensors_and_gives_a_transposed_input_a_contiguous_output(device, make):
    layer, plain = make(8).to(device), nn.BatchNorm1d(3, device=device)
    for each in (layer.weight, layer.bias, layer.running_mean, layer.running_var):
        each.data = each.data[:3].clone()
    x = torch.randn(2, 5, 3, device=device).transpose(1, 2)
    assert_near(layer(x).view(2, -1), plain(x).reshape(2, -1), x.dtype)


@pytest.mark.parametrize("x", [torch.ones(1, 3), torch.ones(2, 4), torch.ones(2, 3, 4, 5)])
def test_bad_input_gets_pytorchs_error(x):
    errors = []
    for layer in (convert(nn.BatchNorm1d(3)), nn.BatchNorm1d(3)):
        with pytest.raises((ValueError, RuntimeError)) as caught:
            layer(x)
        errors.append(repr(caught.value))
    assert errors[0] == errors[1]


def test_synchronizing_keeps_fused_activations_and_takes_images():
    model = nn.Sequential(nn.BatchNorm2d(4), nn.Flatten(2), BatchNorm(4, negative_slope=0.1))
    original = copy.deepcopy(model)
    model = SyncBatchNorm.convert_sync_batchnorm(model)
    assert type(model[0]) is type(model[2]) is SyncBatchNorm
    assert_same_function(model, original, (3, 4, 5, 6))


@pytest.mark.parametrize("kind", [nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d, nn.SyncBatchNorm])
def test_isinstance_finds_a_layer_as_it_finds_pytorchs(kind):
    assert isinstance(convert(kind(3)), kind)
    assert isinstance(SyncBatchNorm.convert_sync_batchnorm(kind(3)), nn.SyncBatchNorm)


def test_says_what_it_skipped_and_why():
    class FancyBatchNorm(nn.Module):
        pass

    model = nn.Sequential(nn.BatchNorm1d(4), FancyBatchNorm(), nn.BatchNorm1d(4))
    model[2].forward = torch.sin
    with pytest.warns(ConversionWarning, match="2: not converted, since its forward") as caught:
        convert(model)
    (warning,) = caught
    assert warning.filename == __file__
    assert list(warning.message.skipped) == ["1", "2"]


def pair(activation):
    plain = nn.Sequential(nn.Linear(4, 6), nn.BatchNorm1d(6), activation(), nn.Linear(6, 3))
    randomize(plain[1])
    return convert(copy.deepcopy(plain)), plain


def fold_in_place(model):
    model[0], model[1] = fuse_linear_bn_eval(model[0], model[1]), nn.Identity()
    return model


def fold_into_a_new_model(model):
    return nn.Sequential(fuse_linear_bn_eval(model[0], model[1]), *model[2:])


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(
    "change", [fold_in_place, fold_into_a_new_model, nn.SyncBatchNorm.convert_sync_batchnorm]
)
def test_folding_or_another_converter_keeps_the_activation(change, activation):
    model, plain = pair(activation)
    x = torch.randn(12, 4)
    model.eval()(x)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert_near(change(model)(x), plain.eval()(x), x.dtype)


@pytest.mark.parametrize("watcher", ["hook", "mode"])
def test_a_checkpoint_may_be_watched_in_its_forward_pass_alone(watcher):
    def call(model, x):
        hook = model[1].register_forward_hook
        with hook(lambda _layer, _x, y: seen.append(y.sum())) if watcher == "hook" else counter:
            return checkpoint_sequential(model, 2, x, use_reentrant=False)

    seen, counter = [], FlopCounterMode(display=False)
    assert_alike(
        *twins(pair(nn.ReLU)[1].append(nn.Tanh()).append(nn.Tanh())),
        torch.randn(9, 4).double(),
        call,
    )


@pytest.mark.parametrize("reentrant", [False, True])
def test_a_checkpoint_may_begin_between_a_layer_and_its_activation(reentrant):
    x = torch.randn(12, 4, requires_grad=True)
    gradients = []
    for each in pair(nn.LeakyReLU):
        each.extend([nn.Tanh(), nn.Tanh()])
        checkpoint_sequential(each, 3, x, use_reentrant=reentrant).sum().backward()
        gradients.append(each[0].weight.grad)
    assert_near(*gradients, x.dtype)


def pickled(model):
    file = io.BytesIO()
    torch.save(model, file)
    return file.getvalue()


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_survives_copying_and_reverts_to_the_very_same_classes(activation):
    model, plain = pair(activation)
    assert_same_function(model, plain)
    for clone in (copy.deepcopy(model), torch.load(io.BytesIO(pickled(model)), weights_only=False)):
        assert_same_function(clone, plain)
        assert report(clone)["1"].activation is not None
    assert revert(model) is model
    assert list(map(type, model.modules())) == list(map(type, plain.modules()))
    assert b"cuport" not in pickled(model)
    assert_same_function(model, plain)
