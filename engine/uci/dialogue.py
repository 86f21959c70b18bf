"""Lines from and to the host."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TextIO

from core.errors import InputError

LONGEST_LINE = 1 << 20
LONGEST_MESSAGE = 2000
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class Dialogue:
    """Any thread may send."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._log: TextIO | None = None

    def lines(self) -> Iterator[str]:
        """Until the input is closed."""
        with contextlib.suppress(OSError):
            while sys.stdin and (line := sys.stdin.buffer.readline(LONGEST_LINE + 1)):
                if len(line) <= LONGEST_LINE:
                    for text in decoded(line).rstrip("\r\n").split("\r"):
                        with self._lock:
                            self._record("<<", text)
                        yield text
                    continue
                while line and not line.endswith(b"\n"):
                    line = sys.stdin.buffer.readline(LONGEST_LINE)
                self.error("a line of over 1 MB was skipped")
                yield ""

    def send(self, *lines: str) -> None:
        unsent = "".join(line + "\n" for line in lines).encode(errors="replace")
        with self._lock:
            for line in lines:
                self._record(">>", line)
            try:
                while unsent:
                    unsent = unsent[os.write(1, unsent) :]
            except OSError:
                os._exit(0)  # the host has gone, and with it any reason to go on

    def note(self, message: str) -> None:
        """Whatever the message quotes, it stays one line."""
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
        with self._lock:
            if self._log:
                with contextlib.suppress(OSError):
                    self._log.close()
            self._log = log

    def _record(self, direction: str, line: str) -> None:
        if self._log:
            with contextlib.suppress(OSError):  # a full disk must not lose a game
                self._log.write(
                    f"{datetime.now().isoformat(' ', 'milliseconds')} {direction} {line}\n"
                )


def decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("latin-1")  # as Cute Chess sends it
