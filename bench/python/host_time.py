"""Times the host's share of a batch norm's forward and backward pass, on an input of two rows.

No layer can be faster than this, however fast its kernels. The idle layer is the least that one
written in Python can take: it allocates its results, but computes and launches nothing.
"""

# The linter runs without PyTorch, whose classes are then of type Any.
# mypy: allow-subclassing-any

from __future__ import annotations

import argparse
import timeit
from typing import Any, Callable

import torch
from cuport.torch import BatchNorm
from torch import Tensor, nn

CHANNELS = 8
SLOPE = 0.1
ROUNDS = 40
PASSES = 300


class AllocateOnly(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight, bias)
        return torch.empty_like(x)

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> tuple[Tensor, ...]:
        return tuple(map(torch.empty_like, ctx.saved_tensors))


# Past Function.apply's search for torch.func's transforms, as cuport goes too.
allocate_only: Callable[..., Tensor] = super(torch.autograd.Function, AllocateOnly).apply


class Idle(nn.BatchNorm1d):
    def forward(self, input: Tensor) -> Tensor:
        return allocate_only(input, self.weight, self.bias)


def timer(layer: nn.Module, device: str, activation: bool = False) -> timeit.Timer:
    x = torch.randn(2, CHANNELS, device=device, requires_grad=True)
    d_y = torch.randn_like(x)
    sources = [x, *layer.to(device).parameters()]

    def step() -> None:
        y = layer(x)
        torch.autograd.grad(nn.functional.leaky_relu(y, SLOPE) if activation else y, sources, d_y)

    return timeit.Timer(step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    device = parser.parse_args().device
    torch.set_num_threads(1)
    timers = {
        "PyTorch": timer(nn.BatchNorm1d(CHANNELS), device, activation=True),
        "cuport": timer(BatchNorm(CHANNELS, negative_slope=SLOPE), device),
        "an idle layer": timer(Idle(CHANNELS), device),
    }
    rounds = [[each.timeit(PASSES) for each in timers.values()] for _ in range(ROUNDS)]
    print(f"{device}, PyTorch {torch.__version__}; microseconds, the best of {ROUNDS} rounds")
    for name, seconds in zip(timers, zip(*rounds)):
        print(f"{name:15}{min(seconds) / PASSES * 1e6:5.0f}")


if __name__ == "__main__":
    main()
