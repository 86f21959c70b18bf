"""Lines from and to the host."""

import contextlib
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TextIO

from core.errors import InputError

LONGEST_LINE = 1 << 20
LONGEST_MESSAGE = 2000
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class Dialogue:
    """This reads the host's lines, and writes ours from any thread."""

    def __init__(self) -> None:
        self._output_lock, self._log_lock = threading.Lock(), threading.Lock()
        self._log: TextIO | None = None

    def lines(self) -> Iterator[str]:
        """Yield the host's lines until the input is closed."""
        with contextlib.suppress(OSError):
            while sys.stdin and (line := sys.stdin.buffer.readline(LONGEST_LINE + 1)):
                if len(line) <= LONGEST_LINE:
                    for text in decoded(line).rstrip("\r\n").split("\r"):
                        self._record("<<", text)
                        yield text
                    continue
                was_position = b"position" in line[:100].lower()
                while line and not line.endswith(b"\n"):
                    line = sys.stdin.buffer.readline(LONGEST_LINE)
                self.error("a line of over 1 MB was skipped")
                if was_position:
                    yield "position"  # refused, so that the one before is not searched

    def send(self, *lines: str) -> None:
        unsent = "".join(line + "\n" for line in lines).encode(errors="replace")
        with self._output_lock:
            for line in lines:
                self._record(">>", line)
            while unsent:
                try:
                    unsent = unsent[os.write(1, unsent) :]
                except BlockingIOError:
                    time.sleep(0.001)
                except OSError:
                    os._exit(0)  # the host has gone, and with it any reason to go on

    def note(self, message: str) -> None:
        """Send an `info string`, which stays one line whatever the message quotes."""
        if len(message) > LONGEST_MESSAGE:
            message = f"{message[: LONGEST_MESSAGE // 2]} ... {message[-LONGEST_MESSAGE // 2 :]}"
        self.send("info string " + UNPRINTABLE.sub(" ", message))

    def error(self, message: str) -> None:
        self.note(f"error: {message}")

    def log_to(self, path: str) -> None:
        """Append both sides of the dialogue to a file; with no path, stop doing so."""
        try:
            if path and Path(path).is_fifo():
                raise ValueError("not a file")  # opening it could wait for ever
            log = Path(path).open("a", 1, "utf-8", "replace") if path else None  # noqa: SIM115
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from None
        with self._log_lock:
            if self._log:
                with contextlib.suppress(OSError):
                    self._log.close()
            self._log = log

    def _record(self, direction: str, line: str) -> None:
        with self._log_lock, contextlib.suppress(OSError):  # a full disk must not lose a game
            if self._log:
                moment = datetime.now().isoformat(" ", "milliseconds")
                self._log.write(f"{moment} {direction} {line}\n")


def decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("latin-1")  # as Cute Chess sends it
