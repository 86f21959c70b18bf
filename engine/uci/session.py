"""Commands queue up for one thread, while the thread that reads them stays free.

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
from engine.signals import Signals
from engine.uci.commands import Commands
from engine.uci.dialogue import Dialogue
from engine.uci.go import Go, read_go

SECONDS_ISREADY_WAITS = 4.0  # for a compile, counted from the start; GUIs allow 8
SECONDS_TO_QUIT = 4.0  # GUIs allow 5


@dataclass(eq=False)
class Task:
    """A task is a command that may take long, from when it is read until it has answered."""

    search: Go | None = None  # none for `perft`, `bench` and `eval`
    signals: Signals = field(default_factory=Signals)

    def is_searching(self) -> bool:
        return self.search is not None and not self.signals.is_stopped

    def would_never_end(self) -> bool:
        """Tell whether only `stop` would end it, for either side: the mover is not known yet."""
        for limits in map(self.search.limits, chess.COLORS) if self.search else ():
            if not replace(limits, ponder=self.signals.is_pondering(limits)).ends_by_itself:
                return True
        return False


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
                self._stop_endless_tasks()
                self._begin(
                    Task(None if "perft" in go.numbers else go), partial(self._commands.go, go)
                )
            case "bench" | "eval":
                self._begin(Task(), partial(getattr(self._commands, command), arguments))
            case _:
                self._queue.put(partial(getattr(self._commands, command), arguments))

    def answer(self, *lines: str, waits_for_compile: bool = False) -> None:
        """Send lines after the earlier commands have taken effect, or at once during a search."""
        if any(task.is_searching() for task in self._tasks.copy()):
            self._dialogue.send(*lines)
            return
        if waits_for_compile:
            self._queue.put(self._get_ready)
        self._queue.put(partial(self._dialogue.send, *lines))

    def stop(self) -> None:
        for task in self._tasks.copy():
            task.signals.stop()

    def quit(self) -> None:
        """Stop any search, and give a script's `go perft` or `bench` a moment to finish."""
        for task in self._tasks.copy():
            if task.search:
                task.signals.stop()
        self.finish(SECONDS_TO_QUIT)

    def finish(self, seconds: float | None = None) -> None:
        """No more commands will come. Carry out those that end by themselves."""
        self._stop_endless_tasks()
        self._ready_by = 0
        self._queue.put(None)
        self._thread.join(seconds)

    def _get_ready(self) -> None:
        """Wait a while for the compile, unless a search comes, which has a clock to keep."""
        while time.monotonic() < self._ready_by and not self._tasks and not KERNEL.wait(0.005):
            pass
        self._commands.prepare()

    def _stop_endless_tasks(self) -> None:
        for task in self._tasks.copy():
            if task.would_never_end():
                task.signals.stop()

    def _begin(self, task: Task, work: Callable[[Signals], str]) -> None:
        has_to_queue = any(not earlier.signals.is_stopped for earlier in self._tasks.copy())
        self._tasks.append(task)

        def run() -> None:
            if has_to_queue:  # a script that sends several searches means each to get its time
                task.signals.started = time.perf_counter()
            last_line = "bestmove 0000" if task.search else ""  # in case of a fault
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
