"""Evaluates a whole generation of neat-python's genomes at once, on the CPU or a GPU."""

from __future__ import annotations

import operator
import sys
import threading
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _eager, _native

if TYPE_CHECKING:
    import torch

    _Marks = torch.Tensor | ArrayLike | None
    _Shape = tuple[int, int, int]

__all__ = ["Population"]

_CPU = -1
_PICKLED = ("inputs", "outputs", "recurrent", "reproducible", "threads", "device", "generation")
# With these, every node of neat-python's keeps the time constant 1, which only a CTRNN reads.
_WITHOUT_TIME = {"init_mean": 1, "init_stdev": 0, "mutate_rate": 0}


class Population:
    """Networks that compute what neat-python's FeedForwardNetwork or RecurrentNetwork does."""

    def __init__(
        self,
        genomes: Iterable[tuple[int, Any]],
        config: Any,
        device: str | torch.device = "cpu",
        *,
        reproducible: bool = False,
        threads: int | None = None,
    ) -> None:
        """The same as `from_genomes`."""
        settings = config.genome_config
        _require_discrete_time(config)
        if threads is not None and operator.index(threads) < 1:
            raise ValueError(f"`threads` is {threads}, but must be 1 or more.")
        self._threads = threads
        self._inputs = len(settings.input_keys)
        self._outputs = len(settings.output_keys)
        self._recurrent = not settings.feed_forward
        self._reproducible = reproducible
        self._device = _native.resolve_device(str(device))
        self._generation = _native.Generation(
            genomes.items() if isinstance(genomes, Mapping) else genomes,
            list(settings.input_keys),
            list(settings.output_keys),
            self._recurrent,
        )
        if len(self._generation) == 0:
            raise ValueError("`genomes` is empty, but must hold at least one (id, genome) pair.")
        _require_built_in(self._generation.activation_names(), settings.activation_defs)
        _require_built_in(self._generation.aggregation_names(), settings.aggregation_function_defs)

        self._lock = threading.Lock()
        self._packed: dict[str, _native._Networks] = {}
        # The type and batch size of the recurrent episodes under way.
        self._episodes: tuple[str, int] | None = None
        # Packing checks the genomes, so the likelier type is packed now, and the other on demand.
        self._networks("float64" if self._device == _CPU else "float32")

    @classmethod
    def from_genomes(
        cls,
        genomes: Iterable[tuple[int, Any]],
        config: Any,
        device: str | torch.device = "cpu",
        *,
        reproducible: bool = False,
        threads: int | None = None,
    ) -> Population:
        """Takes the arguments that neat-python gives a fitness function, and keeps their order.

        `device` is "cpu", "cuda", "cuda:N" or "auto". With `reproducible`, every CPU and GPU gives
        the same bits. `threads` limits the CPU's; by default OpenMP decides, or PyTorch for
        tensors. A genome that cannot be evaluated raises a ValueError that names it.
        """
        return cls(genomes, config, device, reproducible=reproducible, threads=threads)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            episodes = None
            if self._episodes is not None:
                episodes = (*self._episodes, self._packed[self._episodes[0]].state(self._stream()))
        kept = {name: getattr(self, f"_{name}") for name in _PICKLED}
        return {**kept, "version": 1, "episodes": episodes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != 1:
            raise ValueError("This Population was pickled by a later cuport. Update cuport.")
        vars(self).update({f"_{name}": state[name] for name in _PICKLED})
        self._lock, self._packed, self._episodes = threading.Lock(), {}, None
        if state["episodes"] is not None:
            precision, batch, values = state["episodes"]
            self._networks(precision).resume(batch, values)
            self._episodes = (precision, batch)

    def __len__(self) -> int:
        return len(self._generation)

    def __repr__(self) -> str:
        kind = "recurrent" if self._recurrent else "feed-forward"
        return (
            f"<Population of {len(self)} {kind} networks, {self._inputs} inputs, "
            f"{self._outputs} outputs, on {self.device}>"
        )

    @property
    def device(self) -> str:
        """Where the networks run: "cpu" or "cuda:N"."""
        return "cpu" if self._device == _CPU else f"cuda:{self._device}"

    @overload
    def activate(self, x: torch.Tensor, active: _Marks = None) -> torch.Tensor: ...
    @overload
    def activate(self, x: ArrayLike, active: _Marks = None) -> NDArray[Any]: ...

    @_eager.never_compiled
    def activate(
        self, x: torch.Tensor | ArrayLike, active: _Marks = None
    ) -> torch.Tensor | NDArray[Any]:
        """Maps [networks, batch, inputs] to [networks, batch, outputs], or the same without batch.

        With 1 for `networks`, all get the same samples. The result has x's class, element type and
        device, and no gradient. Recurrent networks take one step; each sample is an episode.
        `active` has a bool for each of the result's rows. An episode that it does not mark is
        skipped: its state stays, and its outputs are 0.

        An `x` that needs a gradient raises a RuntimeError, and so does tracing. torch.compile
        breaks its graph around the call.
        """
        pytorch = sys.modules.get("torch")
        is_tensor = pytorch is not None and isinstance(x, pytorch.Tensor)
        given: Any = x
        if is_tensor:
            _eager.require_values_only(pytorch, "Population.activate", {"x": x})
        else:
            given = np.asarray(x, np.float64 if isinstance(x, (list, tuple)) else None)
        shape = self._output_shape(tuple(given.shape))
        marks = None if active is None else _marks_for(active, shape[: given.ndim - 1])
        run: Any = self._activate_tensor if is_tensor else self._activate_array
        y: NDArray[Any] = run(given if given.ndim == 3 else given[:, None], marks, shape)
        return y if given.ndim == 3 else y[:, 0]

    @_eager.never_compiled
    def reset(self, which: torch.Tensor | ArrayLike | None = None) -> None:
        """Starts every recurrent episode afresh, or those marked in `which`, [networks, batch]."""
        with self._lock:
            if which is None or self._episodes is None:
                self._episodes = None
                return
            pytorch = sys.modules.get("torch")
            if pytorch is not None and isinstance(which, pytorch.Tensor):
                which = which.cpu()
            marks = np.ascontiguousarray(which)
            marks = marks[:, None] if marks.ndim == 1 else marks
            self._packed[self._episodes[0]].reset(marks, self._stream())

    def _stream(self) -> int:
        pytorch = sys.modules.get("torch")
        if pytorch is None or self._device == _CPU or not pytorch.cuda.is_initialized():
            return 0
        return int(pytorch.cuda.current_stream(self._device).cuda_stream)

    def _activate_array(self, x: NDArray[Any], marks: Any, shape: _Shape) -> NDArray[Any]:
        precision = _precision_for(x.dtype.name)
        y = (np.empty if marks is None else np.zeros)(shape, precision)
        if marks is not None:
            on_host = marks if isinstance(marks, np.ndarray) else marks.cpu().numpy()
            marks = np.ascontiguousarray(on_host, np.uint8)
        lane = (self._threads or 0) if self._device == _CPU else 0
        self._run(precision, (np.require(x, precision, ["C", "A"]), y, marks), shape[1], lane)
        return y.astype(x.dtype, copy=False)

    def _activate_tensor(self, x: torch.Tensor, marks: Any, shape: _Shape) -> torch.Tensor:
        import torch
        from torch.utils.dlpack import to_dlpack  # type: ignore[attr-defined]

        precision = _precision_for(str(x.dtype).removeprefix("torch."))
        on_its_gpu = x.is_cuda and x.get_device() == self._device
        source = x.detach().to(x.device if on_its_gpu else "cpu", getattr(torch, precision))
        source = source.resolve_neg().contiguous()
        y = source.new_empty(shape) if marks is None else source.new_zeros(shape)
        if marks is not None:
            marks = to_dlpack(torch.as_tensor(marks).to(y.device, torch.uint8).contiguous())
        if self._device == _CPU:
            lane = self._threads or torch.get_num_threads()
        else:
            lane = torch.cuda.current_stream(x.device).cuda_stream if on_its_gpu else 0
        self._run(precision, (to_dlpack(source), to_dlpack(y), marks), shape[1], lane)
        return y.to(x.device, x.dtype)

    def _output_shape(self, shape: tuple[int, ...]) -> _Shape:
        if len(shape) not in (2, 3) or shape[0] not in (1, len(self)) or shape[-1] != self._inputs:
            raise ValueError(
                f"x has shape {list(shape)}, but must have shape "
                f"[{len(self)} or 1, batch, {self._inputs}], or the same without batch."
            )
        return len(self), shape[1] if len(shape) == 3 else 1, self._outputs

    def _networks(self, precision: str) -> _native._Networks:
        if precision not in self._packed:
            pack = _native.DoubleNetworks if precision == "float64" else _native.FloatNetworks
            self._packed[precision] = pack(self._generation, self._device)
        return self._packed[precision]

    def _run(self, precision: str, arrays: tuple[Any, Any, Any], batch: int, lane: int) -> None:
        with self._lock:
            networks = self._networks(precision)
            if self._recurrent and self._episodes is None:
                networks.start(batch)
                self._episodes = (precision, batch)
            if self._episodes is not None and self._episodes != (precision, batch):
                raise ValueError(
                    f"x is a {precision} batch of {batch}, but the episodes under way are a "
                    f"{self._episodes[0]} batch of {self._episodes[1]}. Call reset() first."
                )
            networks.activate(*arrays, self._reproducible, lane)


def _marks_for(active: Any, shape: tuple[int, ...]) -> Any:
    """As [networks, batch]."""
    pytorch = sys.modules.get("torch")
    is_tensor = pytorch is not None and isinstance(active, pytorch.Tensor)
    if is_tensor:
        _eager.require_values_only(pytorch, "Population.activate", {"active": active})
    marks = active if is_tensor else np.array(active)
    if tuple(marks.shape) != shape or not str(marks.dtype).endswith("bool"):
        raise ValueError(
            f"`active` is {marks.dtype} of shape {list(marks.shape)}, but must be bool of shape "
            f"{list(shape)}."
        )
    return marks if len(shape) == 2 else marks[:, None]


def _require_discrete_time(config: Any) -> None:
    settings = config.genome_config
    kinds = getattr(getattr(settings, "node_gene_type", None), "__mro__", ())
    if any(kind.__name__ == "IZNodeGene" for kind in kinds):
        raise ValueError(
            "The configuration is for spiking networks (neat.iznn), which cuport does not evaluate."
        )
    for name, usual in _WITHOUT_TIME.items():
        given = getattr(settings, f"time_constant_{name}", usual)
        if given != usual and not settings.feed_forward:
            raise ValueError(
                f"The configuration sets time_constant_{name} to {given}, so it is for a CTRNN "
                "(neat.ctrnn), which cuport does not evaluate. For an ordinary recurrent network, "
                "remove the time_constant settings."
            )


def _precision_for(element_type: str) -> str:
    if element_type not in ("float16", "bfloat16", "float32", "float64"):
        raise TypeError(f"x is {element_type}, but must be float16, bfloat16, float32 or float64.")
    return "float64" if element_type == "float64" else "float32"


def _require_built_in(names: Iterable[str], definitions: Any) -> None:
    """Refuses a function that the configuration has redefined, since it would be ignored."""
    built_in = type(definitions)()
    for name in names:
        if definitions.get(name) is not built_in.get(name):
            raise ValueError(
                f'The configuration redefines "{name}", but cuport evaluates only '
                "neat-python's built-in functions."
            )
