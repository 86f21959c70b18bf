"""Two ways to wait for an engine's stdout and stderr at once, with a timeout."""

import os
import queue
import select
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Protocol

CHUNK_BYTES = 8192
MOST_QUEUED_CHUNKS = 10_000

Pipe = IO[bytes]
Chunk = tuple[Pipe, bytes]  # empty at the end of the pipe


class Output(Protocol):
    def read(self, seconds: float) -> Chunk | None:
        """The next chunk from either pipe, or None if there is none in time."""

    def close(self) -> None: ...


def open_output(pipes: list[Pipe], in_background: bool) -> Output:
    """`in_background` reads even while nobody waits, so that a pondering engine never blocks."""
    if in_background or sys.platform == "win32":  # which cannot poll a pipe
        return ThreadedOutput(pipes)
    return PolledOutput(pipes)


class PolledOutput:
    """The cheaper way, as no other thread has to wake."""

    def __init__(self, pipes: list[Pipe]) -> None:
        self._pipes = {pipe.fileno(): pipe for pipe in pipes}
        self._poll = select.poll()
        for descriptor in self._pipes:
            self._poll.register(descriptor, select.POLLIN)

    def read(self, seconds: float) -> Chunk | None:
        for descriptor, _ in self._poll.poll(1000 * min(seconds, 10**6)):
            pipe = self._pipes[descriptor]
            if not (data := _read_chunk(pipe)):
                self._poll.unregister(descriptor)
            return pipe, data
        return None

    def close(self) -> None:
        for pipe in self._pipes.values():
            pipe.close()


class ThreadedOutput:
    def __init__(self, pipes: list[Pipe]) -> None:
        self._chunks: queue.Queue[Chunk] = queue.Queue(MOST_QUEUED_CHUNKS)
        self._closed = False
        for pipe in pipes:
            threading.Thread(target=self._forward, args=(pipe,), daemon=True).start()

    def read(self, seconds: float) -> Chunk | None:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def close(self) -> None:
        self._closed = True
        while self._chunks.full():  # or a thread would wait for room for ever
            self._chunks.get()

    def _forward(self, pipe: Pipe) -> None:
        with pipe:
            while not self._closed and (data := _read_chunk(pipe)):
                self._chunks.put((pipe, data))
        with suppress(queue.Full):
            self._chunks.put((pipe, b""), timeout=60)


@contextmanager
def without_preempting() -> Iterator[None]:
    """With all cores busy, wake when the engine pauses, and not for each line that it writes."""
    changed = False
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            changed = True
    try:
        yield
    finally:
        if sys.platform == "linux" and changed:  # or the next engine to start would inherit it
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))


def _read_chunk(pipe: Pipe) -> bytes:
    try:
        return pipe.read(CHUNK_BYTES)
    except (OSError, ValueError):  # another thread has ended the run
        return b""
