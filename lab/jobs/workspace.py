"""What a job finds on the worker that runs it."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol, TypeVar, cast


class Resource(Protocol):
    """A resource is something that is slow to start, such as an engine."""

    @property
    def running(self) -> bool: ...

    def close(self) -> None: ...


R = TypeVar("R", bound=Resource)


class Workspace:
    """Each worker process keeps a run's resources here. The threads of a Dask worker share them."""

    def __init__(self, copies: Mapping[str, str] | None = None) -> None:
        self.closed = False
        self._copies = copies or {}
        self._lock = threading.Lock()
        self._idle: defaultdict[Hashable, list[Resource]] = defaultdict(list)
        self._open: list[Resource] = []

    def path(self, file: str) -> str:
        """Return where this worker finds one of the files given to `start_workers`."""
        return self._copies.get(file, file)

    @contextmanager
    def borrow(self, key: Hashable, start: Callable[[], R]) -> Iterator[R]:
        """Lend a resource that an earlier job left under `key`, or a new one."""
        resource = cast(R, self._take_idle(key) or self._adopt(start()))
        try:
            yield resource
        except BaseException:
            self._discard(resource)  # nobody knows what state it is in
            raise
        with self._lock:
            self._idle[key].append(resource)

    def close(self) -> None:
        """Close every resource, lent or not, which makes running jobs end."""
        with self._lock:
            self.closed = True
            resources, self._open = self._open, []
        for resource in resources:
            resource.close()

    def _take_idle(self, key: Hashable) -> Resource | None:
        with self._lock:
            resource = self._idle[key].pop() if self._idle[key] else None
        if resource and not resource.running:
            self._discard(resource)
            return None
        return resource

    def _adopt(self, resource: Resource) -> Resource:
        with self._lock:
            if not self.closed:
                self._open.append(resource)
                return resource
        resource.close()
        raise RuntimeError("the run has ended")

    def _discard(self, resource: Resource) -> None:
        with self._lock:
            self._open = [other for other in self._open if other is not resource]
        resource.close()
