"""Fusion from the data flow: what is fused, and that nothing else can tell."""

import contextlib
import copy
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from cuport.torch import convert, report
from models import Network
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint
from torch.utils.dlpack import from_dlpack, to_dlpack
from torch.utils.flop_counter import FlopCounterMode
from twins import CALLS, Parts, assert_alike, left_to_pytorch, outcome_of, same, twins

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

MODES = {"training": torch.enable_grad, "evaluation": torch.enable_grad}
MODES.update(calibration=torch.no_grad, inference=torch.inference_mode)


@pytest.fixture(params=MODES)
def training(request):
    with MODES[request.param]():
        yield request.param in ("training", "calibration")


def parts(body, device="cpu", training=True):
    with torch.inference_mode(False):
        return (*twins(Parts(body).train(training), device), torch.randn(9, 4).double().to(device))


@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last], ids=str)
def test_a_residual_network_has_everything_fused_from_its_first_call(device, layout, training):
    with torch.inference_mode(False):
        model, plain = twins(Network().to(memory_format=layout).train(training), device)
    x = torch.randn(4, 3, 7, 7).to(device, torch.float64, memory_format=layout)
    fresh = copy.deepcopy(model)
    assert_alike(model, plain, x)
    outputs = []
    for _ in range(CALLS):
        assert not left_to_pytorch(lambda: outputs.append(fresh(x)))
    assert all(torch.equal(outputs[0], each) for each in outputs)


def in_a_loop(self, x):
    for norm in self.norms:
        x = self.act(norm(x) + x)
    return x


def in_place(self, x):
    y = alias = self.norm(x)
    y += x
    assert self.relu(y) is alias
    assert type(alias) is torch.Tensor
    return alias


def three_branches(self, x):
    y = self.norms[0](x) + self.norms[1](self.linear(x))
    y += self.norm(self.linear(x))
    return self.relu(y)


def changes_the_residual_afterwards(self, x):
    residual = x * 1
    y = functional.silu(self.norm(x) + residual)
    return residual.mul_(y)


def asks_about_the_result(self, x):
    y = self.norm(x)
    assert (y.dtype, y.shape, y.dim(), y.device) == (x.dtype, x.shape, 2, x.device)
    assert y.requires_grad == torch.is_grad_enabled()
    return y.relu_()


@pytest.mark.parametrize(
    "body",
    [
        lambda self, x: self.norm(x).relu(),
        lambda self, x: torch.relu_(x + self.norm(x)),
        lambda self, x: functional.leaky_relu(self.norm(x).add_(x), 0.3, inplace=True),
        lambda self, x: functional.gelu(torch.add(self.norm(x), self.linear(x))),
        lambda self, x: functional.hardtanh(self.norm(x), 0, 6).mul_(2),
        lambda self, x: self.act(self.norm(x) + x).mul_(2),
        lambda self, x: self.act(self.drop(self.nothing(self.norm(x)))),
        lambda self, x: {"y": [self.act(self.norm(x)), self.norm(x.sin()).relu()]},
        lambda self, x: self.relu(self.norms[0](x) + self.norms[1](self.linear(x))),
        in_a_loop,
        in_place,
        three_branches,
        changes_the_residual_afterwards,
        asks_about_the_result,
    ],
)
def test_fuses_each_spelling(device, body, training):
    model, plain, x = parts(body, device, training)
    for _ in range(2 * CALLS):
        assert_alike(model, plain, x, calls=1)
        assert not left_to_pytorch(lambda: model(x))
        plain(x)


