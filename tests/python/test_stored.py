"""What users stored with a release opens. stored/make.py and make_format_2.py wrote the files."""

import copy
import pickle
from pathlib import Path

import pytest
import torch
from cuport.torch import SyncBatchNorm, convert, report, revert
from layers import assert_near
from torch import nn

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("mode", ["training", "evaluation"])
def test_opens_what_the_first_release_stored(mode):
    stored = torch.load(STORED / "0.1.0" / "layers.pt", weights_only=False)
    parts = nn.Linear(3, 4), nn.BatchNorm1d(4), nn.LeakyReLU(0.25), nn.BatchNorm1d(4), nn.ReLU()
    fresh = convert(nn.Sequential(*parts))
    fresh.load_state_dict(stored["state_dict"])
    assert isinstance(stored["synchronized"][1], SyncBatchNorm)
    reverted = revert(copy.deepcopy(stored["model"]))
    assert isinstance(reverted[2], nn.LeakyReLU)
    models = [stored["model"], stored["synchronized"], fresh, reverted]
    program = torch.export.load(STORED / "0.1.0" / f"{mode}.pt2")
    assert "torch.ops.cuport" in program.graph_module.code
    for model in (*(each.train(mode == "training") for each in models), program.module()):
        assert_near(model(stored["x"]), stored[mode], torch.float32)


@pytest.mark.parametrize("name", ["chains", "traced", "subclasses", "synchronized", "by hand"])
def test_opens_the_converted_models_of_format_2(name):
    stored = torch.load(STORED / "format-2.pt", weights_only=False)[name]
    loaded, plain, x = stored["model"], stored["plain"], stored["x"]
    again = pickle.loads(pickle.dumps(loaded))
    reverted = revert(copy.deepcopy(loaded))
    for training in (False, True, True):
        expected = plain.train(training)(x)
        for model in (loaded, again, reverted):
            assert_near(model.train(training)(x), expected, x.dtype)
    assert list(loaded.state_dict()) == list(plain.state_dict())
    assert sum(each.activation is not None for each in report(loaded).values()) >= stored["fused"]
    assert b"cuport" not in pickle.dumps(reverted)
    if name in ("chains", "subclasses"):
        assert list(map(type, (loaded, *loaded))) == list(map(type, (plain, *plain)))
