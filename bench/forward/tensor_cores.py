"""Times cuport.dense.forward beside a fused Triton kernel of the same accuracy.

Usage: tensor_cores.py [--fill-cache]

The networks have three sigmoid layers. Triton gets the best of several tiles and warps. Each time
is the median of 15 replays of a graph of eight calls. The floor is the time of a copy of as many
bytes as the call must move. Exits with 1 if a target is missed. --fill-cache only compiles.
"""

from __future__ import annotations

import functools
import itertools
import multiprocessing
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from triton_network import run_fused

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from graph_timer import GraphTimer

TILES_AND_WARPS = [(16, 1), (32, 2), (64, 2), (64, 4), (128, 4), (128, 8)]
# For each precision: the type, cuport's arithmetic, Triton's, and the target's geometric mean.
PRECISIONS = {
    "float": (torch.float32, "fast", "tf32x3", 1.3),
    "TF32": (torch.float32, "tf32", "tf32", None),
    "half": (torch.float16, "fast", "tf32", 1.5),
}


class Case(NamedTuple):
    networks: int
    rows: int
    widths: tuple[int, ...]

    def arrays(self, dtype: Any) -> tuple[Any, Any]:
        count = sum((a + 1) * b for a, b in itertools.pairwise(self.widths))
        draw = functools.partial(torch.randn, self.networks, device="cuda", dtype=dtype)
        return draw(count), draw(self.rows, self.widths[0])


TARGETS = [
    Case(1, 65536, (32, 64, 64, 8)),
    Case(1, 2**20, (32, 64, 64, 8)),
    Case(1, 2**20, (64, 128, 128, 16)),
    Case(10000, 64, (8, 16, 16, 2)),
    Case(1000, 1024, (24, 64, 64, 4)),
]
UNEVEN = [Case(1, 2**20, (27, 50, 43, 5)), Case(1, 2**20, (50, 100, 90, 10))]


def microseconds(call: Callable[[], Any]) -> float:
    return GraphTimer(8, lambda _: call(), keep_results=False).microseconds()


def peers_of(case: Case, precision: str, parameters: Any, x: Any) -> list[Callable[[], Any]]:
    return [
        functools.partial(run_fused, parameters, x, case.widths, PRECISIONS[precision][2], *plan)
        for plan in TILES_AND_WARPS
        if plan[0] <= case.rows and (plan[1] >= 4 or max(case.widths) <= 64)
    ]


def fill_cache(case: Case, precision: str) -> None:
    for peer in peers_of(case, precision, *case.arrays(PRECISIONS[precision][0])):
        peer()


def error_of(y: Any, case: Case, parameters: Any, x: Any) -> float:
    values, rest = x[:, :4096].double(), parameters.double()
    for inputs, outputs in itertools.pairwise(case.widths):
        weights, bias, rest = rest.tensor_split([inputs * outputs, (inputs + 1) * outputs], 1)
        values = (values @ weights.unflatten(1, (outputs, inputs)).mT + bias[:, None]).sigmoid()
    return float((y[:, :4096] - values).norm() / values.norm())


def speed_up(case: Case, precision: str) -> float:
    from cuport import dense

    dtype, arithmetic, *_ = PRECISIONS[precision]
    parameters, x = case.arrays(dtype)
    ours = functools.partial(dense.forward, parameters, x, case.widths, arithmetic=arithmetic)
    peers = peers_of(case, precision, parameters, x)
    y = ours()
    half_the_bytes = x.new_empty((parameters.numel() + x.numel() + y.numel()) // 2)
    floor, theirs = microseconds(half_the_bytes.clone), min(map(microseconds, peers))
    time = microseconds(ours)
    errors = [error_of(each, case, parameters, x) for each in (peers[0](), y)]
    print(
        f"| {precision} | {case.networks:,} | {case.rows:,} | {', '.join(map(str, case.widths))} "
        f"| {theirs:.1f} | {time:.1f} | {theirs / time:.2f} | {floor:.1f} "
        f"| {errors[0]:.0e} | {errors[1]:.0e} |",
        flush=True,
    )
    return theirs / time


def main() -> int:
    if sys.argv[1:] == ["--fill-cache"]:
        with multiprocessing.get_context("spawn").Pool(6) as pool:
            pool.starmap(fill_cache, itertools.product(TARGETS + UNEVEN, PRECISIONS), 1)
        return 0
    print(torch.cuda.get_device_name(), torch.__version__)
    print("| Type | Networks | Rows | Widths | Triton | cuport | Ratio | Floor | Errors |")
    all_met = True
    for precision, (*_, target) in PRECISIONS.items():
        gains = [speed_up(case, precision) for case in TARGETS + UNEVEN][: len(TARGETS)]
        mean = statistics.geometric_mean(gains)
        met = target is None or (mean >= target and min(gains) >= 1)
        print(f"{precision}: geometric mean {mean:.2f}, target {target}{'' if met else ' MISSED'}")
        all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
