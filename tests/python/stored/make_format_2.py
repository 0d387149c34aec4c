"""Stores converted models as a user would: make_format_2.py FILE, with commit 5f7f9a8 installed.

tests/python must be on the path. Beside each model are the plain one, an input, and the number of
activations that the release fused.
"""

from __future__ import annotations

import copy
import sys

import torch
from cuport.torch import BatchNorm, SyncBatchNorm, convert
from layers import randomize
from models import Functional, Network, Renamed
from torch import nn


def chain() -> nn.Sequential:
    shared = nn.SiLU(inplace=True)
    return nn.Sequential(
        *(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.LeakyReLU(0.25)),
        *(nn.BatchNorm1d(4), shared, nn.BatchNorm1d(4), shared),
    )


def main() -> None:
    torch.manual_seed(0)
    rows, images = torch.randn(6, 3), torch.randn(2, 3, 5, 5)
    synchronize = SyncBatchNorm.convert_sync_batchnorm
    cases = {
        "chains": (chain(), convert, rows, 3),
        "traced": (Network(), lambda model: convert(model, trace=True), images, 6),
        "subclasses": (nn.Sequential(Renamed(3), Functional(3)), convert, rows, 0),
        "synchronized": (chain().append(Renamed(4)), lambda m: convert(synchronize(m)), rows, 3),
        "by hand": (chain()[:3], by_hand, rows, 1),
    }
    stored = {}
    for name, (plain, change, x, fused) in cases.items():
        for layer in plain.modules():
            if hasattr(layer, "running_var"):
                randomize(layer)
        model = change(copy.deepcopy(plain).eval())
        model(x)
        stored[name] = {"model": model, "plain": plain, "x": x, "fused": fused}
    torch.save(stored, sys.argv[1])


def by_hand(model: nn.Sequential) -> nn.Sequential:
    layer = BatchNorm(4, negative_slope=0.25).eval()
    layer.load_state_dict(model[1].state_dict())
    return nn.Sequential(model[0], layer)


if __name__ == "__main__":
    main()
