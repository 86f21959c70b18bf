"""Leaves no engine running, even after `kill -9`.

A process that starts engines also runs this file as a program, and tells it their process ids
through a pipe. However that process ends, the pipe closes, and the guardian kills what is left.
"""

import contextlib
import functools
import os
import signal
import subprocess
import sys
import threading
from typing import Any

import psutil

# A group of its own keeps Ctrl-C from a child, and lets us kill it with all that it started.
if sys.platform == "win32":
    OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP: dict[str, Any] = {"start_new_session": True}

_lock = threading.Lock()


def guard(pid: int) -> None:
    _tell(f"+{pid}\n")


def release(pid: int) -> None:
    _tell(f"-{pid}\n")


def kill_group(pid: int) -> None:
    if sys.platform == "win32":
        family = []
        with contextlib.suppress(psutil.Error):
            family = [leader := psutil.Process(pid), *leader.children(recursive=True)]
        for process in family:
            with contextlib.suppress(psutil.Error):  # it has ended, or is not ours to kill
                process.kill()
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _tell(message: str) -> None:
    with _lock, contextlib.suppress(OSError):  # on Windows a broken pipe is EINVAL
        os.write(_pipe_to_guardian()[1], message.encode())


@functools.cache
def _pipe_to_guardian() -> tuple["subprocess.Popen[bytes]", int]:
    process = subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **OWN_GROUP,
    )
    assert process.stdin
    return process, process.stdin.fileno()


def _watch() -> None:
    running = set()
    for line in sys.stdin:
        if line.startswith("+"):
            running.add(int(line[1:]))
        else:
            running.discard(int(line[1:]))
    for pid in running:
        kill_group(pid)


if __name__ == "__main__":
    _watch()
