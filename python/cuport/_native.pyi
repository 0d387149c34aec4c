"""The compiled module, from python/src. An array is a DLPack capsule or a NumPy array."""

from collections.abc import Callable, Iterable
from types import ModuleType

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

def batch_norm_ready_on(
    x: object,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    /,
) -> int | None:
    """The GPU's number, or -1 for the CPU.

    None unless the kernels take all these as they are, and each channel has two values or more.
    """

def batch_norm_forward(
    step: int,
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    settings: tuple[float, float, float, int],
    count: Tensor | None = None,
    residual: Tensor | None = None,
    saved_rows: int = 0,
    moments: Tensor | None = None,
    reuse_workspace: bool = True,
) -> tuple[Tensor, Tensor | None]:
    """Runs TRAIN, INFER or APPLY, adding 1 to `count`. Returns the output and `saved`.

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
    overwrite_x: bool = False,
) -> tuple[Tensor | None, Tensor | None, Tensor | None, Tensor | None]:
    """Runs a backward step. Returns the `wanted` ones of the gradients of x, weight and bias.

    The fourth is the residual's, if `residual` is given, or the output `y` in its place. The
    copies in `saved`, if it has them, stand in for the four arrays.
    """

def batch_norm_statistics(x: Tensor, moments: Tensor, /) -> None: ...
def batch_norm_merge(parts: Tensor, moments: Tensor, /) -> None: ...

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
