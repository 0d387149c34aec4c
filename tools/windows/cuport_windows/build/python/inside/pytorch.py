"""Tells PyTorch's CPU build, which is the only one that loads, the facts of a machine with CUDA."""

from __future__ import annotations

import os
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from .job import JOB, note

_ARCHITECTURES = "TORCH_CUDA_ARCH_LIST"
# A script that asks for the GPU gets this one, if it is among those that the build is for.
_USUAL_GPU = "86"


def _numbers() -> list[str]:
    return [each.partition("+")[0] for each in JOB["gpus"]]


def _keep_tensors_on_the_cpu(torch: Any) -> None:
    def on_cpu(value: Any) -> Any:
        is_device = isinstance(value, (str, torch.device)) and str(value).split(":")[0] == "cuda"
        return "cpu" if is_device else value

    def call(_: Any, function: Any, __: Any, arguments: Any = (), keywords: Any = None) -> Any:
        if function is torch.device:
            return function(*arguments, **keywords or {})
        renamed = {name: on_cpu(value) for name, value in (keywords or {}).items()}
        return function(*map(on_cpu, arguments), **renamed)

    torch.Tensor.cuda = lambda self, *_, **__: self
    type("OnCpu", (torch.overrides.TorchFunctionMode,), {"__torch_function__": call})().__enter__()


def tell_of_a_gpu(torch: Any) -> None:
    """Only a build is told this. A test would take the CPU's results for the GPU's."""
    number = (_USUAL_GPU if _USUAL_GPU in _numbers() else _numbers()[0]).rstrip("af")
    major, minor = divmod(int(number), 10)
    device = SimpleNamespace(name="NVIDIA GPU", major=major, minor=minor, total_memory=8 << 30)
    answers = {
        "_is_compiled": True, "is_available": True, "device_count": 1, "current_device": 0,
        "get_device_capability": (major, minor), "get_device_properties": device,
        "get_device_name": device.name, "get_arch_list": [f"sm_{each}" for each in _numbers()],
        "init": None, "set_device": None, "synchronize": None,
    }  # fmt: skip
    for name, answer in answers.items():
        setattr(torch.cuda, name, lambda *_, answer=answer, **__: answer)
    torch.backends.cuda.is_built = lambda: True
    torch.version.cuda = JOB["cuda"]
    version = f"{torch.__version__.partition('+')[0]}+cu{JOB['cuda'].replace('.', '')}"
    torch.version.__version__, torch.__version__ = version, type(torch.__version__)(version)
    _keep_tensors_on_the_cpu(torch)


def _default_flags() -> Iterator[str]:
    for each in JOB["gpus"]:
        number, has_ptx, _ = each.partition("+")
        for code in ("sm", "compute") if has_ptx else ("sm",):
            yield f"-gencode=arch=compute_{number},code={code}_{number}"


def tell_of_the_toolkit(cpp_extension: Any) -> None:
    cpp_extension.CUDA_HOME = cpp_extension.CUDA_HOME or os.environ.get("CUDA_HOME")
    pytorchs_flags = cpp_extension._get_cuda_arch_flags

    def flags(given: list[str] | None = None) -> list[str]:
        """The variable stays unset, since scripts give it a default of their own."""
        note(has_cuda=True)
        names_some = any("arch" in each and "EXTENSION_NAME" not in each for each in given or [])
        if names_some or os.environ.get(_ARCHITECTURES, "") not in ("", "native"):
            return list(pytorchs_flags(given))
        note(has_default_gpus=True)
        return list(_default_flags())

    cpp_extension._get_cuda_arch_flags = flags
