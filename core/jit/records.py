"""The data that Python and compiled code share: integers, and records of them.

A record is a C structure, declared as an annotated class. A narrow integer is narrow only
where it is stored: compiled code computes in signed 64 bits, or unsigned for `UInt64`.
"""

import contextlib
import ctypes
import functools
import mmap
import sys
from collections.abc import Iterator
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

T = TypeVar("T")


UInt8 = Annotated[int, ctypes.c_uint8]
Int16 = Annotated[int, ctypes.c_int16]
UInt16 = Annotated[int, ctypes.c_uint16]
Int32 = Annotated[int, ctypes.c_int32]
UInt32 = Annotated[int, ctypes.c_uint32]
UInt64 = Annotated[int, ctypes.c_uint64]

# Marks a field that other threads write. Each read of it then really happens, exactly once.
SHARED = "shared"


class Unsigned(int):
    """Compiled code takes such a constant for a UInt64. A plain integer would be signed."""


class Array(Protocol[T]):
    """An array lies inside its record. `Annotated[Array[Array[Int16]], 2, 64]` is 2 rows of 64."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


class Pointer(Protocol[T]):
    """A pointer leads to elements outside its record. Whoever sets it keeps them alive."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


def c_type(annotation: Any) -> Any:
    """Return the ctypes type in which a value with this annotation is stored."""
    if get_origin(annotation) is Pointer:
        return ctypes.POINTER(c_type(get_args(annotation)[0]))
    if get_origin(annotation) is not Annotated:
        plain = {int: ctypes.c_int64, bool: ctypes.c_bool, type(None): None}
        return plain.get(annotation, annotation)
    element, *notes = get_args(annotation)
    if get_origin(element) is not Array:
        return next((note for note in notes if isinstance(note, type)), c_type(element))
    lengths = [note for note in notes if isinstance(note, int)]
    for _ in lengths:
        (element,) = get_args(element)
    stored = c_type(element)
    for length in reversed(lengths):
        stored = stored * length
    return stored


@functools.cache  # the compiler asks at each use of a field
def annotations_of(target: Any) -> dict[str, Any]:
    return get_type_hints(target, include_extras=True)


if TYPE_CHECKING:
    # A ctypes structure would let mypy accept any field name.
    class Record:
        """To declare a record, subclass this and annotate the fields. A new record is all zeros."""

else:

    class _FieldsFromAnnotations(type(ctypes.Structure)):
        def __init__(cls, name, bases, namespace):
            super().__init__(name, bases, namespace)
            if fields := annotations_of(cls):
                cls._fields_ = [(field, c_type(hint)) for field, hint in fields.items()]

    class Record(ctypes.Structure, metaclass=_FieldsFromAnnotations):
        pass


def memory_of(data: Any) -> memoryview:
    """Return the writable bytes of a record or array."""
    return memoryview((ctypes.c_char * ctypes.sizeof(data)).from_buffer(data)).cast("B")


def array_in(memory: Any, kind: type[T]) -> Array[T]:
    """Return as many records as fit in a writable buffer, which the array keeps alive."""
    element: Any = kind
    array: Array[T] = (element * (len(memory) // size_of(kind))).from_buffer(memory)
    return array


def fresh_pages(size: int) -> mmap.mmap:
    """Return pages of zeros, straight from the system."""
    if sys.platform != "linux":
        return mmap.mmap(-1, size)
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    with contextlib.suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)  # spares most reads a look-up in the page tables
    return pages


def new_aligned(kind: type[T]) -> T:
    """Make a record that starts a page of memory, so that no vector straddles cache lines."""
    return array_in(fresh_pages(size_of(kind)), kind)[0]


def pointer_at(record: T) -> Pointer[T]:
    """Return a pointer that keeps the record alive, as does a record that stores the pointer."""
    stored: Any = record
    pointer: Pointer[T] = ctypes.pointer(stored)
    return pointer


def pointer_to(array: Array[T]) -> Pointer[T]:
    """Return a pointer that does not keep the array alive, so dropping that frees it at once."""
    stored: Any = array
    pointer: Pointer[T] = ctypes.cast(ctypes.addressof(stored), ctypes.POINTER(stored._type_))
    return pointer


def size_of(record: Any) -> int:
    return ctypes.sizeof(record)


def zero(data: Any) -> None:
    ctypes.memset(ctypes.addressof(data), 0, ctypes.sizeof(data))
