"""Runs a command so that none of the processes that it starts outlives it."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

_KEEPER = Path(__file__).with_name("keeper.py")


@contextmanager
def started(command: Sequence[str | Path], **for_popen: Any) -> Iterator[subprocess.Popen[bytes]]:
    """The process has the command's streams and status. Leaving the block ends all of it."""
    keeper = [sys.executable, "-I", "-S", str(_KEEPER), str(os.getpid()), *map(str, command)]
    with ExitStack() as stack:
        # An interruption inside Popen would leave the keeper running, with nobody to end it.
        earlier = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM))
        try:
            process = stack.enter_context(subprocess.Popen(keeper, **for_popen))
            stack.callback(process.wait)
            stack.callback(process.terminate)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, earlier)
        yield process


def run(command: Sequence[str | Path], seconds: float | None = None, **for_popen: Any) -> int:
    """The command's status. It raises subprocess.TimeoutExpired after `seconds`."""
    with started(command, **for_popen) as process:
        return process.wait(seconds)
