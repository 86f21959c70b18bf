"""Progress of long work, on stderr: a live bar at a terminal, plain lines anywhere else."""

import sys
import time
from datetime import timedelta
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

SECONDS_BETWEEN_PLAIN_LINES = 10.0


class Progress:
    """Progress shows within a `with` block, in which the work calls `advance`.

    `total` is None when it is unknown. `done` is what an earlier run had finished.
    """

    def __init__(self, label: str, total: int | None = None, done: int = 0) -> None:
        self.label, self.total, self.done = label, total, done
        self.expected: int | None = None  # a guess at an unknown total, for the time left
        self.note = ""  # a few words at the end of the line
        self.detail: RenderableType = ""  # shown above the bar, at a terminal only
        self._done_at_start = done
        self._started = self._last_printed = time.monotonic()
        self._live: Live | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            console = Console(stderr=True)
            self._live = Live(
                console=console,
                get_renderable=self._render,
                refresh_per_second=2,
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._live:
            self._live.stop()

    def advance(self, count: int = 1, note: str | None = None) -> None:
        """Count finished work. A count of 0 only shows that time is passing."""
        self.done += count
        if note is not None:
            self.note = note
        now = time.monotonic()
        if not self._live and now - self._last_printed >= SECONDS_BETWEEN_PLAIN_LINES:
            self._last_printed = now
            print(self.line(), file=sys.stderr, flush=True)

    def line(self) -> str:
        elapsed = time.monotonic() - self._started
        parts = [self.label]
        if self.total is not None:
            parts = [f"{self.label}: {self.done:,} of {self.total:,}"]
        elif self.done:
            parts = [f"{self.label}: {self.done:,}"]
        parts.append(f"{timedelta(seconds=round(elapsed))} elapsed")
        end = self.expected if self.total is None else self.total
        if end is not None and self.done > self._done_at_start:
            left = elapsed * max(end - self.done, 0) / (self.done - self._done_at_start)
            doubt = "perhaps " if self.total is None else ""
            parts.append(f"{doubt}{timedelta(seconds=round(left))} left")
        return ", ".join([*parts, self.note] if self.note else parts)

    def _render(self) -> RenderableType:
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(self.total, self.done, width=20), Text(self.line()))
        return Group(self.detail, row) if self.detail else row


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr, flush=True)
