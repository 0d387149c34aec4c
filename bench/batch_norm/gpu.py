"""Times cuport's batch norm beside PyTorch's kernel, cuDNN and torch.compile, on one GPU.

Usage: gpu.py LIBRARY [ROWSxCHANNELS...]

LIBRARY is the built batch_norm_timings module. Extra shapes are timed against the eager peers and
left out of the targets. Every figure is the median of 15 replays of a CUDA graph whose calls
rotate over 300 MB of inputs. Exits with 1 if a target is missed.
"""

from __future__ import annotations

import ctypes
import multiprocessing
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from graph_timer import GraphTimer

SHAPES = [
    (4096, 64),
    (100_000, 32),
    (200_000, 96),
    (1_000_000, 16),
    (1_000_000, 64),
    (250_000, 256),
    (50_000, 1024),
    (300_000, 35),
]
TYPES = {4: torch.float32, 2: torch.float16}
ROTATED_BYTES = 300_000_000
LARGE_BYTES = 50_000_000
MOMENTUM, EPSILON, SLOPE = 0.1, 1e-5, 0.1


@dataclass(frozen=True)
class Case:
    rows: int
    channels: int
    element_size: int

    @property
    def size(self) -> int:
        return self.rows * self.channels * self.element_size

    def random(self) -> Any:
        return torch.randn(self.rows, self.channels, device="cuda", dtype=TYPES[self.element_size])

    def layer(self) -> list[Any]:
        return [torch.rand(self.channels, device="cuda") + 0.5 for _ in range(4)]


@dataclass
class Result:
    case: Case
    copy: float
    forward: float
    backward: float
    inference: float
    forward_peers: dict[str, float]
    backward_peers: dict[str, float]

    @property
    def forward_gain(self) -> float:
        return min(self.forward_peers.values()) / self.forward

    @property
    def backward_gain(self) -> float:
        return min(self.backward_peers.values()) / self.backward


def microseconds(calls: int, call: Callable[[int], object]) -> float:
    return GraphTimer(calls, call, keep_results=True).microseconds()


def compiled_forward() -> Any:
    def forward(x: Any, weight: Any, bias: Any, mean: Any, variance: Any) -> Any:
        functional = torch.nn.functional
        normal = functional.batch_norm(x, mean, variance, weight, bias, True, MOMENTUM, EPSILON)
        return functional.leaky_relu(normal, SLOPE)

    torch.compiler.reset()
    return torch.compile(forward, dynamic=False)


def fill_compile_cache(case: Case) -> None:
    compiled_forward()(case.random(), *case.layer())


def measure(library: ctypes.CDLL, case: Case, with_compile: bool) -> Result:
    aten = torch.ops.aten
    sets = max(2, min(128, ROTATED_BYTES // case.size + 1))
    x, dy = ([case.random() for _ in range(sets)] for _ in range(2))
    layer = weight, _, mean, variance = case.layer()

    def image(tensor: Any) -> Any:
        return tensor.view(1, case.rows, 1, case.channels).permute(0, 3, 1, 2)

    def native(i: int) -> Any:
        return aten.native_batch_norm(x[i], *layer, True, MOMENTUM, EPSILON)

    def cudnn(i: int) -> Any:
        return aten.cudnn_batch_norm(image(x[i]), *layer, True, MOMENTUM, EPSILON)

    _, *saved, reserve = cudnn(0)
    state = (weight, mean, variance, *saved)

    def native_backward(i: int) -> Any:
        return aten.native_batch_norm_backward(dy[i], x[i], *state, True, EPSILON, [True] * 3)

    def cudnn_backward(i: int) -> Any:
        return aten.cudnn_batch_norm_backward(image(x[i]), image(dy[i]), *state, EPSILON, reserve)

    forward: dict[str, Callable[[int], object]] = {"PyTorch": native, "cuDNN": cudnn}
    if with_compile:
        compiled = compiled_forward()
        forward["compile"] = lambda i: compiled(x[i], *layer)
    backward = {"PyTorch": native_backward, "cuDNN": cudnn_backward}

    # The driver's copy is slow at some sizes, so the floor is the faster of it and a kernel.
    copy = min(microseconds(sets, lambda i: x[i].clone()), microseconds(sets, lambda i: -x[i]))
    ours = (ctypes.c_double * 3)()
    shape = ctypes.c_int64(case.rows), ctypes.c_int64(case.channels)
    if library.time_batch_norm(*shape, case.element_size, ours) != 0:
        sys.exit(2)
    return Result(
        case,
        copy,
        ours[0],
        ours[1],
        ours[2],
        {name: microseconds(sets, call) for name, call in forward.items()},
        {name: microseconds(sets, call) for name, call in backward.items()},
    )


def row(result: Result) -> str:
    def ours(time: float) -> str:
        return f"{time:.1f} ({time / result.copy:.2f})"

    def best(peers: dict[str, float]) -> str:
        name = min(peers, key=lambda peer: peers[peer])
        return f"{peers[name]:.1f} {name}"

    case = result.case
    cells = [
        f"{case.rows:,} x {case.channels:,}",
        "float" if case.element_size == 4 else "half",
        f"{result.copy:.1f}",
        ours(result.forward),
        best(result.forward_peers),
        ours(result.backward),
        best(result.backward_peers),
        ours(result.inference),
    ]
    return "| " + " | ".join(cells) + " |"


def report_targets(results: list[Result]) -> bool:
    large = [each for each in results if each.case.size >= LARGE_BYTES]
    forward = [each.forward_gain for each in results]
    backward = [each.backward_gain for each in results]
    at_least = [
        ("forward, least speed-up", min(forward), 1.0),
        ("forward, geometric mean", statistics.geometric_mean(forward), 1.3),
        ("backward, least speed-up", min(backward), 1 / 1.03),
        ("backward, geometric mean", statistics.geometric_mean(backward), 1.15),
    ]
    at_most = [
        ("forward, most copies from 50 MB", max(r.forward / r.copy for r in large), 1.5),
        ("inference, most copies from 50 MB", max(r.inference / r.copy for r in large), 1.1),
    ]
    verdicts = [(*target, target[1] >= target[2]) for target in at_least]
    verdicts += [(*target, target[1] <= target[2]) for target in at_most]
    for name, value, bound, met in verdicts:
        print(f"{name}: {value:.3f} {'meets' if met else 'MISSES'} {bound:.2f}")
    return all(met for *_, met in verdicts)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    library = ctypes.CDLL(sys.argv[1])
    cases = [Case(*shape, size) for size in TYPES for shape in SHAPES]
    extra_shapes = [shape.split("x") for shape in sys.argv[2:]]
    extra = [Case(int(n), int(c), size) for size in TYPES for n, c in extra_shapes]
    with multiprocessing.get_context("spawn").Pool(8) as pool:
        pool.map(fill_compile_cache, cases, chunksize=1)

    print(torch.cuda.get_device_name(), torch.__version__, "cuDNN", torch.backends.cudnn.version())
    print("Microseconds, and in brackets the time in copies.")
    print("| Shape | Type | Copy | Forward | Best peer | Backward | Best peer | Inference |")
    results = []
    for case in cases + extra:
        results.append(measure(library, case, case in cases))
        print(row(results[-1]), flush=True)
    return 0 if report_targets(results[: len(cases)]) else 1


if __name__ == "__main__":
    sys.exit(main())
