"""Times one BatchNorm2d with ReLU, both passes, beside eager PyTorch and torch.compile.

Usage: fused_layer.py [--fill-cache] [CHANNELSxSIDE...]

The cases are ResNet-50's shapes for 64 images in bfloat16, in both memory formats, and with a
residual where it has one. Further shapes are left out of the targets. Every figure is the median
of 15 replays of a CUDA graph whose calls rotate over 300 MB of inputs. Exits with 1 if a target is
missed. --fill-cache only compiles.
"""

from __future__ import annotations

import argparse
import multiprocessing
import statistics
import sys
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from graph_timer import GraphTimer

IMAGES = 64
ROTATED_BYTES = 300_000_000
BLOCK_ENDS = [(256, 56), (512, 28), (1024, 14), (2048, 7)]
INNER = [(64, 112), (64, 56), (128, 56), (128, 28), (256, 28), (256, 14), (512, 14), (512, 7)]


class Case(NamedTuple):
    channels: int
    side: int
    channels_last: bool
    residual: bool

    def random(self) -> Any:
        layout = torch.channels_last if self.channels_last else torch.contiguous_format
        x = torch.randn(IMAGES, self.channels, self.side, self.side, device="cuda")
        return x.to(torch.bfloat16, memory_format=layout)

    def inputs(self) -> list[Any]:
        return [self.random().requires_grad_() for _ in range(1 + self.residual)]


class Plain(nn.BatchNorm2d):
    def forward(self, x: Any, residual: Any = None) -> Any:
        y = super().forward(x)
        return (y if residual is None else y.add_(residual)).relu_()


def compiled(case: Case) -> Any:
    torch.compiler.reset()
    return torch.compile(Plain(case.channels).cuda(), dynamic=False)


def both_passes(layer: Any, inputs: list[Any], d_y: Any) -> Any:
    y = layer(*inputs)
    return y.detach(), torch.autograd.grad(y, [*inputs, *layer.parameters()], d_y)


def fill_cache(case: Case) -> None:
    both_passes(compiled(case), case.inputs(), case.random())


def microseconds(layer: Any, sets: list[tuple[list[Any], Any]]) -> float:
    timer = GraphTimer(len(sets), lambda i: both_passes(layer, *sets[i]), keep_results=True)
    return timer.microseconds()


def speed_up(case: Case) -> float:
    from cuport.torch import BatchNorm2d

    count = max(2, ROTATED_BYTES // (2 * IMAGES * case.channels * case.side**2) + 1)
    sets = [(case.inputs(), case.random()) for _ in range(count)]
    layers = Plain(case.channels), compiled(case), BatchNorm2d(case.channels, activation="relu")
    eager, inductor, ours = (microseconds(each.cuda(), sets) for each in layers)
    gain = min(eager, inductor) / ours
    layout = "last" if case.channels_last else "first"
    print(
        f"| {case.channels} x {case.side} | {layout} | {'yes' if case.residual else 'no'} "
        f"| {eager:.1f} | {inductor:.1f} | {ours:.1f} | {gain:.2f} |",
        flush=True,
    )
    return gain


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fill-cache", action="store_true")
    parser.add_argument("shapes", nargs="*")
    options = parser.parse_args()
    further = [tuple(map(int, shape.split("x"))) for shape in options.shapes]
    groups = {
        "channels-last": (1.5, [Case(*each, True, False) for each in INNER + BLOCK_ENDS]),
        "channels-first": (1.3, [Case(*each, False, False) for each in INNER + BLOCK_ENDS]),
        "residual": (
            1.15,
            [Case(*each, last, True) for last in (True, False) for each in BLOCK_ENDS],
        ),
    }
    if options.fill_cache:
        with multiprocessing.get_context("spawn").Pool(8) as pool:
            pool.map(fill_cache, [case for _, cases in groups.values() for case in cases], 1)
        return 0

    torch.cuda.set_stream(torch.cuda.Stream())
    print(torch.cuda.get_device_name(), torch.__version__)
    print("| Channels x side | Channels | Residual | Eager | Compiled | cuport | Speed-up |")
    gains = {name: list(map(speed_up, cases)) for name, (_, cases) in groups.items()}
    for channels, side in further:
        for last in (True, False):
            speed_up(Case(channels, side, last, False))
    targets = [
        (f"{name}, geometric mean", statistics.geometric_mean(gains[name]), bound)
        for name, (bound, _) in groups.items()
    ]
    targets.append(
        ("least, with no residual", min(gains["channels-last"] + gains["channels-first"]), 1.15)
    )
    for name, value, bound in targets:
        print(f"{name}: {value:.3f} {'meets' if value >= bound else 'MISSES'} {bound}")
    return 0 if all(value >= bound for _, value, bound in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
