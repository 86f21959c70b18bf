"""The memory of the transposition table."""

import contextlib
from pathlib import Path

import psutil

from core.errors import InputError
from core.jit.records import array_in, fresh_pages, pointer_to, zero
from engine.search.transposition import AGES, Bucket, TranspositionTable

MEGABYTE = 1 << 20
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class HashMemory:
    """This owns the table's memory, which goes back to the system when this object is dropped."""

    def __init__(self, megabytes: int) -> None:
        self._size = 0
        self.resize(megabytes)

    def resize(self, megabytes: int) -> None:
        """Give the table this size, or raise InputError and leave it as it is."""
        size = megabytes * MEGABYTE
        if size == self._size > 0:
            return
        try:
            if not 0 < size <= available_memory() + self._size:
                raise MemoryError
            self._buckets = array_in(fresh_pages(size), Bucket)  # frees the old before use
        except (OSError, MemoryError, OverflowError):
            raise InputError(f"cannot have {megabytes} MB of memory for the hash table") from None
        self._size, self._age, self._is_empty = size, 0, True
        zero(self._buckets)  # claims the pages now, and not on the clock

    def clear(self) -> None:
        if not self._is_empty:
            zero(self._buckets)
        self._age, self._is_empty = 0, True

    def begin_search(self) -> None:
        self._age, self._is_empty = (self._age + 1) % AGES, False

    def lend_to(self, table: TranspositionTable) -> None:
        """Point a worker's table at the memory. It is valid until this is resized or dropped."""
        table.buckets = pointer_to(self._buckets)
        table.bucket_count, table.age = len(self._buckets), self._age


def available_memory() -> int:
    """Return the bytes that are really free. A system promises more, and kills who takes it."""
    available = psutil.virtual_memory().available
    for limit in CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            available = min(
                available, int(Path(limit).read_text()) - psutil.Process().memory_info().rss
            )
    return available
