"""numpy arrays for compiled code to work on."""

import ctypes
import mmap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.jit.records import fresh_pages

Number = TypeVar("Number", bound=np.generic)


def aligned_zeros(count: int, kind: type[Number]) -> NDArray[Number]:
    """Return an array that starts a page of memory, so that no vector straddles cache lines."""
    return np.frombuffer(fresh_pages(count * np.dtype(kind).itemsize), kind)


def pointer_into(array: NDArray[Any], element: Any) -> Any:
    """Return a pointer that keeps the array alive, as does a record that stores the pointer."""
    assert array.flags.c_contiguous
    first = element.from_address(array.ctypes.data)
    first.owner = array
    return ctypes.pointer(first)


def drop_pages(array: NDArray[Any]) -> None:
    """Give back the memory of part of a mapped file. It is read again if it is needed again."""
    mapping: Any = array
    while isinstance(mapping, np.ndarray):
        mapping = mapping.base
    if isinstance(array, np.memmap) and array.size and hasattr(mmap, "MADV_DONTNEED"):
        start = array.ctypes.data - np.frombuffer(mapping, np.uint8).ctypes.data
        into_page = start % mmap.PAGESIZE
        mapping.madvise(mmap.MADV_DONTNEED, start - into_page, into_page + array.nbytes)
