"""cuport.dense, against PyTorch's own layers in float64."""

import copy
import functools
import io
import pickle
import subprocess
import sys
import types

import numpy as np
import pytest
import torch
from cuport import dense
from cuport.torch import convert
from torch import nn
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn.utils import parametrizations, prune
from torch.utils.flop_counter import FlopCounterMode

WIDTHS = (5, 24, 17, 3)


def network(*activations):
    layers = [nn.Linear(*pair) for pair in zip(WIDTHS, WIDTHS[1:])]
    return nn.Sequential(*(each for pair in zip(layers, activations) for each in pair))


def vectors_of(models):
    return torch.stack([nn.utils.parameters_to_vector(each.parameters()) for each in models])


@pytest.mark.parametrize(
    ("dtype", "tolerance"),
    [(torch.float64, 1e-13), (torch.float32, 1e-5), (torch.float16, 2e-3), (torch.bfloat16, 2e-2)],
)
@pytest.mark.parametrize("rows_of_x", [4, 1])
def test_a_population_gives_each_models_outputs(device, dtype, tolerance, rows_of_x):
    models = [network(*[nn.Sigmoid()] * 3).to(device, dtype) for _ in range(4)]
    x = torch.randn(rows_of_x, 40, 5).to(device, dtype)
    y = dense.forward(vectors_of(models).detach(), x, WIDTHS)
    assert (y.dtype, y.device, y.requires_grad) == (dtype, x.device, False)
    right = [model.double()(each) for model, each in zip(models, x.double().expand(4, -1, -1))]
    torch.testing.assert_close(y.double(), torch.stack(right), rtol=0, atol=tolerance)


@pytest.mark.parametrize("kind", [nn.Tanh, nn.ReLU, nn.LeakyReLU, nn.SiLU, nn.GELU, nn.Identity])
def test_a_sequential_is_read(device, kind):
    model = network(kind(), kind(), nn.Identity()).to(device)
    model[2].bias = None
    x = torch.randn(1, 40, 5, device=device)
    parameters, widths, activation = dense.from_sequential(model)
    right = copy.deepcopy(model).double()(x.double()).float()
    torch.testing.assert_close(dense.forward(parameters, x, widths, activation), right)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_numpy_arrays_of_any_strides(dtype):
    generator = np.random.default_rng(0)
    parameters = generator.normal(size=(6, 3)).astype(dtype).T
    x = np.broadcast_to(generator.normal(size=(9, 2)).astype(dtype)[::-1], (3, 9, 2))
    y = dense.forward(parameters, x, [2, 2], "sine", threads=1)
    weights = parameters[:, :4].reshape(3, 2, 2).astype(float).transpose(0, 2, 1)
    assert y.dtype == dtype
    np.testing.assert_allclose(y, np.sin(x @ weights + parameters[:, None, 4:]), atol=1e-3)
    assert dense.forward(parameters, x[:, :0], [2, 2]).shape == (3, 0, 2)


def test_expanded_and_negated_tensors(device):
    parameters = torch.randn(1, 6, device=device).expand(3, -1)
    x = torch.randn(3, 9, 2, dtype=torch.complex64, device=device).conj().imag
    right = dense.forward(parameters.contiguous(), x.resolve_neg().contiguous(), [2, 2])
    torch.testing.assert_close(dense.forward(parameters, x, [2, 2]), right)


def test_a_graph_captures_it_on_the_current_stream(gpu):
    model = nn.Sequential(nn.Linear(300, 200), nn.ReLU(), nn.Linear(200, 20), nn.Tanh()).to(gpu)
    parameters, *form = dense.from_sequential(model)
    x = torch.zeros(1, 64, 300, device=gpu)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = dense.forward(parameters, x, *form)
    x.normal_()
    graph.replay()
    torch.testing.assert_close(y, model(x))


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"widths": [2, 3]}, ValueError, r"\[networks, 9\]"),
        ({"widths": [2]}, ValueError, "`widths` has 1 entries"),
        ({"widths": [2, 2**40]}, ValueError, "each must be 1 to"),
        ({"x": np.ones((2, 4, 2))}, ValueError, r"\[3 or 1, rows, 2\]"),
        ({"x": np.ones((3, 4, 2), "float32")}, TypeError, "the same one of"),
        ({"x": torch.ones(3, 4, 2)}, TypeError, "both must be NumPy arrays"),
        ({"activation": "swish"}, ValueError, "must be one of identity"),
        ({"activation": ["relu", "relu"]}, ValueError, "1 layers, but 2 activations"),
        ({"arithmetic": "exact"}, ValueError, "must be one of fast"),
        ({"threads": 0}, ValueError, "1 or more"),
    ],
)
def test_bad_arguments_are_named(change, error, message):
    given = {"parameters": np.ones((3, 6)), "x": np.ones((3, 4, 2)), "widths": [2, 2]}
    with pytest.raises(error, match=message):
        dense.forward(**{**given, **change})