class Straight(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.clamp(min=0)

    @staticmethod
    def backward(ctx, d_y):
        return d_y * ctx.saved_tensors[0].cos()


class InPlace(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x)
        return x.mul_(3)

    @staticmethod
    def backward(_ctx, d_y):
        return d_y * 5


def swish(x):
    return x * x.sigmoid()


def both_ways(self, x):
    y = self.norm(x)
    return self.act(y) + Straight.apply(y)


def second_use(self, x):
    y = self.norm(x)
    return self.act(y), y


def second_use_of_the_sum(self, x):
    y = self.norm(x) + x
    return self.act(y) * y


def changes_the_input(self, x):
    x = x.detach() * 1
    with torch.no_grad():
        y = self.norm(x)
        x[1:].zero_()
        return self.relu(y)


def changes_the_residual(self, x):
    residual = x * 1
    y = self.norm(x) + residual
    residual.mul_(2)
    return self.relu(y)


def reads_the_statistics(self, x):
    y = self.norm(x)
    mean = self.norm.running_mean.clone()
    return self.relu(y) * mean


def drops_the_result(self, x):
    self.norm(x)
    return self.linear(x)


def leaves_no_grad(self, x):
    with torch.no_grad():
        y = self.norm(x)
    return self.act(y) * x


def enters_no_grad(self, x):
    y = self.norm(x)
    with torch.no_grad():
        gate = self.act(y)
    return y * gate


def in_a_default_device(self, x):
    with torch.device(x.device):
        y = self.norm(x)
    return self.relu(y)


def under_a_dispatch_mode(self, x):
    y = self.norm(x)
    with FlopCounterMode(display=False):
        return self.act(y)


def on_another_thread(self, x):
    y = self.norm(x)
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(torch.sin, y).result()


def with_a_hook_on_the_result(self, x):
    y = self.norm(x)
    if y.requires_grad:
        y.register_hook(lambda gradient: 2 * gradient)
    return self.relu(y)


SURPRISES = [
    lambda self, x: self.norm(x),
    lambda self, x: self.norm(x) + x,
    lambda self, x: self.norm(x).tanh(),
    lambda self, x: torch.cat([self.norm(x), x]),
    lambda self, x: functional.gelu(self.norm(x), approximate="tanh"),
    lambda self, x: functional.hardtanh(self.norm(x)),
    lambda self, x: torch.add(self.norm(x), x, alpha=2).relu(),
    lambda self, x: (self.norm(x) + x[0]).relu(),
    lambda self, x: (2 + self.norm(x) + 3).relu(),
    lambda self, x: (self.norm(x) + x.float()).relu(),
    lambda self, x: (x.t().contiguous().t() + self.norm(x)).t().view(-1),
    lambda self, x: (x * 1).add_(self.norm(x)).relu(),
    lambda self, x: (lambda y: y + y)(self.norm(x)),
    lambda self, x: self.relu(self.norm(self.norm(x))),
    lambda self, x: self.relu(self.norm(x) + self.norm(x.sin())),
    lambda self, x: self.act(functional.dropout(self.norm(x), 0.5)),
    lambda self, x: Straight.apply(self.norm(x)),
    lambda self, x: Straight.apply(self.norm(x) + x),
    lambda self, x: self.act(InPlace.apply(self.norm(x))),
    lambda self, x: torch.jit.script(swish)(self.norm(x)),
    lambda self, x: torch.vmap(torch.sin)(self.norm(x)),
    lambda self, x: x * self.norm(x).tolist()[0][0],
    lambda self, x: x * float(self.norm(x).numpy(force=True).max()),
    lambda self, x: torch.as_tensor(self.norm(x)).sin(),
    lambda self, x: checkpoint(self.act, self.norm(x), use_reentrant=False),
    lambda self, x: self.act(checkpoint(self.norm, x, use_reentrant=False)),
    lambda self, x: self.act(checkpoint(self.norm, x, use_reentrant=x.requires_grad)),
    both_ways,
    second_use,
    second_use_of_the_sum,
    changes_the_input,
    changes_the_residual,
    reads_the_statistics,
    drops_the_result,
    leaves_no_grad,
    enters_no_grad,
    in_a_default_device,
    under_a_dispatch_mode,
    on_another_thread,
    with_a_hook_on_the_result,
]


@pytest.mark.parametrize("body", SURPRISES)
def test_any_other_use_gets_pytorchs_values_even_after_fused_calls(device, body, training):
    for before in (body, in_place, lambda self, x: self.act(self.norm(x))):
        model, plain, x = parts(before, device, training)
        with torch.no_grad():  # As inside a reentrant checkpoint.
            assert_alike(model, plain, x, calls=1)
        assert_alike(model, plain, x, calls=2)
        model.body = plain.body = body
        assert_alike(model, plain, x, calls=2)


def test_an_unseen_write_to_the_result_is_kept():
    def body(self, x):
        y = self.norm(x)
        with torch._C.DisableTorchFunction():  # As an extension would.
            y.data.numpy()[0] = 7
        return self.relu(y)

    assert_alike(*parts(body))


def test_an_address_is_refused_only_in_the_call_where_the_data_flow_changes():
    def body(self, x):
        return from_dlpack(to_dlpack(self.norm(x))) * x

    assert_alike(*parts(body))
    model, plain, x = parts(in_place, training=False)
    assert_alike(model, plain, x)
    model.body = plain.body = body
    with pytest.raises(RuntimeError, match="Cannot access data pointer"):
        model(x)
    assert_alike(model, plain, x)


def test_fuses_again_when_a_second_use_has_gone():
    model, plain, x = parts(second_use)
    assert_alike(model, plain, x, calls=20)
    assert "second use" in report(model)["norm"].reason
    model.body = plain.body = lambda self, x: self.act(self.norm(x))
    assert_alike(model, plain, x, calls=20)
    assert not left_to_pytorch(lambda: model(x))


def test_an_error_in_forward_leaves_nothing_open():
    def fails(self, x):
        kept.append(self.norm(x))
        raise KeyError

    model, plain, x = parts(in_place)
    assert_alike(model, plain, x)
    kept = []
    for each in (model, plain):
        each.body = fails
        with contextlib.suppress(KeyError):
            each(x)
    assert type(kept[0]) is torch.Tensor
    assert torch._C._len_torch_function_stack() == 0
    same((kept[0], model.state_dict()), (kept[1], plain.state_dict()))


def test_fuses_under_a_default_device(device):
    model, _, x = parts(in_place, device)
    with torch.device(device):
        for _ in range(CALLS):
            assert not left_to_pytorch(lambda: model(x))


def test_holds_no_tensor_after_a_step(training):
    def body(self, x):
        y = self.linear(x)
        left.append(weakref.ref(y.untyped_storage()))
        return self.act(self.norm(y) + x)

    left = []
    model, _, x = parts(body, training=training)
    for _ in range(CALLS):
        output = outcome_of(model, x)
        assert left[-1]() is None, output


def test_threads_share_a_model(device):
    model, plain = (each.eval() for each in twins(Network(), device))
    inputs = [torch.randn(count, 3, 7, 7).double().to(device) for count in (1, 2, 2, 3)]

    def repeat(x):
        with torch.no_grad():
            for _ in range(50):
                same(model(x), plain(x))

    with ThreadPoolExecutor(len(inputs)) as pool:
        list(pool.map(repeat, inputs))


@pytest.mark.parametrize("keeps", ["nothing", "input", "output", "graph"])
@pytest.mark.parametrize("transposes", [False, True])
def test_backward_reuses_only_the_memory_that_nothing_else_holds(device, keeps, transposes):
    def body(self, x):
        source = self.linear(x)
        y = self.relu(self.norm(source) + x)
        kept.append({"input": source, "output": y}.get(keeps, x).detach())
        return y.t().clone(memory_format=torch.contiguous_format) if transposes else y * 2

    results = []
    x = torch.randn(2**16, 4).double().to(device).requires_grad_()
    for each in twins(Parts(body), device):
        kept = []
        loss = each(x).sin().sum()
        sources = [x, each.linear.weight, each.norm.weight]
        first = torch.autograd.grad(loss, sources, retain_graph=True) if keeps == "graph" else None
        results.append((first, torch.autograd.grad(loss, sources), kept))
    same(*results)


def test_a_result_may_be_used_on_another_stream(gpu):
    def body(self, x):
        main, side = torch.cuda.current_stream(), torch.cuda.Stream()
        y = self.norm(x)
        side.wait_stream(main)
        torch.cuda._sleep(100_000_000)
        first = y.sin()
        with torch.cuda.stream(side):
            second = y.cos()
        main.wait_stream(side)
        return first * second

    with torch.no_grad():
        model, plain, x = parts(in_place, gpu)
        assert_alike(model, plain, x)
        model.body = plain.body = body
        assert_alike(model, plain, x.flip(0))


@pytest.mark.parametrize("warm", [False, True])
def test_a_cuda_graph_captures_the_model(gpu, warm):
    model, plain = (each.eval() for each in twins(Network(), gpu))
    x, graph = torch.randn(4, 3, 7, 7).double().to(gpu), torch.cuda.CUDAGraph()
    with torch.no_grad():
        (model if warm else convert(copy.deepcopy(plain)))(x)
        with torch.cuda.graph(graph):
            y = model(x)
        x.normal_()
        graph.replay()
        same(y, plain(x))


def test_reports_what_was_fused_and_why_not():
    def body(self, x):
        return self.norms[1](self.norms[0](self.relu(self.norm(x) + x)).tanh())

    model, _, x = parts(body)
    assert "has not run" in report(model)["norm"].reason
    model(x)
    assert report(model) == {
        "norm": (True, True, "relu", None),
        "norms.0": (True, False, None, "`tanh` comes next"),
        "norms.1": (True, False, None, "its result leaves the converted module"),
    }
    assert str(report(model)).startswith("3 of 3 batch norms ran on cuport's kernels. Fused into")
    checkpoint(model, x, use_reentrant=False)
    assert "norm, norms.0, norms.1: ran in PyTorch, since a checkpoint" in str(report(model))
    assert "not been converted" in report(nn.BatchNorm1d(3))[""].reason
