"""The one interface to workers, wherever they are."""

import queue
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Self, TypeVar

from lab.jobs.workspace import Workspace

Item = TypeVar("Item")
Result = TypeVar("Result")
Job = Callable[[Workspace, Item], Result]

SECONDS_BETWEEN_HEARTBEATS = 0.5


class Workers(ABC):
    """Workers run jobs within a `with` block, whose end stops them and closes their workspaces."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(
        self,
        job: Job[Item, Result],
        items: Iterable[Item],
        heartbeat: Callable[[], object] = lambda: None,
    ) -> Iterator[tuple[Item, Result]]:
        """Yield each item with `job(workspace, item)`, in the order they finish.

        `job` is a module's function, and items and results can be pickled. An item is drawn only
        when a worker is free and all earlier results are handled, so `items` may be endless and
        may depend on them. A job's exception is raised here.
        """
        remaining = iter(items)
        running: dict[Any, Item] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        while True:
            slots = self.slots()
            for item in islice(remaining, max(slots - len(running), 0)):
                future = self._submit(job, item)
                running[future] = item
                future.add_done_callback(finished.put)
            if slots and not running:
                return
            try:
                # The timeout also lets Ctrl-C through on Windows.
                future = finished.get(timeout=SECONDS_BETWEEN_HEARTBEATS)
            except queue.Empty:
                heartbeat()
                continue
            yield running.pop(future), self._result(future)

    @abstractmethod
    def slots(self) -> int:
        """Return how many jobs can run at once just now."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _submit(self, job: Job[Item, Result], item: Item) -> Any:
        """Start a job and return its future."""

    @abstractmethod
    def _result(self, future: Any) -> Any: ...