@pytest.mark.parametrize(
    "layer", [nn.Dropout(), nn.LeakyReLU(0.2), nn.GELU("tanh"), nn.Linear(9, 1)]
)
def test_a_layer_that_would_compute_something_else_is_refused(layer):
    with pytest.raises(ValueError, match="Layer 1 is"):
        dense.from_sequential(nn.Sequential(nn.Linear(2, 2), layer))


def square(bias=True):
    return nn.Sequential(nn.Linear(3, 3, bias), nn.Tanh(), nn.Linear(3, 3, bias))


def changed(change):
    model = square()
    change(model)
    return model


def pruned(layer, name="weight"):
    return prune.l1_unstructured(layer, name, 0.5)


LAYOUTS = {
    "no bias": lambda: square(bias=False),
    "one bias": lambda: changed(lambda model: setattr(model[0], "bias", None)),
    "tied": lambda: changed(lambda model: setattr(model[2], "weight", model[0].weight)),
    "used twice": lambda: changed(lambda model: model.append(model[0])),
    "bias first": lambda: changed(lambda model: prune.remove(pruned(model[0]), "weight")),
    "unused": lambda: changed(lambda model: setattr(model, "std", nn.Parameter(torch.ones(2)))),
}


@pytest.mark.parametrize("make", LAYOUTS.values(), ids=LAYOUTS)
def test_rows_are_in_the_order_of_the_models_parameters(device, make):
    model, x = make().to(device), torch.randn(1, 4, 3, device=device)
    centre, *form = pickle.loads(pickle.dumps(dense.from_sequential(model)))
    torch.testing.assert_close(centre, vectors_of([model]))
    rows = centre + torch.randn(3, centre.shape[1], device=device)
    y = dense.forward(rows, x, *form)
    on_host = dense.forward(rows.cpu().numpy(), x.cpu().numpy(), *form)
    np.testing.assert_allclose(on_host, y.cpu(), atol=1e-5)
    for row, outputs in zip(rows, y):
        nn.utils.vector_to_parameters(row, model.parameters())
        torch.testing.assert_close(outputs, model(x[0]))


def test_autocast_to_another_type_does_not_reach_the_rows():
    parameters, *form = dense.from_sequential(square(bias=False).half())
    x = torch.randn(1, 4, 3).half()
    with torch.autocast("cpu", torch.bfloat16):
        y = dense.forward(parameters, x, *form)
    torch.testing.assert_close(y, dense.forward(parameters, x, *form))


def test_widths_that_lost_their_record_of_biases_are_named():
    parameters, widths, _ = dense.from_sequential(square(bias=False))
    assert widths == (3, 3, 3)
    with pytest.raises(ValueError, match="`widths` unchanged"):
        dense.forward(parameters, torch.ones(1, 4, 3), list(widths))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize(
    "wrap",
    [pruned, lambda layer: pruned(layer, "bias"), nn.utils.weight_norm, nn.utils.spectral_norm],
)
def test_computed_weights_are_those_of_the_next_call(wrap, training):
    model, x = square().train(training), torch.randn(1, 4, 3)
    wrap(model[0])
    nn.utils.vector_to_parameters(2 * vectors_of([model])[0], model.parameters())
    before = copy.deepcopy(model.state_dict())
    parameters, *form = dense.from_sequential(model)
    torch.testing.assert_close(model.state_dict(), before, rtol=0, atol=0)
    y = dense.forward(parameters, x, *form)
    torch.testing.assert_close(y, model(x))
    nn.utils.vector_to_parameters(parameters[0], model.parameters())
    torch.testing.assert_close(y, model.eval()(x))


class Residual(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


class Negated(nn.Sequential):
    def __call__(self, x):
        return -super().__call__(x)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model: model.register_forward_hook(print), "`model` has the forward hook"),
        (lambda model: model[0].register_forward_pre_hook(print), "Layer 0 has the forward hook"),
        (lambda model: model[1].register_forward_hook(print), "Layer 1 has the forward hook"),
        (lambda model: setattr(model[1], "forward", torch.sin), "Layer 1 has its own"),
        (lambda model: setattr(model[0], "forward", model[2].forward), "Layer 0 has its own"),
        (lambda model: setattr(model, "__class__", Residual), "`model` has its own"),
        (lambda model: setattr(model, "__class__", Negated), "`model` has its own"),
        (lambda model: parametrizations.spectral_norm(model[2]), "remove_parametrizations"),
        (lambda model: model.append(nn.LazyLinear(2)), "Call the model once"),
        (lambda model: model[2].double(), "float32 on cpu and torch.float64"),
        (lambda model: setattr(model[2], "bias", nn.Parameter(torch.ones(1))), r"shape \[1\]"),
    ],
)
def test_a_model_that_may_compute_something_else_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        dense.from_sequential(changed(change))


