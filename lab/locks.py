"""Keeps two runs from writing to the same place."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from core.errors import InputError


@contextlib.contextmanager
def sole_writer(path: Path, command: str) -> Iterator[None]:
    lock_file = path.with_name(f".{path.name}.lock")
    lock = acquire(lock_file, f"{path}: another {command} is writing this file")
    try:
        with lock:
            yield
    finally:
        with contextlib.suppress(OSError):
            lock_file.unlink()


def acquire(lock_file: Path, complaint: str) -> contextlib.AbstractContextManager[object]:
    try:
        return filelock.FileLock(lock_file).acquire(timeout=1)
    except filelock.Timeout:
        raise InputError(complaint) from None
