"""Makes a running match known to watchers, and starts one for `match --watch`."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

import uci_main
from lab.progress import warn
from lab.uci.guardian import OWN_GROUP
from lab.watch.notes import LiveNotes

SECONDS_TO_LEAVE = 10.0


@contextmanager
def watchable(match_folder: Path, serve: bool) -> Iterator[None]:
    """Let the match be watched while the block runs, and with `serve`, start `taipan watch`."""
    notes, server = LiveNotes(match_folder), None
    notes.remove()  # those of a run that was killed
    with suppress(OSError, psutil.Error):  # a match is played even where it cannot be watched
        notes.leave("runner", pid=os.getpid(), started=psutil.Process().create_time())
    try:
        server = _start_server(match_folder) if serve else None
        yield
    finally:
        notes.remove()
        if server:
            _dismiss(server)


def _start_server(match_folder: Path) -> subprocess.Popen[bytes]:
    """Serve from another process, which takes no time from the runner.

    It leaves when its input ends, and so even if the runner is killed, but not on Ctrl-C.
    """
    folder = str(match_folder.absolute())
    command = [sys.executable, uci_main.__file__, "watch", "--until-eof", folder]
    pipe = subprocess.PIPE
    server = subprocess.Popen(command, stdin=pipe, stdout=pipe, **OWN_GROUP)
    assert server.stdout
    if address := server.stdout.readline().decode().strip():
        print(address, flush=True)
    else:
        warn("the match goes on without its live page")
    return server


def _dismiss(server: subprocess.Popen[bytes]) -> None:
    """Give it the time to hand the report to the browsers that are watching."""
    try:
        with suppress(subprocess.TimeoutExpired):
            server.communicate(timeout=SECONDS_TO_LEAVE)
    finally:
        server.kill()
        server.wait()
