"""What became of a layer's earlier results, which decides how its next one is made."""

from __future__ import annotations

from typing import Any

from ._activations import Activation

# A result that was not fused is watched again after 0, 1, 3, 7, ... calls, and then this often.
_LONGEST_IDLE = 63


class Habit:
    """The fate of one value: a batch norm's output, or its sum with a residual."""

    __slots__ = ("_patience", "activation", "idle", "reason", "shared", "sum", "waits")

    def __init__(self) -> None:
        self.waits = False
        """Whether the latest value went into a fused operator and nowhere else."""
        self.shared = False
        """Whether it went into one, but was needed by itself too."""
        self.idle = 0
        """How many more values are left unwatched."""
        self._patience = 0
        self.sum: Habit | None = None
        self.activation: Activation | None = None
        """The activation that took it in. With neither this nor a reason, an add did."""
        self.reason: object = "its result is still pending"
        """Why it was not fused: a sentence, or the function that it went to."""

    def was_fused(self) -> None:
        self.waits, self.shared, self._patience = True, False, 0

    def was_needed(self, reason: object, shared: bool) -> None:
        self.waits, self.shared, self.activation, self.reason = False, shared, None, reason
        self.idle = self._patience
        self._patience = min(2 * self._patience + 1, _LONGEST_IDLE)


class Record:
    """One layer's habits. Dropout and checkpoints give each mode a data flow of its own."""

    __slots__ = ("fuses", "habits", "latest")

    def __init__(self, fuses: bool) -> None:
        self.fuses = fuses
        self.habits = (Habit(), Habit(), Habit(), Habit())
        """For evaluation and training, first without gradients and then with them."""
        self.latest: Habit | tuple[Any, ...] = (False, "it has not run since it was converted")
        """The latest call's habit, or else the arguments for its entry in a report."""
