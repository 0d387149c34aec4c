"""keeper.py PARENT COMMAND...: runs the command, and then ends every process that it left.

It adopts the orphans among its descendants, so a daemon cannot escape it. It ends them too when it
gets SIGTERM, or when the process PARENT dies. processes.py starts it.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import resource
import signal
import sys
from typing import NoReturn

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_ENDINGS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_NOT_FOUND_STATUS = 127


def exit_as(status: int) -> NoReturn:
    """Ends this process as one ended whose `Popen.returncode` is `status`."""
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-status])
        os.kill(os.getpid(), -status)
    os._exit(status if status >= 0 else 128 - status)


def _is_child(process: str) -> bool:
    try:
        with open(f"/proc/{process}/stat", "rb") as file:
            return int(file.read().rpartition(b")")[2].split()[1]) == os.getpid()
    except (OSError, IndexError):
        return False


def _end_descendants() -> None:
    """The children of a child that ends become this process's own, for the next round."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)
            children = [int(n) for n in os.listdir("/proc") if n.isdigit() and _is_child(n)]
            for child in children:
                os.kill(child, signal.SIGKILL)
            for child in children:
                os.waitpid(child, 0)


def _wait_for(command: list[str], parent: int) -> int:
    awaited = [*_ENDINGS, signal.SIGCHLD]
    # Ctrl-C is for the command, which may want to handle it.
    signal.pthread_sigmask(signal.SIG_BLOCK, [*awaited, signal.SIGINT])
    prctl = ctypes.CDLL(None).prctl
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    prctl(_PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    if os.getppid() != parent:
        return -signal.SIGTERM
    try:
        ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
        child = os.posix_spawnp(
            command[0], command, os.environ, setsigmask=(), setsigdef=ignored_by_python
        )
    except OSError as error:
        sys.stderr.write(f"cuport: error: cannot run {command[0]}: {error.strerror}\n")
        return _NOT_FOUND_STATUS
    while (received := signal.sigwait(awaited)) == signal.SIGCHLD:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                return os.waitstatus_to_exitcode(ended[1])
    return -received


if __name__ == "__main__":
    outcome = _wait_for(sys.argv[2:], int(sys.argv[1]))
    _end_descendants()
    exit_as(outcome)
