import pytest
import torch
from cuport.torch import convert
from layers import assert_same_step, make_pair
from torch import nn
from twins import Parts, assert_alike, twins

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()


def operator_calls(device):
    operators = torch.ops.cuport
    x = torch.randn(6, 5, 3, device=device).transpose(1, 2).requires_grad_()
    rows = torch.randn(9, 3, device=device, dtype=torch.bfloat16, requires_grad=True)
    weight, bias = (torch.randn(3, device=device, requires_grad=True) for _ in range(2))
    mean, variance = (torch.rand(3, device=device) for _ in range(2))
    fixed = [each.detach() for each in (x, torch.randn_like(x), weight)]
    return {
        "train": (operators.batch_norm_train, (x, weight, bias, 1e-5, 0.1)),
        "train_bare": (operators.batch_norm_train, (rows, None, None, 1e-5, 1.0)),
        "infer": (operators.batch_norm_infer, (x, weight, bias, mean, variance, 1e-5, 0.0)),
        "backward": (operators.batch_norm_backward, (*fixed, None, mean, variance, None, 0.1, 0.1)),
    }


@pytest.mark.parametrize("name", ["train", "train_bare", "infer", "backward"])
def test_operators_pass_opcheck(device, name):
    operator, arguments = operator_calls(device)[name]
    assert set(torch.library.opcheck(operator.default, arguments).values()) == {"SUCCESS"}


@pytest.mark.parametrize("arguments", [{}, {"momentum": None, "affine": False}], ids=str)
def test_compiles_without_a_graph_break(device, arguments):
    ours, theirs = make_pair(6, 0.1, device, torch.float32, **arguments)
    compiled = torch.compile(ours, fullgraph=True, backend="aot_eager")
    for training, rows in [(True, 20), (True, 31), (True, 8), (False, 20)]:
        x = torch.randn(rows, 6, device=device)
        assert_same_step(compiled.train(training), theirs.train(training), x)


def test_the_compiled_graph_holds_the_operator():
    ours, _ = make_pair(6, 0.1, "cpu", torch.float32)
    graphs = []
    compiled = torch.compile(ours, backend=lambda graph, _: graphs.append(graph.code) or graph)
    compiled(torch.randn(9, 6))
    assert len(graphs) == 1
    assert "cuport.batch_norm_train" in graphs[0]


def test_a_module_with_its_own_call_method_needs_no_graph_break():
    class Wrapping(Parts):
        def __call__(self, x):
            return super().__call__(x) * 2

    model, plain = twins(nn.Sequential(Wrapping(lambda self, x: self.act(self.norm(x)))))
    compiled = torch.compile(model, fullgraph=True, backend="eager")
    assert_alike(
        model, plain, torch.randn(9, 4).double(), lambda m, x: (compiled if m is model else m)(x)
    )


def graphs_for(model, compile_parts):
    """The size of each graph that Dynamo makes in a few calls."""
    torch.compiler.reset()
    graphs = []
    compile_parts(
        model, {"backend": lambda graph, _: graphs.append(len(graph.graph.nodes)) or graph}
    )
    for _ in range(3):
        model(torch.randn(9, 4))
    return graphs


@pytest.mark.parametrize("kinds", [1, 10])
def test_compiling_block_by_block_makes_the_plain_models_graphs(kinds):
    source = """class Block(nn.Module):
        def __init__(self): super().__init__(); self.norm, self.act = nn.BatchNorm1d(4), nn.ReLU()
        def forward(self, x): return self.act(self.norm(x)) * {}"""

    def make():
        scopes = [{"nn": nn, "__name__": __name__} for _ in range(kinds)]
        for index, scope in enumerate(scopes):
            exec(source.format(index), scope)
        return nn.Sequential(*(scopes[index % kinds]["Block"]() for index in range(10)))

    def each_block(model, options):
        for block in model:
            block.compile(fullgraph=True, **options)

    assert graphs_for(convert(make()), each_block) == graphs_for(make(), each_block)


@pytest.mark.parametrize("breaks", [False, True])
def test_blocks_that_share_compiled_code_keep_their_own_layers(breaks):
    def body(self, x):
        y = self.norm(x)
        return self.act(y) if not breaks or y.sum() < 1e9 else x

    model, plain = twins(nn.Sequential(*(Parts(body) for _ in range(3))))
    for block in model:
        block.compile(backend="eager")
    assert_alike(model, plain, torch.randn(9, 4).double())


@pytest.mark.parametrize("fullgraph", [False, True])
@pytest.mark.parametrize("warm", [False, True])
def test_a_layers_result_may_go_to_compiled_code(warm, fullgraph):
    model, plain = twins(Parts(lambda self, x: self.act(self.norm(x))))
    x = torch.randn(9, 4).double()
    if warm:
        assert_alike(model, plain, x)
    compiled = torch.compile(lambda y: (y + y).relu() * 2, backend="aot_eager", fullgraph=fullgraph)
    model.body = plain.body = lambda self, x: compiled(self.norm(x))
    assert_alike(model, plain, x, calls=12)


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_compiles_with_inductor(gpu, mode):
    ours, theirs = make_pair(32, 0.1, gpu, torch.float32)
    compiled = torch.compile(ours, fullgraph=True, mode=mode)
    for _ in range(4):
        assert_same_step(compiled, theirs, torch.randn(500, 32, device=gpu))
