"""Times cuport.torch.BatchNorm against BatchNorm1d with leaky_relu, called from Python on a GPU.

The time is the wall clock's for one forward and one backward pass, so it includes Python and
autograd. Inputs rotate past the cache, and the two layers take turns. The targets apply to a layer
alone. "One of 8" is a layer's share when one backward call serves eight, as in a network.
"""

from __future__ import annotations

import statistics
import sys
import time
from dataclasses import dataclass
from typing import Callable

import torch
from cuport.torch import BatchNorm
from torch import Tensor, nn

SLOPE = 0.1
ROUNDS = 5
PASSES = 64
NETWORK_LAYERS = 8
ROTATED_BYTES = 300e6
SHAPES = [
    (4096, 64),
    (40_000, 64),
    (100_000, 32),
    (80_000, 64),
    (300_000, 35),
    (200_000, 64),
    (1_000_000, 16),
    (200_000, 96),
    (400_000, 64),
    (50_000, 1024),
    (1_000_000, 64),
    (250_000, 256),
    (64, 128, 512),
    (64, 256, 2048),
    (128, 256, 1023),
    (256, 1024, 196),
    (256, 2048, 49),
]

Layer = Callable[[Tensor], Tensor]


@dataclass
class Contender:
    layers: list[Layer]
    parameters: list[list[Tensor]]


def plain(channels: int) -> Contender:
    def with_activation(norm: Layer) -> Layer:
        return lambda x: nn.functional.leaky_relu(norm(x), SLOPE)

    norms = [nn.BatchNorm1d(channels, device="cuda") for _ in range(NETWORK_LAYERS)]
    return Contender([*map(with_activation, norms)], [[*n.parameters()] for n in norms])


def fused(channels: int) -> Contender:
    norms = [
        BatchNorm(channels, device="cuda", negative_slope=SLOPE) for _ in range(NETWORK_LAYERS)
    ]
    return Contender([*norms], [[*n.parameters()] for n in norms])


def microseconds(contender: Contender, data: list[Tensor], depth: int) -> float:
    """A layer's time, in a chain of `depth` layers."""
    layers = contender.layers[:depth]
    parameters = [each for own in contender.parameters[:depth] for each in own]
    gradients = [each.detach() for each in data]
    torch.cuda.synchronize()
    start = time.perf_counter()
    for step in range(PASSES // depth):
        y = x = data[2 * step % len(data)]
        for layer in layers:
            y = layer(y)
        torch.autograd.grad(y, [x, *parameters], gradients[(2 * step + 1) % len(data)])
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / PASSES * 1e6


def medians(contenders: list[Contender], data: list[Tensor], depth: int) -> list[float]:
    rounds = [[microseconds(each, data, depth) for each in contenders] for _ in range(1 + ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds[1:])]


def compare(shape: tuple[int, ...], dtype: torch.dtype) -> bool:
    """Prints one row, and returns whether it meets its target."""
    size = torch.Size(shape).numel() * dtype.itemsize
    data = [
        torch.randn(shape, dtype=dtype, device="cuda", requires_grad=True)
        for _ in range(2 * min(PASSES, int(ROTATED_BYTES / size / 2) + 1))
    ]
    contenders = [plain(shape[1]), fused(shape[1])]
    times = [medians(contenders, data, depth) for depth in (1, NETWORK_LAYERS)]
    target = 1.5 if size >= 50e6 else 1 if size >= 10e6 else 0
    met: bool = times[0][0] / times[0][1] >= target
    cells = [" x ".join(map(str, shape)), str(dtype).removeprefix("torch."), f"{size / 1e6:.0f}"]
    for theirs, ours in times:
        cells += [f"{theirs:.0f}", f"{ours:.0f}", f"{theirs / ours:.2f}"]
    print(f"| {' | '.join(cells)} |{'' if met else f' below {target}'}")
    return met


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("This benchmark needs a GPU, and a PyTorch built with CUDA.")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; microseconds a layer")
    columns = [f"PyTorch, {case} | cuport | Ratio" for case in ("alone", "one of 8")]
    print(f"| Shape | Type | MB | {' | '.join(columns)} |")
    print("|---" * 9 + "|")
    met = [compare(shape, dtype) for dtype in (torch.float32, torch.float16) for shape in SHAPES]
    print(f"{sum(met)} of {len(met)} cases meet their targets")


if __name__ == "__main__":
    main()
