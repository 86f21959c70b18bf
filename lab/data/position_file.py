"""Taipan's position files: a header of fixed size, then 32 bytes for each position."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError, refuse_newer_format
from core.position import Position
from lab.arrays import drop_pages, pointer_into
from lab.data.compiled.packing import GAME_MARKS, Packed, first_damaged
from lab.progress import warn

FORMAT = 1
MAGIC = b"Taipan positions\n"
HEADER_SIZE = 4096
LONGEST_LABELS = 500
BATCH = 1 << 16

POSITION = np.dtype(Packed)
Positions = NDArray[np.void]  # of POSITION


@dataclass(frozen=True)
class Header:
    labels: str  # who made them
    settings: dict[str, str] = field(default_factory=dict)  # of the datagen run, if it was one

    def encode(self) -> bytes:
        labels = self.labels[:LONGEST_LABELS]
        content = {"format": FORMAT, "labels": labels, "settings": self.settings}
        text = MAGIC + json.dumps(content, ensure_ascii=False).encode(errors="replace")
        if len(text) >= HEADER_SIZE:
            raise InputError("the settings are too long for the header of a position file")
        return text.ljust(HEADER_SIZE - 1) + b"\n"


def is_position_file(path: Path) -> bool:
    if not path.is_file():  # looking into a pipe would use up its first lines
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_header(path: Path) -> Header:
    with path.open("rb") as file:
        text = file.read(HEADER_SIZE)
    try:
        content = json.loads(text.removeprefix(MAGIC).partition(b"\n")[0])
        refuse_newer_format(int(content["format"]), FORMAT, path)
        if len(text) < HEADER_SIZE:
            raise ValueError("it is cut short")
        return Header(str(content["labels"]), dict(content["settings"]))
    except InputError:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: the header is damaged: {error}") from error


def map_positions(path: Path) -> Positions:
    """Map the whole positions of a file whose header has been read. They are not checked."""
    count = (path.stat().st_size - HEADER_SIZE) // POSITION.itemsize
    if not count:
        return np.empty(0, POSITION)
    return np.memmap(path, POSITION, "r", HEADER_SIZE, (count,))


def checked_batches(path: Path) -> Iterator[Positions]:
    """Stream what `map_positions` gives, once each batch is safe to hand to compiled code."""
    if (path.stat().st_size - HEADER_SIZE) % POSITION.itemsize:
        warn(f"{path} ends in part of a position, which is left out")
    checked = 0
    for batch in in_batches(map_positions(path)):
        sound = first_damaged(records_of(batch), len(batch), Position())
        checked += sound
        if sound < len(batch):
            raise InputError(f"{path}: position {checked + 1:,} is damaged")
        yield batch


def game_mark(number: int) -> int:
    return number % GAME_MARKS + 1


def in_batches(positions: Positions, size: int = BATCH) -> Iterator[Positions]:
    """Go through a file that may be larger than the memory, holding one batch at a time."""
    for start in range(0, len(positions), size):
        yield (batch := positions[start : start + size])
        drop_pages(batch)


def records_of(positions: Positions) -> Any:
    return pointer_into(positions, Packed)


def positions_from(records: bytearray) -> Positions:
    return np.frombuffer(records, POSITION)
