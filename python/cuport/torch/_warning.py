"""How convert, revert and convert_sync_batchnorm say what they leave alone."""

from __future__ import annotations

import warnings
from collections import defaultdict

Skipped = dict[str, str]
"""For the path of each module that was left alone, the reason."""

_NAMES_SHOWN = 4


class ConversionWarning(UserWarning):
    """Names what a conversion left alone, and why. `skipped` maps each path to its reason."""

    skipped: Skipped


def by_reason(skipped: Skipped) -> list[str]:
    """One line for each reason, with the first few of its paths."""
    paths_for = defaultdict(list)
    for path, reason in skipped.items():
        paths_for[reason].append(path or "the model")
    lines = []
    for reason, paths in paths_for.items():
        more = f" and {len(paths) - _NAMES_SHOWN} more" if len(paths) > _NAMES_SHOWN else ""
        lines.append(f"  {', '.join(paths[:_NAMES_SHOWN])}{more}: {reason}.")
    return lines


def warn(heading: str, skipped: Skipped, depth: int = 3) -> None:
    """Comes before any change to the model, since a filter may turn the warning into an error."""
    if skipped:
        warning = ConversionWarning("\n".join([heading, *by_reason(skipped)]))
        warning.skipped = skipped
        warnings.warn(warning, stacklevel=depth)
