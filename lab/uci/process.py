"""An engine's process and pipes. Whatever the engine does, waiting for it ends in time."""

import contextlib
import os
import queue
import re
import subprocess
import sys
import threading
import time
from datetime import datetime
from io import RawIOBase
from pathlib import Path
from typing import NamedTuple, cast

from lab.uci import guardian

FLOOD_BYTES = 16 * 2**20  # in answer to one command
CHUNK_BYTES = 8192
FLOOD_REPLIES = 1000
LOGGED_BYTES = 2**20  # of one answer, so that a flood does not fill the disk
SECONDS_TO_QUIT = 2.0
# It starts with the end of the line before, which is far quicker to look for than `^`.
REPLY_LINE = re.compile(rb"\n[ \t]*+(bestmove|readyok|uciok)\b.*+(?=\n)")
# An XBoard engine takes `uci` for a move or an unknown command, and says so.
NOT_UCI = re.compile(rb"(?:(?:illegal|invalid) move|error \(unknown command\)): *uci\s", re.I)


class EngineError(Exception):
    """The engine failed and must be replaced. The message goes on from the engine's name."""


class EngineCrashError(EngineError):
    pass


class EngineFloodError(EngineError):
    pass


class EngineTimeoutError(EngineError):
    pass


class NotUciError(EngineError):
    pass


class Reply(NamedTuple):
    word: str
    text: str  # all output since the reply before, ending with the line that has the word
    arrived: float  # by time.perf_counter


class EngineProcess:
    def __init__(self, command: list[str], folder: Path | None, log: bool = False) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, 0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, **guardian.OWN_GROUP
        )
        guardian.guard(self._process.pid)
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[Reply | EngineError] = queue.SimpleQueue()
        self._log: list[tuple[float, str, bytes]] | None = [] if log else None
        self._bytes_since_command = 0
        self._held = bytearray(b"\n")  # the output since the last reply
        self._last_words = b""
        self._killed = False
        # Threads, because Windows cannot poll a pipe. They also drain an engine that ponders.
        threading.Thread(target=self._write_input, daemon=True).start()
        self._error_reader = threading.Thread(target=self._read_errors, daemon=True)
        self._error_reader.start()
        threading.Thread(target=self._read_output, daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._killed and self._process.poll() is None

    def send(self, *lines: str) -> None:
        """Return at once. If the engine is gone or does not read, the next `expect` says so."""
        data = "\n".join([*lines, ""]).encode(errors="surrogateescape")
        self._bytes_since_command = 0
        self._record(">", data)
        self._unsent.put(data)

    def discard_replies(self) -> None:
        """Forget replies that nobody asked for, such as a second `bestmove`."""
        while not self._replies.empty():
            if isinstance(reply := self._replies.get(), EngineError):
                self._replies.put(reply)
                return

    def expect(self, word: str, seconds: float) -> Reply:
        deadline = time.perf_counter() + min(seconds, threading.TIMEOUT_MAX / 2)
        while True:
            try:
                reply = self._replies.get(timeout=max(deadline - time.perf_counter(), 0))
            except queue.Empty:
                break
            if isinstance(reply, EngineError):
                self.kill()
                raise reply
            if reply.word == word:
                return reply
            if reply.arrived > deadline:
                break
        crashed = not self.running  # its output stays open if a child of its own holds the pipe
        self.kill()
        if crashed:
            raise self._crash()
        raise EngineTimeoutError(f"sent no {word} within {seconds:.3g} s")

    def output_so_far(self) -> str:
        """Return the end of what the engine has written since its last reply."""
        return self._held[-CHUNK_BYTES:].decode(errors="replace")

    def take_log(self) -> str:
        """Return the log since the last call: > is to the engine, < from it, ! its stderr."""
        if not self._log:
            return ""
        entries, self._log = self._log, []
        return "".join(
            f"{datetime.fromtimestamp(moment).time().isoformat('milliseconds')} {mark} {line}\n"
            for moment, mark, data in entries
            for line in data.decode(errors="replace").splitlines()
            if line
        )

    def quit(self) -> None:
        if self.running:
            self.send("stop", "quit")
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(SECONDS_TO_QUIT)
        self.kill()

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            guardian.kill_group(self._process.pid)
            with contextlib.suppress(subprocess.TimeoutExpired):  # the system may refuse a kill
                self._process.wait(SECONDS_TO_QUIT)
            guardian.release(self._process.pid)
            self._unsent.put(b"")

    def _write_input(self) -> None:
        with contextlib.suppress(OSError), cast(RawIOBase, self._process.stdin) as pipe:
            while data := self._unsent.get():
                while data:
                    data = data[pipe.write(data) :]

    def _read_output(self) -> None:
        """Wake the waiting thread only for a reply: most lines are `info`, and can wait."""
        _wake_without_preempting()
        held = self._held
        searched, has_replied = 0, False
        with cast(RawIOBase, self._process.stdout) as output:
            while chunk := output.read(CHUNK_BYTES):
                self._bytes_since_command += len(chunk)
                if self._log is not None:
                    self._record("<", chunk)
                held += chunk
                if b"\n" in chunk:
                    while line := REPLY_LINE.search(held, searched):
                        word, text = line[1].decode(), held[: line.end()].decode(errors="replace")
                        self._replies.put(Reply(word, text, time.perf_counter()))
                        self._held = held = held[line.end() :]
                        searched, has_replied = 0, True
                    if not has_replied and NOT_UCI.search(held, searched):
                        self._replies.put(NotUciError("does not know the command uci"))
                    searched = held.rfind(b"\n")
                if self._bytes_since_command > FLOOD_BYTES or self._replies.qsize() > FLOOD_REPLIES:
                    self._replies.put(EngineFloodError("flooded its output"))
                    return
        self._replies.put(self._crash())

    def _read_errors(self) -> None:
        with cast(RawIOBase, self._process.stderr) as errors:
            while chunk := errors.read(CHUNK_BYTES):
                self._bytes_since_command += len(chunk)
                self._record("!", chunk)
                self._last_words = (self._last_words + chunk)[-200:]
                if self._bytes_since_command > FLOOD_BYTES:
                    self._replies.put(EngineFloodError("flooded its output"))
                    return

    def _crash(self) -> EngineCrashError:
        try:
            how = f"exited with status {self._process.wait(1.0)}"
        except subprocess.TimeoutExpired:
            how = "closed its output"
        self._error_reader.join(0.2)
        last_line = self._last_words.decode(errors="replace").strip().splitlines()[-1:]
        return EngineCrashError(": ".join([how, *last_line]))

    def _record(self, mark: str, data: bytes) -> None:
        if self._log is not None and (
            self._bytes_since_command < LOGGED_BYTES or REPLY_LINE.search(b"\n" + data)
        ):
            self._log.append((time.time(), mark, data))


def _wake_without_preempting() -> None:
    """Let this thread wait its turn, so that on busy cores it reads many lines at once."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
