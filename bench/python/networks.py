"""Times a dozen networks after convert(model), beside eager PyTorch and torch.compile.

Usage: networks.py [--no-compile] [CASE...]

A training step is both passes under autocast; inference has no gradients. All run with
cudnn.benchmark. The three take turns for several rounds, each round timed by the wall clock up to
a synchronisation, and a time is the median round's. Exits with 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import copy
import gc
import statistics
import subprocess
import sys
import time
from typing import Any, Callable, NamedTuple

import timm
import torch
import torchvision
from cuport.torch import convert
from torch import nn

ROUNDS = 7
ROUND_SECONDS = 0.15
HALF, BFLOAT, FLOAT = torch.float16, torch.bfloat16, torch.float32


class Case(NamedTuple):
    network: str
    shape: tuple[int, ...]
    channels_last: bool
    training: bool
    dtype: torch.dtype
    """Autocast's in training, and the model's own in inference."""


CASES = {
    "resnet50-train": Case("resnet50", (256, 3, 224, 224), True, True, BFLOAT),
    "resnet18-train-small": Case("resnet18", (32, 3, 32, 32), False, True, FLOAT),
    "mobilenet-train": Case("mobilenet_v2", (128, 3, 224, 224), False, True, HALF),
    "efficientnet-train-small": Case("efficientnet_b0", (16, 3, 224, 224), True, True, BFLOAT),
    "darknet-train": Case("cspdarknet53", (64, 3, 256, 256), True, True, BFLOAT),
    "video-train": Case("r2plus1d_18", (16, 3, 16, 112, 112), True, True, BFLOAT),
    "audio-train": Case("audio", (64, 64, 4096), False, True, BFLOAT),
    "points-train": Case("points", (200_000, 32), False, True, FLOAT),
    "resnet50-infer": Case("resnet50", (128, 3, 224, 224), True, False, HALF),
    "resnet50-infer-small": Case("resnet50", (1, 3, 224, 224), False, False, FLOAT),
    "regnet-infer": Case("regnety_016", (256, 3, 224, 224), False, False, HALF),
    "frozen-infer": Case("frozen_resnet50", (8, 3, 800, 800), False, False, FLOAT),
}


class Residual(nn.Module):
    def __init__(self, mix: Callable[[], nn.Module], channels: int) -> None:
        super().__init__()
        norms = nn.BatchNorm1d(channels), nn.BatchNorm1d(channels)
        self.body = nn.Sequential(mix(), norms[0], nn.ReLU(), mix(), norms[1])

    def forward(self, x: Any) -> Any:
        return torch.relu(self.body(x) + x)


def build(name: str) -> Any:
    if name == "audio":
        blocks = [
            Residual(lambda: nn.Conv1d(64, 64, 3, padding=1, bias=False), 64) for _ in range(8)
        ]
        return nn.Sequential(nn.Conv1d(64, 64, 1), *blocks, nn.AdaptiveAvgPool1d(1))
    if name == "points":
        blocks = [Residual(lambda: nn.Linear(96, 96, bias=False), 96) for _ in range(6)]
        return nn.Sequential(nn.Linear(32, 96), *blocks, nn.Linear(96, 20))
    if name == "frozen_resnet50":
        return torchvision.models.resnet50(norm_layer=torchvision.ops.FrozenBatchNorm2d)
    if name in torchvision.models.list_models():
        return torchvision.models.get_model(name)
    return timm.create_model(name)


def prepare(case: Case) -> tuple[Any, Any]:
    torch.manual_seed(0)
    model, x = (
        build(case.network).cuda().train(case.training),
        torch.randn(case.shape, device="cuda"),
    )
    if case.channels_last:
        layout = torch.channels_last if x.dim() == 4 else torch.channels_last_3d
        model, x = model.to(memory_format=layout), x.to(memory_format=layout)
    return (model, x) if case.training else (model.to(case.dtype), x.to(case.dtype))


def step(case: Case, model: Any, x: Any) -> Any:
    if not case.training:
        with torch.no_grad():
            return model(x)
    with torch.autocast("cuda", case.dtype, enabled=case.dtype != FLOAT):
        y = model(x)
    y.float().square().mean().backward()
    model.zero_grad()
    return y.detach()


def seconds(case: Case, model: Any, x: Any, steps: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(steps):
        step(case, model, x)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / steps


def peak_bytes(case: Case, model: Any, x: Any) -> int:
    """Above what was held before the step, in which the kernels' kept workspace is not."""
    gc.collect()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_stats()["requested_bytes.all.current"]
    step(case, model, x)
    return int(torch.cuda.memory_stats()["requested_bytes.all.peak"] - before)


