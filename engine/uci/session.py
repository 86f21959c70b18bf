"""Keeps the engine responsive: commands queue up for one thread, while the reader stays free.

So `stop`, `ponderhit` and `isready` act at once, and what else comes during a search waits
for its turn.
"""

import queue
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import chess

from core.errors import InputError
from engine.kernel import KERNEL
from engine.limits import Limits
from engine.signals import Signals
from engine.uci.commands import Commands
from engine.uci.dialogue import Dialogue
from engine.uci.go import read_go

SECONDS_ISREADY_WAITS = 4.0  # for a compile, counted from the start; GUIs allow 8


@dataclass(eq=False)
class Task:
    """A command that may take long, from when it is read until it has answered."""

    limits: Limits = field(default_factory=lambda: Limits(depth=1))
    answer_on_failure: str = ""
    signals: Signals = field(default_factory=Signals)

    def would_never_end(self) -> bool:
        limits = self.limits
        if limits.ponder and not self.signals.is_pondering(limits):
            limits = replace(limits, ponder=False)
        return not limits.ends_by_itself


class Session:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._ready_by = time.monotonic() + SECONDS_ISREADY_WAITS
        self._commands = Commands(dialogue)
        self._tasks: list[Task] = []
        self._queue: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def handle(self, command: str, arguments: str) -> None:
        match command:
            case "stop":
                self.stop()
            case "ponderhit":
                for task in self._tasks.copy():
                    task.signals.ponderhit()
            case "isready":
                self.answer("readyok", waits_for_compile=True)
            case "go":
                go = read_go(arguments)
                task = (
                    Task()
                    if "perft" in go.numbers
                    else Task(go.limits(chess.WHITE), "bestmove 0000")
                )
                self._begin(task, partial(self._commands.go, go))
            case "bench" | "eval":
                self._begin(Task(), partial(getattr(self._commands, command), arguments))
            case _:
                self._queue.put(partial(getattr(self._commands, command), arguments))

    def answer(self, *lines: str, waits_for_compile: bool = False) -> None:
        """After the earlier commands have taken effect; but at once during a search."""
        if any(not task.signals.is_stopped for task in self._tasks.copy()):
            self._dialogue.send(*lines)
            return
        if waits_for_compile:
            self._queue.put(self._wait_for_compile)
        self._queue.put(partial(self._dialogue.send, *lines))

    def stop(self) -> None:
        for task in self._tasks.copy():
            task.signals.stop()

    def finish(self, seconds: float | None = None) -> None:
        """No more commands will come. Carry out those that end by themselves."""
        self._stop_endless_tasks()
        self._ready_by = 0
        self._queue.put(None)
        self._thread.join(seconds)

    def _wait_for_compile(self) -> None:
        """A search that has been asked for meanwhile has a clock to keep."""
        while time.monotonic() < self._ready_by and not self._tasks and not KERNEL.wait(0.005):
            pass

    def _stop_endless_tasks(self) -> None:
        for task in self._tasks.copy():
            if task.would_never_end():
                task.signals.stop()

    def _begin(self, task: Task, work: Callable[[Signals], str]) -> None:
        self._stop_endless_tasks()
        has_to_queue = any(not earlier.signals.is_stopped for earlier in self._tasks.copy())
        self._tasks.append(task)

        def run() -> None:
            if has_to_queue:  # a script that sends several searches means each to get its time
                task.signals.started = time.perf_counter()
            last_line = task.answer_on_failure
            try:
                last_line = work(task.signals)
            finally:
                self._tasks.remove(task)  # first, as the host may reply to the line at once
                if last_line:
                    self._dialogue.send(last_line)

        self._queue.put(run)

    def _work(self) -> None:
        while job := self._queue.get():
            try:
                job()
            except InputError as error:
                self._dialogue.error(str(error))
            except Exception:  # a fault of ours, which should cost one command and not the game
                self._dialogue.error(f"internal fault: {traceback.format_exc()}")
