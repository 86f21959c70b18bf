"""What the evaluation counts in many stored positions, as the rows of a sparse matrix."""

from typing import Annotated

from core.jit.functions import exported
from core.jit.records import Array, Int16, Int32, Pointer, Record, UInt8, UInt16
from core.position import Position
from eval.evaluate import evaluate_and_record
from eval.evaluator import Evaluator, phase_of
from eval.terms import WEIGHT_COUNT
from lab.data.compiled.packing import Packed, unpack

MOST_ROWS = 4096


class Rows(Record):
    pos: Position
    starts: Annotated[Array[Int32], MOST_ROWS + 1]  # of each row, in `weights` and `counts`
    weights: Annotated[Array[UInt16], MOST_ROWS * WEIGHT_COUNT]
    counts: Annotated[Array[Int16], MOST_ROWS * WEIGHT_COUNT]
    phases: Annotated[Array[UInt8], MOST_ROWS]
    scales: Annotated[Array[Array[UInt8]], MOST_ROWS, 2]


@exported
def collect_rows(evaluator: Evaluator, positions: Pointer[Packed], count: int, rows: Rows) -> None:
    """Fill a row of coefficients for each of at most MOST_ROWS sound positions."""
    used = 0
    for row in range(count):
        unpack(positions[row], rows.pos)
        evaluate_and_record(evaluator, rows.pos)
        for weight in range(WEIGHT_COUNT):  # without a branch, which would be mispredicted
            rows.weights[used] = weight
            rows.counts[used] = evaluator.coefficients[weight]
            used += evaluator.coefficients[weight] != 0
        rows.starts[row + 1] = used
        rows.phases[row] = phase_of(rows.pos)
        for color in range(2):
            rows.scales[row][color] = evaluator.scales[color]
