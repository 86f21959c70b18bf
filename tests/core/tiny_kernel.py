"""A kernel that compiles in a moment, to test the compiler and the cache with."""

from typing import Annotated

from core.jit.functions import compiled, exported
from core.jit.records import Array, Int16, Record

ANSWER = 42


class Row(Record):
    cells: Annotated[Array[Int16], 4]


@compiled
def countdown(steps: int, is_first: bool) -> int:
    return ANSWER if steps == 0 else countdown(steps - 1, False)


@exported
def answer() -> int:
    return countdown(3, True)


@exported
def cell(row: Row, index: int) -> int:
    return row.cells[index]
