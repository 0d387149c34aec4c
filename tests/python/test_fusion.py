"""Images, the residual, and the activations beside leaky ReLU."""

import pytest
import torch
from cuport.torch import BatchNorm, BatchNorm2d, BatchNorm3d
from layers import TOLERANCES, assert_near, operators_in, randomize
from torch import nn
from torch.autograd import gradcheck, gradgradcheck

ACTIVATIONS = {
    None: nn.Identity(),
    "relu": nn.ReLU(),
    "relu6": nn.ReLU6(),
    "silu": nn.SiLU(),
    "gelu": nn.GELU(),
    "hardswish": nn.Hardswish(),
}
KINDS = {
    2: (BatchNorm, nn.BatchNorm1d),
    4: (BatchNorm2d, nn.BatchNorm2d),
    5: (BatchNorm3d, nn.BatchNorm3d),
}


def assert_same_step(x, residual, activation, training=True):
    """Compares with PyTorch in double. Returns the output and the input's gradient."""
    ours, theirs = (kind(x.shape[1]).train(training) for kind in KINDS[x.dim()])
    randomize(theirs)
    ours = type(ours)(x.shape[1], activation=activation).train(training)
    ours.load_state_dict(theirs.state_dict())
    ours.to(x.device, torch.promote_types(x.dtype, torch.float32))
    inputs = [each.detach().requires_grad_() for each in (x, residual) if each is not None]
    wide = [each.detach().cpu().double().requires_grad_() for each in inputs]
    z = theirs.double()(wide[0]) + sum(wide[1:])
    y, wide_y = ours(*inputs), ACTIVATIONS[activation](z)
    assert_near(y, wide_y, x.dtype)

    near_a_kink = ((z.detach() + 0.01) % 3 < 0.02).to(x.device)
    d_y = torch.randn_like(y).masked_fill(near_a_kink, 0)
    found = torch.autograd.grad(y, [*inputs, *ours.parameters()], d_y)
    expected = torch.autograd.grad(wide_y, [*wide, *theirs.parameters()], d_y.cpu().double())
    for each, wanted in zip((*found, *ours.buffers()), (*expected, *theirs.buffers())):
        assert_near(each, wanted, x.dtype)
    return y, found[0]


def channels_last(x):
    return x.movedim(1, -1).contiguous().movedim(-1, 1)


@pytest.mark.parametrize("dtype", TOLERANCES, ids=str)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_matches_pytorch_with_and_without_a_residual(device, dtype, activation):
    for shape in ((50, 9), (3, 8, 5, 7), (2, 3, 4, 2, 5)):
        x, residual = (torch.randn(2, *shape) * 3).to(device, dtype)
        for training in (True, False):
            assert_same_step(x, None, activation, training)
            assert_same_step(x, residual, activation, training)
            assert_same_step(channels_last(x), residual, activation, training)


@pytest.mark.parametrize("shape", [(3, 8, 5, 7), (3, 8, 1, 7), (2, 3, 4, 2, 5)], ids=str)
def test_keeps_the_memory_format_as_pytorch_does(device, shape):
    x = torch.randn(shape, device=device)
    last = channels_last(x)
    for given in (x, last, x[:, :, :, 1:], last[:, :, :, 1:], last[:, 1:], x.transpose(2, 3)):
        y, _ = assert_same_step(given, given.flip(0), "relu")
        expected = KINDS[x.dim()][1](given.shape[1], device=device)(given)
        assert y.is_contiguous() == expected.is_contiguous()
        assert y.movedim(1, -1).is_contiguous() == expected.movedim(1, -1).is_contiguous()


def test_an_image_takes_one_call_and_no_copy(device):
    layer = BatchNorm2d(8, activation="relu", device=device)
    x, residual = (
        channels_last(torch.randn(3, 8, 5, 7, device=device)).requires_grad_() for _ in range(2)
    )
    names = operators_in(lambda: torch.autograd.grad(layer(x, residual), [x, residual], x))
    assert {name for name in names if name.startswith("aten::") and "empty" not in name} <= {
        "aten::is_neg"
    }


@pytest.mark.parametrize("layout", [torch.clone, channels_last])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("channels", [3, 16])
def test_some_channels_of_an_image_are_read_where_they_are(device, layout, dtype, channels):
    x, residual, d_y = layout(torch.randn(3, 3 * channels, 5, 8).to(device, dtype)).chunk(3, 1)
    assert_same_step(x, residual, "relu")
    layer = BatchNorm2d(channels, activation="relu", device=device)
    x.requires_grad_()
    names = operators_in(lambda: torch.autograd.grad(layer(x, residual), x, d_y))
    assert "aten::copy_" not in names
    found, expected = (torch.autograd.grad(layer(x), x, each) for each in (d_y, d_y.contiguous()))
    assert_near(*found, *expected, dtype)


def test_a_residual_may_broadcast_or_have_another_type(device):
    x = torch.randn(3, 8, 5, 7, device=device)
    assert_same_step(x, x[:1, :, :1, :1] * 2, "silu")
    assert_same_step(x, (x[:1] * 2).expand_as(x), "relu")
    assert BatchNorm2d(8, device=device)(x.half(), x).dtype == torch.float32


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_passes_gradcheck_to_second_order(activation, training):
    layer = BatchNorm2d(2, activation=activation, dtype=torch.float64).train(training)
    inputs = [torch.randn(2, 2, 1, 3, dtype=torch.float64, requires_grad=True) for _ in range(2)]
    assert gradcheck(layer, inputs, check_batched_grad=True)
    assert gradgradcheck(layer, inputs)


def test_refuses_a_wrong_rank_or_activation():
    with pytest.raises(ValueError, match="expected 4D input"):
        BatchNorm2d(3)(torch.ones(2, 3, 4))
    with pytest.raises(ValueError, match="expected 2D or 3D input"):
        BatchNorm(3)(torch.ones(2, 3, 4, 5))
    with pytest.raises(ValueError, match="activation is 'mish'"):
        BatchNorm(3, activation="mish")
    with pytest.raises(ValueError, match="not both"):
        BatchNorm(3, negative_slope=0.1, activation="silu")
