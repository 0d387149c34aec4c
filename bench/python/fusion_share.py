"""Counts what convert() fuses in 50 models of torchvision, timm and Hugging Face, on any device.

Usage: fusion_share.py [--train] [NAME...]

What could be fused is read from the plain model, without cuport: an activation or an add whose
operand is a batch norm's output, and an activation behind such an add. What was fused is the fall
in the calls of those operators that PyTorch's profiler sees. The outputs are compared too.
Exits with 1 under 95% of the activations, or 90% of the adds.
"""

from __future__ import annotations

import argparse
import copy
import sys
from collections import Counter
from typing import Any

import timm
import torch
import torchvision
import transformers
from cuport.torch import convert, report
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

TORCHVISION = """resnet18 resnet50 resnext50_32x4d densenet121 googlenet inception_v3 mnasnet1_0
    mobilenet_v2 mobilenet_v3_large efficientnet_b0 efficientnet_v2_s regnet_y_400mf vgg11_bn
    shufflenet_v2_x1_0 r2plus1d_18 s3d deeplabv3_mobilenet_v3_large frozen_resnet50"""
TIMM = """resnet26d seresnet33ts resnetv2_50 res2net50_26w_4s resnest14d cspdarknet53 dla34 dpn68
    hrnet_w18_small xception41 legacy_xception ghostnet_100 repvgg_a0 rexnet_100 mixnet_s
    tf_efficientnet_lite0 mobilevit_xxs levit_128s ese_vovnet19b_dw mobilenetv4_conv_small
    convmixer_768_32 regnetx_004"""
HUGGING_FACE = """ResNet RegNet MobileNetV1 MobileNetV2 MobileViT MobileViTV2 Levit SwiftFormer
    RTDetrResNetBackbone Detr"""

ACTIVATIONS = {"relu", "relu6", "hardtanh", "leaky_relu", "silu", "gelu", "hardswish"}
NOT_IN_THE_KERNELS = {"mish", "elu", "selu", "prelu", "sigmoid", "hardsigmoid", "tanh"}


def build(name: str) -> tuple[nn.Module, Tensor]:
    x = torch.randn(2, 3, 64, 64)
    if name == "frozen_resnet50":
        return torchvision.models.resnet50(norm_layer=torchvision.ops.FrozenBatchNorm2d), x
    if name in TORCHVISION.split():
        options: dict[str, Any] = {"weights_backbone": None} if "deeplab" in name else {}
        if name in ("googlenet", "inception_v3"):
            options, x = {"aux_logits": False, "init_weights": False}, torch.randn(2, 3, 96, 96)
        if name in ("r2plus1d_18", "s3d"):
            x = torch.randn(2, 3, *((16, 224, 224) if name == "s3d" else (4, 32, 32)))
        return torchvision.models.get_model(name, **options), x
    if "levit" in name.lower():
        x = torch.randn(2, 3, 224, 224)
    if name not in HUGGING_FACE.split():
        return timm.create_model(name), x
    if name == "Detr":
        backbone = transformers.ResNetConfig(out_features=["stage4"])
        config = transformers.DetrConfig(
            backbone_config=backbone, encoder_layers=1, decoder_layers=1
        )
        return transformers.DetrModel(config), x
    stem = name.removesuffix("Backbone")
    kind = getattr(transformers, name if stem != name else f"{name}Model")
    return kind(getattr(transformers, f"{stem}Config")()), x


def name_of(function: Any) -> str:
    return str(getattr(function, "__name__", "")).rstrip("_")


class Chances(TorchFunctionMode):
    """Follows the plain model's tensors, and counts the operators that directly follow a norm."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: Counter[str] = Counter()
        self.marked: dict[int, tuple[Tensor, str]] = {}

    def mark(self, tensor: Tensor, stage: str = "norm") -> None:
        self.marked[id(tensor)] = (tensor, stage)

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, output = name_of(func), func(*args, **(kwargs or {}))
        stages = [self.marked[id(each)][1] for each in args if id(each) in self.marked]
        if name == "batch_norm":
            self.mark(output)
        elif stages and name in ACTIVATIONS | NOT_IN_THE_KERNELS:
            self.counts["activations"] += 1
            self.marked.pop(id(output), None)
        elif "norm" in stages and name == "add" and all(torch.is_tensor(each) for each in args):
            self.counts["adds"] += 1
            self.mark(output, "sum")
        elif name != "dropout" and func.__name__.endswith("_"):
            self.marked.pop(id(output), None)
        return output


def is_frozen(module: nn.Module) -> bool:
    return "FrozenBatchNorm" in type(module).__name__


def chances_in(model: nn.Module, x: Tensor) -> Counter[str]:
    model, chances = copy.deepcopy(model), Chances()
    for layer in filter(is_frozen, model.modules()):
        layer.register_forward_hook(lambda _layer, _x, y: chances.mark(y))
    with chances:
        model(x)
    return chances.counts


def run(model: nn.Module, x: Tensor) -> tuple[Counter[str], list[Tensor]]:
    """Counts the operators that the model itself calls, and not those inside them."""
    torch.manual_seed(0)
    with torch.autograd.profiler.profile() as profile:
        output = model(x)
    counts: Counter[str] = Counter()
    for event in profile.function_events:
        name = event.name.removeprefix("aten::").rstrip("_")
        if event.cpu_parent is None:
            counts["activations"] += name in ACTIVATIONS
            counts["adds"] += name == "add"
    return counts, [each for each in tree_leaves(output) if torch.is_tensor(each)]


def measure(name: str, training: bool) -> tuple[Counter[str], Counter[str]]:
    torch.manual_seed(0)
    plain, x = build(name)
    plain.train(training)
    unfused, fused = (convert(copy.deepcopy(plain), fuse=fuse) for fuse in (False, True))
    with torch.set_grad_enabled(training):
        chances = chances_in(plain, x)
        for _ in range(2):  # The first call of a converted model differs from the later ones.
            (_, expected), (before, _), (after, found) = (
                run(each, x) for each in (plain, unfused, fused)
            )
            for ours, theirs in zip(found, expected):
                if not (ours - theirs).norm() <= 1e-2 * theirs.norm():
                    raise AssertionError(f"{name}'s output has changed.")
    gains = before - after
    print(
        f"| {name} | {gains['activations']} of {chances['activations']} "
        f"| {gains['adds']} of {chances['adds']} |",
        flush=True,
    )
    if gains != chances:
        print(report(fused), file=sys.stderr)
    return gains, chances


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", action="store_true")
    parser.add_argument("names", nargs="*", default=f"{TORCHVISION} {TIMM} {HUGGING_FACE}".split())
    options = parser.parse_args()
    print("| Model | Activations fused | Adds fused |")
    results = [measure(name, options.train) for name in options.names]
    gains, chances = (sum(each, Counter[str]()) for each in zip(*results))
    verdicts = []
    for kind, target in (("activations", 0.95), ("adds", 0.9)):
        share = gains[kind] / max(chances[kind], 1)
        print(f"{kind}: {gains[kind]} of {chances[kind]}, {share:.1%}; the target is {target:.0%}")
        verdicts.append(share >= target)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
