"""An engine's process and pipes. Whatever the engine does, waiting for it ends in time."""

import contextlib
import re
import subprocess
import time
from datetime import datetime
from pathlib import Path

from lab.uci import guardian
from lab.uci.output import open_output, without_preempting

FLOOD_BYTES = 16 * 2**20  # in answer to one command
LOGGED_BYTES = 2**20  # of one answer, so that a flood does not fill the disk
LONGEST_REPLY = 1000  # bytes; an endless line is not searched again and again
SECONDS_TO_QUIT = 2.0
SECONDS_FOR_LAST_WORDS = 0.2
# Each starts with the end of the line before, which is far quicker to look for than `^`.
REPLY_LINES = {
    word: re.compile(rb"\n[ \t]*+%b\b.*+(?=\n)" % word.encode())
    for word in ("uciok", "readyok", "bestmove")
}


class EngineError(Exception):
    """The engine failed and must be replaced. The message goes on from the engine's name."""


class EngineCrashError(EngineError):
    pass


class EngineFloodError(EngineError):
    pass


class EngineTimeoutError(EngineError):
    pass


class EngineProcess:
    def __init__(
        self, command: list[str], folder: Path | None, log: bool = False, ponders: bool = False
    ) -> None:
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            command, 0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, **guardian.OWN_GROUP
        )
        guardian.guard(process.pid)
        assert process.stdin and process.stdout and process.stderr
        self._input = process.stdin
        self._output = open_output([process.stdout, process.stderr], in_background=ponders)
        self._held = bytearray(b"\n")  # output since the last reply
        self._log: list[tuple[float, str, bytes]] | None = [] if log else None
        self._bytes_since_command = 0
        self._last_words = b""
        self._failure: EngineError | None = None
        self._killed = False

    @property
    def running(self) -> bool:
        return not self._killed and self._process.poll() is None

    def send(self, *lines: str) -> None:
        """Write without waiting. If the engine is gone, the next `expect` says so."""
        data = "\n".join([*lines, ""]).encode(errors="surrogateescape")
        self._bytes_since_command = 0
        self._record(">", data)
        try:
            while data:
                data = data[self._input.write(data) :]
        except (OSError, ValueError):
            pass

    def discard_output(self) -> None:
        """Forget what nobody asked for, such as a second `bestmove`."""
        while not self._failure and self._receive(0):
            pass
        del self._held[: self._held.rfind(b"\n")]

    def expect(self, word: str, seconds: float) -> str:
        """The output up to the end of the next line that starts with `word`."""
        deadline, reply_line, searched = time.perf_counter() + seconds, REPLY_LINES[word], 0
        with without_preempting():
            while not (reply := reply_line.search(self._held, searched)):
                searched = max(self._held.rfind(b"\n", searched), len(self._held) - LONGEST_REPLY)
                left = deadline - time.perf_counter()
                if self._failure or left <= 0 or not self._receive(left):
                    raise self._give_up(f"sent no {word} within {seconds:.3g} s")
        text = self._held[1 : reply.end()].decode(errors="replace")
        self._held = self._held[reply.end() :]
        return text

    def take_log(self) -> str:
        """The dialogue since the last call: > is to the engine, < from it, ! its stderr."""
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
            self._process.wait()
            guardian.release(self._process.pid)
            self._input.close()
            self._output.close()

    def _receive(self, seconds: float) -> bool:
        """Take in one chunk of output, if one comes in time."""
        if not (chunk := self._output.read(seconds)):
            return False
        pipe, data = chunk
        self._bytes_since_command += len(data)
        if pipe is self._process.stdout:
            self._held += data
            self._record("<", data)
            if not data:
                self._failure = EngineCrashError()
        else:
            self._last_words = (self._last_words + data)[-200:]
            self._record("!", data)
        if self._bytes_since_command > FLOOD_BYTES:
            self._failure = EngineFloodError("flooded its output")
        return True

    def _give_up(self, silence: str) -> EngineError:
        error = self._failure or EngineTimeoutError(silence)
        # A dead engine's output stays open if a child of its own holds the pipe.
        if isinstance(error, EngineCrashError) or not self.running:
            error = self._crash()
        self.kill()
        return error

    def _crash(self) -> EngineCrashError:
        try:
            how = f"exited with status {self._process.wait(1.0)}"
        except subprocess.TimeoutExpired:
            how = "closed its output"
        deadline = time.perf_counter() + SECONDS_FOR_LAST_WORDS
        while (left := deadline - time.perf_counter()) > 0:
            self._receive(left)
        last_line = self._last_words.decode(errors="replace").strip().splitlines()[-1:]
        return EngineCrashError(": ".join([how, *last_line]))

    def _record(self, mark: str, data: bytes) -> None:
        if self._log is not None and (
            self._bytes_since_command < LOGGED_BYTES or b"bestmove" in data
        ):
            self._log.append((time.time(), mark, data))