@pytest.mark.parametrize("kind", ["forward", "forward_pre"])
def test_global_hooks_are_refused(kind):
    register = getattr(nn.modules.module, f"register_module_{kind}_hook")
    with register(print), pytest.raises(ValueError, match="forward hook"):
        dense.from_sequential(square())


def test_a_forward_that_only_speeds_up_is_accepted():
    @functools.wraps(nn.Sequential.forward)
    def faster(self, x):
        return nn.Sequential.forward(self, x)

    model = square()
    model.forward = types.MethodType(faster, model)
    with pytest.raises(ValueError, match="its own"):
        dense.from_sequential(model)
    model = nn.Sequential(nn.Linear(3, 3), nn.ReLU())
    convert(nn.Sequential(nn.BatchNorm1d(3), model))
    assert model[1]._compiled_call_impl is not None
    torch.testing.assert_close(dense.from_sequential(model).parameters, vectors_of([model]))


@pytest.mark.parametrize("name", ["parameters", "x"])
def test_a_needed_gradient_is_not_dropped(name):
    given = {"parameters": torch.randn(1, 6), "x": torch.randn(1, 4, 2), "widths": [2, 2]}
    right, plain = dense.forward(**given), given[name]

    def run(tensor):
        return dense.forward(**{**given, name: tensor})

    with pytest.raises(RuntimeError, match=f"`{name}` requires a gradient"):
        run(nn.Parameter(plain))
    for mode in (torch.no_grad, torch.inference_mode):
        with mode():
            torch.testing.assert_close(run(nn.Parameter(plain)), right)
    with forward_ad.dual_level(), torch.no_grad():
        torch.testing.assert_close(run(plain), right)
        with pytest.raises(RuntimeError, match=f"`{name}` has a tangent"):
            run(forward_ad.make_dual(plain, plain))


class Calls(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


TRACERS = {
    "jit": torch.jit.trace,
    "onnx": lambda f, x: torch.onnx.export(Calls(f), (x,), io.BytesIO(), dynamo=False),
    "make_fx": lambda f, x: make_fx(f)(x),
    "pre_dispatch": lambda f, x: make_fx(f, pre_dispatch=True)(x),
    "export": lambda f, x: torch.export.export(Calls(f), (x,), strict=False),
    "fake": lambda f, x: f(FakeTensorMode().from_tensor(x)),
    "vmap": lambda f, x: torch.vmap(f)(x[None]),
    "jacrev": lambda f, x: torch.func.jacrev(f)(x),
    "functionalize": lambda f, x: torch.func.functionalize(f)(x),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("trace", TRACERS.values(), ids=TRACERS)
def test_tracing_is_refused(trace):
    parameters = torch.randn(1, 6)
    with pytest.raises(RuntimeError, match=r"dense\.forward"):
        trace(lambda x: dense.forward(parameters, x, [2, 2]), torch.randn(1, 4, 2))


def test_a_mode_that_only_watches_is_accepted():
    model, x = square(), torch.randn(1, 4, 3)
    parameters, *form = dense.from_sequential(model)
    with FlopCounterMode(display=False):
        y = dense.forward(parameters, x, *form)
    torch.testing.assert_close(y, model(x))


@pytest.mark.filterwarnings("error:Dynamo does not know")
def test_torch_compile_breaks_the_graph_around_it():
    model = square(bias=False)
    parameters, *form = dense.from_sequential(model)
    compiled = torch.compile(lambda x: dense.forward(parameters, -x, *form) + 1, backend="eager")
    for x in torch.randn(2, 1, 4, 3):
        torch.testing.assert_close(compiled(x), model(-x) + 1)
    with pytest.raises(RuntimeError, match="`x` requires a gradient"):
        compiled(nn.Parameter(x))


def test_the_example_learns_to_balance(checkout, device):
    example = checkout / "examples/09_evolution_strategies/balance.py"
    arguments = ["--device", device, "--networks", "128", "--episodes", "4", "--generations", "25"]
    output = subprocess.check_output([sys.executable, example, *arguments], text=True)
    assert "learnt" in output