def compare(name: str, compiles: bool) -> dict[str, float]:
    """Returns each peer's time over cuport's, and cuport's memory over eager's."""
    case = CASES[name]
    plain, x = prepare(case)
    models = {"eager": plain, "cuport": convert(copy.deepcopy(plain))}
    if compiles:
        torch.compiler.reset()
        models["compiled"] = torch.compile(copy.deepcopy(plain))
    for model in models.values():
        seconds(case, model, x, 3)  # The first steps tune and compile.
    steps = max(2, round(ROUND_SECONDS / seconds(case, plain, x, 2)))
    rounds = [[seconds(case, each, x, steps) for each in models.values()] for _ in range(ROUNDS)]
    times = dict(zip(models, map(statistics.median, zip(*rounds))))
    ratios = {peer: times[peer] / times["cuport"] for peer in models if peer != "cuport"}
    memory = [peak_bytes(case, models[each], x) for each in ("eager", "cuport")]
    cells = [f"{1000 * each:.2f}" for each in times.values()]
    cells += [f"{each:.2f}" for each in ratios.values()]
    cells += [f"{each / 1e6:,.0f}" for each in memory]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return {**ratios, "memory": memory[1] / memory[0]}


def judge(results: dict[str, dict[str, float]]) -> bool:
    def ratios(key: str, training: bool | None = None) -> list[float]:
        chosen = (name for name in results if training in (None, CASES[name].training))
        return [results[name][key] for name in chosen if key in results[name]]

    mean = statistics.geometric_mean
    targets = [
        ("over eager, geometric mean", mean, ratios("eager"), 1.5),
        ("over eager, least", min, ratios("eager"), 1.1),
        ("over torch.compile in training", mean, ratios("compiled", True), 1.1),
        ("over torch.compile in inference", mean, ratios("compiled", False), 0.9),
        ("eager's memory over cuport's, least", min, [1 / each for each in ratios("memory")], 1),
    ]
    verdicts = []
    for text, summary, values, target in targets:
        if values:
            verdicts.append(summary(values) >= target)  # type: ignore[operator]
            print(f"{text}: {summary(values):.3f}, {'met' if verdicts[-1] else 'MISSED'} {target}")  # type: ignore[operator]
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-compile", action="store_true")
    parser.add_argument("--fill-cache", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", default=list(CASES), metavar="CASE")
    options = parser.parse_args()
    if options.fill_cache:
        case = CASES[options.names[0]]
        model, x = prepare(case)
        step(case, torch.compile(model), x)
        return 0
    if not options.no_compile:  # Compiling takes minutes, so each case starts in its own process.
        command = [sys.executable, __file__, "--fill-cache"]
        for process in [subprocess.Popen([*command, name]) for name in options.names]:
            process.wait()
    torch.backends.cudnn.benchmark = True
    print(torch.cuda.get_device_name(), torch.__version__)
    print("Milliseconds of eager, cuport and torch.compile; speed-ups; MB of eager and cuport")
    results = {name: compare(name, not options.no_compile) for name in options.names}
    return 0 if judge(results) else 1


if __name__ == "__main__":
    sys.exit(main())
