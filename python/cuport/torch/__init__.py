"""cuport for PyTorch: building extensions, and fused batch norm."""

from __future__ import annotations

from typing import TYPE_CHECKING

try:
    import torch as _torch  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "torch":
        raise
    raise ModuleNotFoundError(
        "cuport.torch needs PyTorch, which is not installed. In a setup.py, install PyTorch and "
        "cuport first, and give pip --no-build-isolation.",
        name="torch",
    ) from None

from . import _stored
from ._convert import convert
from ._layers import BatchNorm, BatchNorm2d, BatchNorm3d, SyncBatchNorm
from ._report import Fusion, Report, report
from ._revert import _adapted, revert
from ._site import _converted
from ._stored import _restore
from ._warning import ConversionWarning

__all__ = [
    "BatchNorm",
    "BatchNorm2d",
    "BatchNorm3d",
    "BuildExtension",
    "ConversionWarning",
    "Fusion",
    "Report",
    "SyncBatchNorm",
    "convert",
    "load",
    "load_inline",
    "report",
    "revert",
]

# torch.save(model) stores the module of each of these, which later releases must then keep.
for _named in (BatchNorm, BatchNorm2d, BatchNorm3d, SyncBatchNorm, _adapted, _converted, _restore):
    _named.__module__ = __name__

if TYPE_CHECKING:
    from ._build import BuildExtension
    from ._jit import load, load_inline
else:

    def __getattr__(name: str) -> object:
        # On first use, so that the layers work without setuptools.
        if name == "BuildExtension":
            from ._build import BuildExtension

            return BuildExtension
        if name in ("load", "load_inline"):
            from . import _jit

            return getattr(_jit, name)
        if name == "FusedActivation":  # Pickles of format 2 ask for it.
            return _stored.StoredActivation
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
