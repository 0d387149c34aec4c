"""The compiled module, from python/src. An array is a DLPack capsule or a NumPy array."""

from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, TypeAlias

from torch import Tensor

version: str
with_cuda: bool

def gpu_count() -> int: ...
def resolve_device(name: str, /) -> int: ...
def connect_pytorch(
    torch: ModuleType, current_stream: Callable[[int], int], exchange_capsule: object
) -> bool:
    """Comes before any call with tensors. Returns whether DLPack's C functions will be used."""

TRAIN: int
INFER: int
APPLY: int
BACKWARD: int
INFERENCE_BACKWARD: int
BACKWARD_REDUCE: int
BACKWARD_APPLY: int

STATISTICS_ROWS: int
ALL_SAVED_ROWS: int

LEAKY_RELU: int
RELU6: int
SILU: int
GELU: int
HARD_SWISH: int

def is_plain(x: object, /) -> bool:
    """Whether it is an ordinary tensor on the CPU or a GPU, whose memory holds its values."""

def is_like(other: object, x: Tensor, /) -> bool:
    """Whether `other` is plain, and has the shape, type and device of `x`."""

def batch_norm_forward(
    step: int,
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    settings: tuple[float, float, float, int],
    residual: Tensor | None = None,
    saved_rows: int = 0,
    moments: Tensor | None = None,
    reuse_workspace: bool = True,
) -> tuple[Tensor, Tensor | None]:
    """Runs TRAIN, INFER or APPLY. Returns the output and `saved`.

    Its rows are the mean, the inverse deviation, and then copies of the four arrays given here.
    """

def batch_norm_backward(
    step: int,
    x: Tensor,
    d_y: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    saved: Tensor | None,
    settings: tuple[float, float, float, int],
    wanted: tuple[bool, ...],
    residual: Tensor | None = None,
    y: Tensor | None = None,
    sums: Tensor | None = None,
    reuse_workspace: bool = True,
) -> tuple[Tensor | None, Tensor | None, Tensor | None, Tensor | None]:
    """Runs a backward step. Returns the `wanted` ones of the gradients of x, weight and bias.

    The fourth is the residual's, if `residual` is given, or the output `y` in its place. The
    copies in `saved`, if it has them, stand in for the four arrays.
    """

def batch_norm_statistics(x: Tensor, moments: Tensor, /) -> None: ...
def batch_norm_merge(parts: Tensor, moments: Tensor, /) -> None: ...

_Arrays: TypeAlias = tuple[Tensor | None, Tensor | None, Tensor | None, Tensor | None]

def connect_flow(callbacks: object, /) -> None:
    """Comes before any of the functions from here to `enter`. src/context.hpp lists the names."""

def is_transformed() -> bool:
    """Whether a tracer, a transform or a dispatch mode needs to see each operator."""

def needs_pytorchs_operators() -> bool:
    """That, or hooks get the tensors that are saved for backward."""

class Call:
    """One call of a layer. Only its first run updates the running statistics."""

    def __init__(
        self,
        x: Tensor,
        arrays: _Arrays,
        count: Tensor | None,
        training: bool,
        eps: float,
        momentum: float,
        together: tuple[Tensor, object] | None = None,
    ) -> None: ...
    @property
    def sources(self) -> tuple[Tensor, Tensor | None, Tensor | None]: ...
    def again(self, x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Call: ...
    def run(
        self, residual: Tensor | None = None, activation: tuple[float, int] | None = None
    ) -> Tensor: ...

def usual_call(layer: object, x: object, /) -> Call | None:
    """None unless the kernels take the layer's tensors and `x` as they are."""

def state_of(layer: object, /) -> tuple[_Arrays, Tensor | None, bool]:
    """The arrays, the count of batches and `training`, as PyTorch's forward would use them now."""

def momentum_of(momentum: float | None, count: Tensor | None) -> float: ...
def record_forward(ctx: Any, *inputs: Any) -> Any: ...
def record_backward(ctx: Any, *gradients: Any) -> Any: ...

class Record:
    """What is known of one converted module."""

    outcome: tuple[Any, ...]
    """Of its latest call: whether on the kernels, a reason, and any residual and activation."""

    def __init__(self, fuses: bool, /) -> None: ...
    @property
    def fuses(self) -> bool: ...

# Those that may return None then leave the call to PyTorch.
def normalize_as(record: Record, layer: object, x: object) -> Tensor | None: ...
def normalize_with(
    record: Record,
    x: object,
    arrays: _Arrays,
    training: bool,
    eps: object,
    momentum: object,
    mode: bool,
) -> Tensor | None: ...
def normalize_together(record: Record, call: Call, /) -> Tensor: ...
def fuse_or_close(
    function: object, args: tuple[object, ...], keywords: dict[str, object], /
) -> Tensor | None: ...
def add_directly(first: object, second: object, in_place: bool) -> Tensor | None: ...
def close_everything(reason: str, /) -> None: ...
def close_one(tensor: Tensor, is_held: bool, /) -> None: ...
def stop_watching_if_idle() -> None: ...
def enter(
    module: object, args: tuple[object, ...], keywords: dict[str, object], otherwise: object, /
) -> Any:
    """Calls a converted module, or returns `otherwise` if PyTorch is to."""

def forward_of(
    record: Record, layer: object, args: tuple[object, ...], keywords: dict[str, object], /
) -> Any:
    """Its forward pass alone, without hooks."""

class DenseShape:
    def __init__(self, widths: list[int], activations: list[int], /) -> None: ...
    def parameter_count(self) -> int: ...
    def workspace_size(self, y: object, lane: int, /) -> int: ...
    def run(
        self, parameters: object, x: object, y: object, workspace: object, mode: int, lane: int, /
    ) -> None: ...

class Generation:
    def __init__(
        self,
        genomes: Iterable[tuple[int, object]],
        input_ids: list[int],
        output_ids: list[int],
        recurrent: bool,
        /,
    ) -> None: ...
    def __len__(self) -> int: ...
    def activation_names(self) -> dict[str, int]: ...
    def aggregation_names(self) -> dict[str, int]: ...

class _Networks:
    def __init__(self, genomes: Generation, device: int, /) -> None: ...
    def start(self, batch: int, /) -> None: ...
    def state(self, lane: int, /) -> bytes: ...
    def resume(self, batch: int, state: bytes, /) -> None: ...
    def activate(
        self, x: object, y: object, active: object, reproducible: bool, lane: int, /
    ) -> None: ...
    def reset(self, which: object, lane: int, /) -> None: ...

class FloatNetworks(_Networks): ...
class DoubleNetworks(_Networks): ...
