"""Seeded random sequences of what people do to a model, on a plain one and its converted twin."""

import copy
import io
import random

import pytest
import torch
from cuport.torch import convert, revert
from models import Network
from torch import fx, nn
from torch.nn.utils import fuse_conv_bn_eval, parametrize, prune
from torch.utils.checkpoint import checkpoint
from twins import assert_alike, twins

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:Full backward hook")

BN = nn.BatchNorm2d
ACTIVATIONS = (nn.ReLU, nn.Hardswish, nn.SiLU, nn.LeakyReLU, nn.Tanh, nn.ReLU6, nn.GELU)


def pick(model, rng, kinds):
    """A parent, a name and the child, chosen by its exact type."""
    found = [
        (parent, name, child)
        for parent in model.modules()
        for name, child in parent.named_children()
        if type(child) in kinds
    ]
    return rng.choice(found or [(nn.Module(), "apart", BN(4))])


def shift(_module, _inputs, y):
    return y - 0.25


def watch(module, _inputs, y):
    module.register_buffer("seen", y.detach().mean())


def halve_input(_module, inputs):
    return inputs[0] / 2


def guide(_module, d_inputs, _d_outputs):
    return tuple(None if each is None else each.clamp(min=0) for each in d_inputs)


def swap_an_activation(model, rng):
    parent, name, _ = pick(model, rng, ACTIVATIONS)
    setattr(parent, name, rng.choice(ACTIVATIONS)())


def set_an_attribute(model, rng):
    name = rng.choice(["eps", "momentum", "track_running_stats"])
    value = {"eps": 0.5, "momentum": rng.choice([None, 0.5])}.get(name, rng.random() < 0.5)
    setattr(pick(model, rng, [BN])[2], name, value)
    pick(model, rng, [nn.LeakyReLU])[2].negative_slope = rng.random()


def replace_a_layer(model, rng):
    parent, name, layer = pick(model, rng, [BN])
    size = layer.num_features
    other = rng.choice([nn.GroupNorm(1, size), BN(size), nn.Identity()])
    setattr(parent, name, other.to(layer.running_mean))


def add_a_hook(model, rng):
    module = pick(model, rng, (BN, *ACTIVATIONS, nn.Sequential))[2]
    if rng.random() < 0.3:
        module.register_forward_pre_hook(halve_input)
    else:
        module.register_forward_hook(rng.choice([shift, watch]))


def add_a_backward_hook(model, rng):
    parent, name, _ = pick(model, rng, ACTIVATIONS)
    setattr(parent, name, nn.ReLU())
    how = rng.choice(["register_backward_hook", "register_full_backward_hook"])
    getattr(getattr(parent, name), how)(guide)


def remove_the_hooks(model, _rng):
    for module in model.modules():
        module._forward_hooks.clear()
        module._backward_hooks.clear()


def set_a_mode(model, rng):
    rng.choice([model, pick(model, rng, [BN])[2]]).train(rng.random() < 0.5)


def freeze(model, rng):
    rng.choice([model, pick(model, rng, [BN])[2]]).requires_grad_(rng.random() < 0.5)


def fold(model, _rng):
    if type(model.bn) is BN:
        model.conv, model.bn = fuse_conv_bn_eval(model.conv.eval(), model.bn.eval()), nn.Identity()


def strip_identities(model, _rng):
    for chain in [each for each in model.modules() if type(each) is nn.Sequential]:
        for index in reversed(range(len(chain))):
            if isinstance(chain[index], nn.Identity):
                del chain[index]


def take_a_step(model, _rng):
    torch.optim.SGD(model.parameters(), 1e-3).step()


def reparametrize(model, rng):
    layer = pick(model, rng, [BN])[2]
    if rng.random() < 0.5:
        prune.remove(prune.l1_unstructured(layer, "bias", 1), "bias")
    else:
        parametrize.register_parametrization(layer, "weight", nn.Softplus())


def clone_a_layer(model, rng):
    parent, name, layer = pick(model, rng, [BN])
    clone = copy.copy(layer)
    if rng.random() < 0.5:
        clone = object.__new__(BN)
        vars(clone).update(vars(layer))
    clone.eps = 0.25
    setattr(parent, name, clone)


def deep_copy(model, _rng):
    return copy.deepcopy(model)


def pickle(model, _rng):
    # PyTorch cannot pickle a parametrization, nor an annotated graph for a second time.
    if not any(parametrize.is_parametrized(m) or hasattr(m, "graph") for m in model.modules()):
        file = io.BytesIO()
        torch.save(model, file)
        return torch.load(io.BytesIO(file.getvalue()), weights_only=False)


def trace_a_block(model, _rng):
    hooks = [each._forward_hooks or each._backward_hooks for each in model.modules()]
    if not any(hooks) and not any(map(parametrize.is_parametrized, model.modules())):
        model.blocks[0] = fx.symbolic_trace(model.blocks[0])


CHANGES = [
    *(swap_an_activation, set_an_attribute, replace_a_layer, add_a_hook, add_a_backward_hook),
    *(remove_the_hooks, set_a_mode, freeze, fold, strip_identities, take_a_step, reparametrize),
    *(clone_a_layer, deep_copy, pickle, trace_a_block),
]
CALLS = [
    None,
    None,
    lambda model, x: checkpoint(model, x, use_reentrant=False),
    lambda model, x: model.blocks[:2](model.bn(model.conv(x))),
    lambda model, x: (model(x), model(x.flip(1))),
]


def structure_of(model):
    return [
        (name, type(each).__name__, type(each).__module__) for name, each in model.named_modules()
    ]


@pytest.mark.parametrize("seed", range(25))
def test_the_twins_stay_alike(device, seed):
    rng = random.Random(seed)
    model, plain = twins(Network(), device)
    for _ in range(12):
        change, choices = rng.choice(CHANGES), rng.random()
        model, plain = (change(each, random.Random(choices)) or each for each in (model, plain))
        if rng.random() < 0.3:
            convert(revert(model) if rng.random() < 0.5 else model)
        assert structure_of(model) == structure_of(plain), change.__name__
        x = torch.randn(rng.randint(2, 3), 3, 6, 6).double().to(device)
        with torch.set_grad_enabled(rng.random() < 0.7):
            assert_alike(model, plain, x, rng.choice(CALLS), calls=2)
