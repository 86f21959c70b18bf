"""Workers that are processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from lab.jobs.workers import Item, Job, Result, Workers
from lab.jobs.workspace import Workspace
from lab.progress import warn

MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor's limit
WORKER_DIED = "a worker process was killed, perhaps for lack of memory"

_workspace = Workspace()  # used in worker processes only


class LocalWorkers(Workers):
    def __init__(self, count: int) -> None:
        # More processes than processors gain nothing, and a mistyped number would fill the memory.
        processors = 0 if sys.platform == "win32" else os.cpu_count() or 0
        self._count = min(count, max(processors, MOST_WORKERS_ON_WINDOWS))
        if self._count < count:
            warn(f"this machine runs {self._count} jobs at once, and not {count:,}")
        context = multiprocessing.get_context("spawn")
        self._workers_end, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self._count, context, _start_worker, (self._workers_end,))

    def slots(self) -> int:
        return self._count

    def close(self) -> None:
        with _ctrl_c_deferred():
            self._lifeline.close()
            self._pool.shutdown(cancel_futures=True)
            self._workers_end.close()

    def _submit(self, job: Job[Item, Result], item: Item) -> Future[Result]:
        try:
            with _ctrl_c_deferred():  # this may start a worker
                return self._pool.submit(_run_job, job, item)
        except BrokenProcessPool as error:
            raise ChildProcessError(WORKER_DIED) from error

    def _result(self, future: Future[Result]) -> Result:
        try:
            return future.result()
        except BrokenProcessPool as error:
            raise ChildProcessError(WORKER_DIED) from error


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends, and from any process that is started in it.

    A child inherits the blocked signal, and so is safe while it imports. Our other threads can
    still receive it, which is why the handler is replaced too.
    """
    pressed = threading.Event()
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        signal.signal(signal.SIGINT, handler)
        if pressed.is_set():
            signal.raise_signal(signal.SIGINT)


def _start_worker(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C means
    # Not a daemon, so that a worker that is asked to leave also waits for its workspace to close.
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=False).start()


def _exit_when_cut(lifeline: Connection) -> None:
    """Exit once the pipe closes, as it does when the run ends or the main process is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    try:
        _workspace.close()
    finally:
        os._exit(0)


def _run_job(job: Job[Item, Result], item: Item) -> Result:
    return job(_workspace, item)
