"""Lets a program use this command's terminal directly.

Where Wine sees a terminal, it puts its own console in between, which breaks long lines and takes
neither Ctrl-D nor a line feed. So Wine is shown none, and watch/launcher.cpp hands it on.
"""

from __future__ import annotations

import contextlib
import os
import subprocess
from collections.abc import Iterator
from typing import Any

_STREAMS = ("stdin", "stdout", "stderr")


@contextlib.contextmanager
def hidden_from_wine() -> Iterator[tuple[dict[str, str], dict[str, Any]]]:
    """The variables that name the terminal's descriptors to the launcher, and Popen's arguments."""
    with contextlib.ExitStack() as stack:
        copies = {stream: os.dup(stream) for stream in range(len(_STREAMS)) if os.isatty(stream)}
        for copy in copies.values():
            stack.callback(os.close, copy)
        for_popen: dict[str, Any] = {_STREAMS[stream]: subprocess.DEVNULL for stream in copies}
        if "stderr" in for_popen:
            # Linux's libraries in the program write to the descriptor that Wine was started with.
            relay = subprocess.Popen(
                ["cat"], stdin=subprocess.PIPE, stdout=2, start_new_session=True
            )
            for_popen["stderr"] = stack.enter_context(relay).stdin
        variables = {f"CUPORT_TERMINAL_{n}": str(copies.get(n, "")) for n in range(len(_STREAMS))}
        yield variables, {**for_popen, "pass_fds": list(copies.values())}
