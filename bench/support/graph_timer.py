"""Times GPU work as the median of replays of a CUDA graph, which leaves launch gaps out."""

from __future__ import annotations

import statistics
from collections.abc import Callable

import torch

REPLAYS = 15


class GraphTimer:
    """Captures call(0) to call(calls - 1).

    With `keep_results` each call writes to memory of its own, and so does not find its output in
    the cache.
    """

    def __init__(self, calls: int, call: Callable[[int], object], *, keep_results: bool) -> None:
        call(0)  # Loads or compiles the code.
        self._calls = calls
        self._graph = torch.cuda.CUDAGraph()
        self._results: list[object] = []
        # A backward pass runs on its forward pass's stream. The default one cannot be captured.
        stream = torch.cuda.current_stream()
        is_default = stream == torch.cuda.default_stream()
        with torch.cuda.graph(self._graph, stream=None if is_default else stream):
            for index in range(calls):
                self._results.append(call(index))
                if not keep_results:
                    self._results.clear()

    def microseconds(self) -> float:
        """The time of one call."""
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        times: list[float] = []
        for _ in range(REPLAYS):
            start.record()
            self._graph.replay()
            stop.record()
            stop.synchronize()
            times.append(1000 * start.elapsed_time(stop) / self._calls)
        return statistics.median(times)
