"""A converted model gives the graphs that it gave before, which need no cuport."""

import copy
import io
import pickle
from collections import Counter

import onnx
import pytest
import torch
from cuport.torch import BatchNorm2d, convert
from layers import assert_near, randomize
from models import Functional, Network, Renamed
from onnx.reference import ReferenceEvaluator
from torch import fx, nn
from torch.ao.quantization import get_default_qconfig_mapping, quantize_fx
from torch.fx.experimental import optimization

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


@pytest.fixture
def models():
    plain = Network().eval()
    for layer in plain.modules():
        if isinstance(layer, nn.BatchNorm2d):
            randomize(layer)
    model, x = convert(copy.deepcopy(plain)), torch.randn(2, 3, 5, 5)
    model(x)  # Its layers' results now wait.
    return model, plain, x


@pytest.mark.parametrize("dynamo", [False, True])
def test_onnx_has_the_same_operators(models, dynamo, tmp_path):
    model, plain, x = models
    graphs = []
    for each in (model, plain):
        torch.onnx.export(each, (x,), tmp_path / "model.onnx", input_names=["x"], dynamo=dynamo)
        graphs.append(onnx.load(tmp_path / "model.onnx"))
    found, expected = (Counter(node.op_type for node in each.graph.node) for each in graphs)
    assert found == expected
    (y,) = ReferenceEvaluator(graphs[0]).run(None, {"x": x.numpy()})
    assert_near(torch.tensor(y), plain(x), x.dtype)


@pytest.mark.parametrize("strict", [False, True])
def test_an_exported_program_has_only_pytorchs_operators(models, strict):
    model, plain, x = models
    flat = nn.Sequential(nn.Flatten(), nn.BatchNorm1d(75), nn.LeakyReLU()).eval()
    for ours, theirs in ((model, plain), (convert(copy.deepcopy(flat)), flat)):
        program = torch.export.export(ours, (x,), strict=strict)
        assert "cuport" not in program.graph_module.code
        assert_near(program.module()(x), theirs(x), x.dtype)


@pytest.mark.parametrize("strict", [False, True])
def test_an_exported_program_has_the_plain_models_module_paths(models, strict):
    model, plain, x = models
    graphs = (torch.export.export(each, (x,), strict=strict).graph for each in (model, plain))
    found, expected = (
        [list(node.meta.get("nn_module_stack", {}).values()) for node in each.nodes]
        for each in graphs
    )
    assert found == expected


def test_fx_gives_pytorchs_modules_which_fold(models):
    model, plain, x = models
    before = list(map(type, model.modules()))
    traced = fx.symbolic_trace(model)
    assert list(map(type, model.modules())) == before
    assert traced.code == fx.symbolic_trace(plain).code
    assert b"cuport" not in pickle.dumps(list(traced.children()))
    folded = optimization.fuse(model)
    assert not [each for each in folded.modules() if isinstance(each, nn.BatchNorm2d)]
    for each in (traced, folded, fx.GraphModule(model, fx.Tracer().trace(model))):
        assert_near(each(x), plain(x), x.dtype)


@pytest.mark.parametrize("script", [True, False])
def test_torchscript_folds_and_leaves_the_model_as_it_was(models, script):
    model, plain, x = models
    before = list(map(type, model.modules()))
    file = io.BytesIO()
    torch.jit.save(torch.jit.script(model) if script else torch.jit.trace(model, x), file)
    assert list(map(type, model.modules())) == before
    frozen = torch.jit.freeze(torch.jit.load(io.BytesIO(file.getvalue())))
    assert "aten::batch_norm" not in str(frozen.graph)
    assert_near(frozen(x), plain(x), x.dtype)


def test_torchscript_compiles_the_class_that_a_module_has_now():
    class Doubling(nn.BatchNorm1d):
        def forward(self, input):
            return 2 * input

    layer, x = convert(nn.BatchNorm1d(3)), torch.randn(5, 3)
    layer.__class__ = Doubling
    assert_near(layer(x), 2 * x, x.dtype)
    assert_near(torch.jit.script(layer)(x), 2 * x, x.dtype)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_quantization_folds_the_same_modules(models):
    model, plain, x = models
    mapping = get_default_qconfig_mapping("x86")
    found, expected = (quantize_fx.prepare_fx(each, mapping, (x,)) for each in (model, plain))
    assert found.code == expected.code
    assert_near(found(x), expected(x), x.dtype)


def test_torch_compile_needs_no_graph_break(models):
    model, plain, x = models
    torch.compiler.reset()
    assert_near(torch.compile(model, fullgraph=True, backend="eager")(x), plain(x), x.dtype)


class ByHand(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = BatchNorm2d(3, activation="silu")
        self.second = BatchNorm2d(3, negative_slope=0)
        self.rest = convert(nn.Sequential(nn.Flatten(2), Renamed(3), Functional(3)), fuse=False)

    def forward(self, x):
        return self.rest(self.second(self.second(self.first(x), x) - 1))


@pytest.mark.parametrize("capture", [torch.jit.script, fx.symbolic_trace])
def test_layers_made_by_hand_keep_their_activations_and_their_mode(capture):
    model, x = ByHand(), torch.randn(2, 3, 5, 5)
    model.rest = model.rest if capture is torch.jit.script else nn.Identity()
    captured = capture(copy.deepcopy(model))
    for training in (True, False):
        assert_near(captured.train(training)(x), model.train(training)(x), x.dtype)
