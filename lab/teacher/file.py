"""Reads Stockfish's network files. No weight of theirs enters a Taipan network."""

import ctypes
import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.jit.records import memory_of, new_aligned
from core.jit.vectors import SHORTS, Shorts
from eval.network.file import is_network_file
from lab.arrays import aligned_zeros, pointer_into
from lab.teacher.compiled.inference import (
    FIRST_LAYER,
    SECOND_LAYER,
    SKIPPING,
    STACKS,
    TEACHER_INPUTS,
    LayerStack,
    Teacher,
)
from lab.teacher.compiled.leb128 import decode_leb128

FILE_VERSION = 0x7AF32F20
OLDER_FILE_VERSION = 0x7AF32F16
COMPRESSED = b"COMPRESSED_LEB128"


class Architecture(NamedTuple):
    release: str
    width: int
    rounds_apart: bool
    pawn: int  # the output that this release calls 100 centipawns, in the middlegame


# By the hash of its layers, with which a file starts.
ARCHITECTURES = {
    0x1C102EF2: Architecture("15.1", 1024, rounds_apart=False, pawn=361),
    0x1C1020F2: Architecture("17.1", 3072, rounds_apart=True, pawn=377),
}
SUPPORTED = "a teacher must be the network of Stockfish 15.1, or the large one of 17.1"


class _Cursor:
    """A cursor takes a file's parts in order, and raises ValueError where the file is damaged."""

    def __init__(self, content: bytes) -> None:
        self.rest = memoryview(content)

    def take(self, size: int) -> memoryview:
        if size > len(self.rest):
            raise ValueError("the network is cut short")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def word(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def numbers(self, kind: str, count: int) -> NDArray[Any]:
        if self.rest[: len(COMPRESSED)] != COMPRESSED:
            return np.frombuffer(self.take(count * np.dtype(kind).itemsize), kind)
        self.take(len(COMPRESSED))
        packed, numbers = np.frombuffer(self.take(self.word()), np.uint8), np.empty(count, np.int32)
        source = pointer_into(packed, ctypes.c_uint8)
        if not decode_leb128(source, len(packed), pointer_into(numbers, ctypes.c_int32), count):
            raise ValueError("the network's compressed weights are damaged")
        return numbers


def architecture_of(path: Path) -> Architecture:
    """Raise InputError unless the file starts as a supported network does."""
    if not path.is_file():
        raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    if is_network_file(path):
        raise InputError(f"{path} is a Taipan network; {SUPPORTED}")
    with path.open("rb") as file:
        version, layers = (int.from_bytes(file.read(4), "little") for _ in range(2))
    if version not in (FILE_VERSION, OLDER_FILE_VERSION):
        raise InputError(f"{path} is no Stockfish network; {SUPPORTED}")
    if layers not in ARCHITECTURES:
        raise InputError(f"{path} has another architecture, {layers:#010x}; {SUPPORTED}")
    return ARCHITECTURES[layers]


def teacher_name(path: Path) -> str:
    """Name the network by its content, as Stockfish does, whatever the file is called."""
    architecture = architecture_of(path)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return f"the Stockfish network nn-{digest[:12]} (architecture of {architecture.release})"


def read_teacher(path: Path) -> Teacher:
    """Read a Stockfish network, or raise InputError. The teacher's kernel must be loaded."""
    architecture, teacher = architecture_of(path), new_aligned(Teacher)
    teacher.row_length = architecture.width // SHORTS
    teacher.rounds_apart = architecture.rounds_apart
    cursor = _Cursor(path.read_bytes())
    try:
        cursor.take(8)
        cursor.take(cursor.word())  # a description
        _read_accumulator(cursor, teacher, architecture.width)
        for stack in teacher.stacks:
            _read_stack(cursor, stack, architecture.width)
        if cursor.rest:
            raise ValueError("the network is damaged: more follows its last layer")
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return teacher


def _read_accumulator(cursor: _Cursor, teacher: Teacher, width: int) -> None:
    cursor.word()  # each part starts with a hash of its shape
    _fill(teacher.hidden_bias, np.int16, cursor.numbers("<i2", width))
    hidden = aligned_zeros(TEACHER_INPUTS * width, np.int16)
    hidden[:] = cursor.numbers("<i2", len(hidden))
    teacher.hidden = pointer_into(hidden, Shorts)
    piece_square = cursor.numbers("<i4", TEACHER_INPUTS * STACKS).astype(np.int32)
    teacher.piece_square = pointer_into(piece_square, ctypes.c_int32)


def _read_stack(cursor: _Cursor, stack: LayerStack, width: int) -> None:
    cursor.word()
    _fill(stack.first_bias, np.int32, cursor.numbers("<i4", FIRST_LAYER))
    _fill(stack.first, np.int16, cursor.numbers("i1", FIRST_LAYER * width))
    _fill(stack.second_bias, np.int32, cursor.numbers("<i4", SECOND_LAYER))
    second = cursor.numbers("i1", SECOND_LAYER * SHORTS)
    if not second.reshape(SECOND_LAYER, SHORTS)[:, SKIPPING:].any():  # the hash does not tell
        raise ValueError(f"it has the architecture of Stockfish 15, without squares; {SUPPORTED}")
    _fill(stack.second, np.int16, second)
    _fill(stack.output_bias, np.int32, cursor.numbers("<i4", 1))
    _fill(stack.output, np.int32, cursor.numbers("i1", SECOND_LAYER))


def _fill(field: Any, kind: type[np.integer], numbers: NDArray[Any]) -> None:
    np.frombuffer(memory_of(field), kind)[: len(numbers)] = numbers
