"""Times cuport's forward pass beside PyTorch's, and holds it to its targets.

    python3 bench/forward/peers.py build/bin/forward_bench [--cpu]

On the GPU the peer is the better of cuBLAS and torch.compile, and both sides are timed as the
median of 15 replays of a graph of eight calls. Each peer compiles in a process of its own; they
are timed one at a time, once all have compiled. The exit status is 1 if a target is missed.
"""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

CALLS = 8


@dataclass(frozen=True)
class Problem:
    networks: int
    rows: int
    widths: tuple[int, ...]


LARGE = Problem(1, 4096, (784, 512, 64, 10))
# How many times as fast as the peer cuport is to be on an H100, in float and in double.
TARGETS: dict[Problem, dict[str, float]] = {
    Problem(1, 1, (4096, 4096)): {"float": 1, "double": 1},
    Problem(1, 1, (64, 64, 64, 8)): {"float": 2, "double": 1},
    Problem(1, 65536, (32, 64, 64, 8)): {"float": 1.5, "double": 1},
    Problem(10000, 1, (8, 32, 32, 4)): {"float": 2, "double": 1.7},
    Problem(10000, 64, (8, 16, 16, 2)): {"float": 5, "double": 1.7},
    LARGE: {"float": 1, "double": 1},
}
CPU_TARGETS = {LARGE: {"float": 0.9}}
CASES = [(kind, problem) for kind in ("float", "double") for problem in TARGETS]


def torch_forward(kind: str, problem: Problem, device: str) -> Callable[[], Any]:
    import torch

    def draw(*shape: int) -> Any:
        return torch.randn(problem.networks, *shape, device=device, dtype=getattr(torch, kind))

    layers = [
        (draw(inputs, outputs), draw(1, outputs)) for inputs, outputs in pairwise(problem.widths)
    ]
    samples = draw(problem.rows, problem.widths[0])
    single = [(weights[0], bias[0, 0]) for weights, bias in layers]

    def network() -> Any:
        values = samples[0]
        for weights, bias in single:
            values = torch.addmm(bias, values, weights).sigmoid()
        return values

    def population() -> Any:
        values = samples
        for weights, bias in layers:
            values = torch.baddbmm(bias, values, weights).sigmoid()
        return values

    return network if problem.networks == 1 else population


def serve_gpu_peer(kind: str, problem: Problem, parent: Connection) -> None:
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"  # The processes already fill the cores.
    import torch
    from graph_timer import GraphTimer

    warnings.filterwarnings("ignore", "TensorFloat32")  # Neither side gives up float's precision.
    forward = torch_forward(kind, problem, "cuda")
    compiled = torch.compile(forward, dynamic=False)
    timers = [
        GraphTimer(CALLS, lambda _: forward(), keep_results=False),
        GraphTimer(CALLS, lambda _: compiled(), keep_results=False),
    ]
    parent.send("compiled")
    parent.recv()
    parent.send(min(timer.microseconds() for timer in timers for _ in range(2)))
    parent.recv()  # Leaving would disturb the next peer's timing.


def gpu_peers(pause: bool) -> list[float]:
    context = multiprocessing.get_context("spawn")
    workers = []
    for kind, problem in CASES:
        ours, theirs = context.Pipe()
        process = context.Process(target=serve_gpu_peer, args=(kind, problem, theirs), daemon=True)
        process.start()
        theirs.close()
        workers.append((process, ours))
    for _, pipe in workers:
        pipe.recv()
    if pause:
        sys.stdin.readline()
    times = []
    for _, pipe in workers:
        pipe.send("time")
        times.append(float(pipe.recv()))
    for _, pipe in workers:
        pipe.send("leave")
    for process, _ in workers:
        process.join()
    return times


def cpu_peer(kind: str, problem: Problem) -> float:
    forward = torch_forward(kind, problem, "cpu")

    def once() -> float:
        start = time.perf_counter()
        forward()
        return (time.perf_counter() - start) * 1e6

    once()
    return statistics.median(once() for _ in range(9))


def cuport_times(program: str, place: str) -> dict[tuple[str, Problem], tuple[float, float]]:
    table = subprocess.run([program, place], check=True, stdout=subprocess.PIPE, text=True).stdout
    times = {}
    for line in table.splitlines():
        kind, networks, rows, widths, fast, reproducible = line.split(",")
        problem = Problem(int(networks), int(rows), tuple(map(int, widths.split())))
        times[kind, problem] = (float(fast), float(reproducible))
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description="Times the forward pass beside PyTorch's.")
    parser.add_argument("program", help="the path of forward_bench")
    parser.add_argument("--cpu", action="store_true", help="compare on the CPU")
    parser.add_argument("--pause", action="store_true", help="read a line before timing the GPU")
    arguments = parser.parse_args()

    if arguments.cpu:
        peers = [cpu_peer(kind, problem) for kind, problem in CASES]
    else:
        peers = gpu_peers(arguments.pause)
    ours = cuport_times(arguments.program, "cpu" if arguments.cpu else "gpu")

    print("| Type | Networks | Rows | Widths | PyTorch | cuport | Ratio | Target | Reproducible |")
    print("|---" * 9 + "|")
    targets = CPU_TARGETS if arguments.cpu else TARGETS
    missed = False
    for (kind, problem), peer in zip(CASES, peers, strict=True):
        fast, reproducible = ours[kind, problem]
        target = targets.get(problem, {}).get(kind)
        short = target is not None and peer / fast < target
        missed = missed or short
        print(
            f"| {kind} | {problem.networks:,} | {problem.rows:,} "
            f"| {', '.join(map(str, problem.widths))} | {peer:,.1f} | {fast:,.1f} "
            f"| {peer / fast:.2f} | {target or ''}{' (missed)' if short else ''} "
            f"| {reproducible:,.1f} |"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
