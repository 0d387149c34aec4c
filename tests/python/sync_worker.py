"""One process of test_sync.py: sync_worker.py BACKEND DEVICE STORE RANK ROWS...

Each process also runs PyTorch's layer on the whole batch, and compares its own part with that.
"""

from __future__ import annotations

import copy
import datetime
import gc
import sys
from pathlib import Path

import torch
from cuport.torch import SyncBatchNorm, convert, report
from layers import assert_near, make_pair
from models import SUBCLASSES, Cloud, Network, Sparse
from torch import distributed, nn

CHANNELS = 5


def collectives_in(profile: torch.autograd.profiler.profile) -> list[str]:
    return [event.name for event in profile.function_events if event.name.startswith("c10d::")]


def check_step(device: str, rows: list[int], inner: tuple[int, ...], dtype: torch.dtype) -> None:
    rank = distributed.get_rank()
    local, whole = make_pair(CHANNELS, 0.1, device, dtype)
    layer = SyncBatchNorm.convert_sync_batchnorm(local)
    whole_x = (torch.randn(sum(rows), CHANNELS, *inner) * 3 + 100).to(dtype).double()
    whole_d_y = torch.randn_like(whole_x)
    whole_x.requires_grad_()
    whole_y = whole(whole_x.flatten(2) if inner else whole_x).view_as(whole_x)
    whole_y.backward(whole_d_y)

    # A process without rows is likely to make an input that asks for no gradient.
    x = whole_x.detach().split(rows)[rank].to(device, dtype).requires_grad_(rows[rank] > 0)
    with torch.autograd.profiler.profile() as forward:
        y = layer(x)
    with torch.autograd.profiler.profile() as backward:
        y.backward(whole_d_y.split(rows)[rank].to(device, dtype))
    assert collectives_in(forward) == ["c10d::allgather_"]
    assert collectives_in(backward) == ["c10d::allreduce_"]

    assert_near(y, whole_y.split(rows)[rank], dtype)
    if x.requires_grad:
        assert whole_x.grad is not None
        assert_near(x.grad, whole_x.grad.split(rows)[rank], dtype)
    for ours, theirs in zip(layer.parameters(), whole.parameters()):
        distributed.all_reduce(ours.grad)
        assert_near(ours.grad, theirs.grad, dtype)
    for buffer, expected in zip(layer.buffers(), whole.buffers()):
        assert_near(buffer, expected, dtype)


def check_data_parallel(device: str, rows: list[int]) -> None:
    local, whole = make_pair(CHANNELS, 0.1, device, torch.float64)
    model = nn.parallel.DistributedDataParallel(SyncBatchNorm.convert_sync_batchnorm(local))
    x = torch.randn(sum(rows), CHANNELS, dtype=torch.float64)
    model(x.split(rows)[distributed.get_rank()].to(device)).square().sum().backward()
    (whole(x).square().sum() / len(rows)).backward()
    for ours, theirs in zip(model.parameters(), whole.parameters()):
        assert_near(ours.grad, theirs.grad, torch.float64)


def check_residual(device: str, rows: list[int]) -> None:
    rank = distributed.get_rank()
    for name, activation in (("relu", nn.ReLU()), ("silu", nn.SiLU()), (None, nn.Identity())):
        layer = SyncBatchNorm(CHANNELS, device=device, dtype=torch.float64, activation=name)
        whole = torch.randn(2, sum(rows), CHANNELS, 2, 3, dtype=torch.float64, requires_grad=True)
        part = whole.detach().split(rows, 1)[rank].to(device).requires_grad_()
        activation(nn.BatchNorm2d(CHANNELS).double()(whole[0]) + whole[1]).square().sum().backward()
        layer(part[0], part[1]).square().sum().backward()
        assert whole.grad is not None
        assert_near(part.grad, whole.grad.split(rows, 1)[rank], torch.float64)


def check_converted(device: str, rows: list[int]) -> None:
    """Only the first process has a hook, so the others fuse more."""
    rank, plain = distributed.get_rank(), Network().double()
    model = convert(SyncBatchNorm.convert_sync_batchnorm(copy.deepcopy(plain))).to(device)
    if rank == 0:
        model.blocks[1].bn1.register_forward_hook(lambda _layer, _x, y: y + 0)
    for _ in range(3):
        x = torch.randn(sum(rows), 3, 5, 5, dtype=torch.float64)
        model(x.split(rows)[rank].to(device)).sin().sum().backward()
        plain(x).sin().sum().backward()
    assert report(model)["blocks.0.bn2"] == (True, True, "relu", None)
    for ours, theirs in zip(model.parameters(), plain.parameters()):
        distributed.all_reduce(ours.grad)
        assert_near(ours.grad, theirs.grad, torch.float32)
    for buffer, expected in zip(model.buffers(), plain.buffers()):
        assert_near(buffer, expected, torch.float32)


def check_subclasses(device: str, rows: list[int]) -> None:
    whole = torch.randn(sum(rows), CHANNELS)
    x = whole.split(rows)[distributed.get_rank()].to(device)
    made = [kind(CHANNELS, momentum=1.0) for kind in SUBCLASSES]
    for layer in (*made, nn.LazyBatchNorm1d(momentum=1.0)):
        SyncBatchNorm.convert_sync_batchnorm(layer).to(device)
        layer(Cloud(x) if isinstance(layer, Sparse) else x)
        assert_near(layer.running_mean, whole.mean(0), torch.float32)


def check_no_rows_anywhere(device: str) -> None:
    layer = SyncBatchNorm(CHANNELS, device=device)
    layer(torch.empty(0, CHANNELS, device=device)).sum().backward()
    assert_near(layer.running_var, torch.ones(CHANNELS), torch.float64)
    assert_near(layer.weight.grad, torch.zeros(CHANNELS), torch.float64)


def main() -> None:
    backend, device, store, rank, *counts = sys.argv[1:]
    rows = [int(count) for count in counts]
    distributed.init_process_group(
        backend,
        Path(store).as_uri(),
        datetime.timedelta(seconds=240),
        world_size=len(rows),
        rank=int(rank),
    )
    torch.manual_seed(0)
    check_step(device, rows, (), torch.float64)
    check_step(device, rows, (), torch.float32)
    check_step(device, rows, (2, 3), torch.float64)
    check_data_parallel(device, rows)
    check_residual(device, rows)
    check_converted(device, rows)
    check_subclasses(device, rows)
    check_no_rows_anywhere(device)
    # A thread of gloo's that frees a tensor while Python shuts down aborts the process.
    distributed.barrier()
    gc.collect()
    distributed.destroy_process_group()
    print("agrees")


if __name__ == "__main__":
    main()
