"""How tensors reach the compiled module, and the workspaces that it keeps."""

import random
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from cuport import _native
from cuport.torch import BatchNorm, _kernels
from layers import TOLERANCES, assert_same_step, make_pair
from torch import nn

SETTINGS = (1e-5, 0.1, 1.0, _native.LEAKY_RELU)


def connect(exchange_capsule):
    return _native.connect_pytorch(torch, _kernels.current_stream, exchange_capsule)


@pytest.fixture(params=["newest route", "capsules"], autouse=True)
def route(request):
    """PyTorch before 2.10 has only capsules."""
    if request.param == "capsules":
        assert not connect(None)
    yield
    assert connect(_kernels.exchange_capsule) == (torch.__version__ >= (2, 10))


@pytest.mark.parametrize("dtype", TOLERANCES, ids=str)
def test_reads_every_type_at_an_offset_and_transposed(device, dtype):
    x = torch.randn(9, 41).to(device, dtype)[1:, 1:].t()
    assert_same_step(*make_pair(8, None, device, dtype), x)


def test_reads_a_view_that_is_negated_lazily(device):
    x, d_y = torch.randn(2, 20, 3, dtype=torch.complex128, device=device).conj().imag
    assert x.is_neg()
    assert_same_step(*make_pair(3, 0.1, device, torch.float64), x, d_y)


def test_reads_and_updates_per_channel_arrays_with_gaps(device):
    ours, theirs = make_pair(4, 0.1, device, torch.float64)
    ours.weight = nn.Parameter(ours.weight.detach().repeat_interleave(2)[::2])
    ours.running_var = ours.running_var.repeat_interleave(2)[::2]
    assert_same_step(ours, theirs, torch.randn(9, 4, dtype=torch.float64, device=device))


def in_a_new_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def test_the_workspace_grows_with_the_channels(device):
    def widen():
        for channels in (1, 700, 3, 70_000):
            x = torch.randn(5, channels, dtype=torch.float64, device=device)
            assert_same_step(*make_pair(channels, None, device, torch.float64), x)

    in_a_new_thread(widen)


def allocations(call):
    with torch.autograd.profiler.profile() as profile:
        call()
    return sum(event.name == "aten::new_empty" for event in profile.function_events)


@pytest.mark.parametrize(
    "shape", [(5, 3), (0, 3), (9001, 35), (300, 1100), (4, 3, 5), (40, 3, 4000)]
)
def test_counts_each_batch_once_without_an_operator_of_its_own(device, shape):
    layer = BatchNorm(shape[1], device=device)
    x = torch.randn(shape, device=device)
    with torch.autograd.profiler.profile() as profile:
        layer(x).sum().backward()
        layer(x)
    assert "aten::add_" not in [event.name for event in profile.function_events]
    layer.eval()(x)
    assert layer.num_batches_tracked == 2


@pytest.mark.parametrize(
    "count", [torch.tensor(7), torch.tensor(7.0), torch.tensor(7).int(), torch.tensor([7, 7])]
)
def test_counts_batches_in_a_buffer_of_any_type_shape_and_device(device, count):
    layer = BatchNorm(3, device=device)
    layer.num_batches_tracked = count.clone()
    layer(torch.randn(5, 3, device=device))
    assert torch.equal(layer.num_batches_tracked, count + 1)


def test_keeps_a_workspace_unless_told_not_to(device):
    x = torch.randn(5, 3, device=device)

    def train(reuse):
        _kernels.forward(_native.TRAIN, x, None, None, None, None, SETTINGS, reuse_workspace=reuse)

    def count():
        return [allocations(lambda r=reuse: train(r)) for reuse in (False, True, True, False)]

    assert in_a_new_thread(count) == [1, 1, 0, 1]


def test_threads_on_the_cpu_share_no_workspace():
    rng = random.Random(2)
    inputs = [torch.randn(rng.randint(5000, 9000), 16) for _ in range(4)]
    layer = BatchNorm(16, track_running_stats=False).requires_grad_(False)
    expected = [layer(x) for x in inputs]

    def repeat(x, y):
        return all(torch.equal(layer(x), y) for _ in range(100))

    with ThreadPoolExecutor(len(inputs)) as pool:
        assert all(pool.map(repeat, inputs, expected))


def test_holds_on_to_no_tensor(device):
    layer = BatchNorm(3, device=device)
    x = torch.randn(5, 3, device=device, requires_grad=True)
    references = sys.getrefcount(layer.running_mean)
    y = layer(x)
    (d_x,) = torch.autograd.grad(y, x, torch.ones_like(y))
    left = [weakref.ref(each) for each in (x, y, d_x)]
    del x, y, d_x
    assert [each() for each in left] == [None] * 3
    after = sys.getrefcount(layer.running_mean)
    assert after == references


@pytest.mark.parametrize(
    ("x", "weight", "error", "message"),
    [
        ([[1.0], [2.0]], None, TypeError, "`input` must be a torch.Tensor"),
        (torch.ones(2), None, ValueError, "`input` has 1 dimension"),
        (torch.ones(2, 1).int(), None, TypeError, "`input` must be float16"),
        (torch.ones(2, 1), torch.ones(1).double(), TypeError, "`weight` is float64"),
        (torch.ones(2, 1), torch.ones(()), ValueError, "`weight` has 0 dimensions"),
    ],
)
def test_refuses_what_the_kernels_cannot_read(x, weight, error, message):
    with pytest.raises(error, match=message):
        _kernels.forward(_native.TRAIN, x, weight, None, None, None, SETTINGS)
