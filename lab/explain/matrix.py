"""Zero-sum games in which both players choose at once: MAX a row, and MIN a column."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from core.errors import InputError
from lab.explain.numbers import format_number, parse_nested

Matrix = list[list[float]]

INTRODUCTION = "A zero-sum game. MAX picks a row and MIN a column, and MIN pays MAX the entry."
TOLERANCE = 1e-6  # as a share of the gap between maximin and minimax


@dataclass(frozen=True)
class Solution:
    value: float
    maximin: float
    minimax: float
    saddle_point: tuple[int, int] | None  # row and column, counted from 1
    row_strategy: list[float]
    column_strategy: list[float]

    def remarks(self) -> list[str]:
        maximin, minimax, value = map(format_number, (self.maximin, self.minimax, self.value))
        verdict = "They differ, so there is no saddle point: both do best to choose at random."
        if self.saddle_point:
            row, column = self.saddle_point
            verdict = f"They meet in a saddle point of {value}, at row {row} and column {column}."
        return [
            f"Maximin is {maximin}: the most that MAX can be sure of with one row.",
            f"Minimax is {minimax}: the least that MIN can hold MAX to with one column.",
            verdict,
            f"The value is {value}. MAX plays the rows with chances "
            f"({', '.join(map(format_number, self.row_strategy))}), and MIN the columns with "
            f"({', '.join(map(format_number, self.column_strategy))}).",
        ]

    def table(self, matrix: Matrix) -> tuple[list[str], list[list[str]]]:
        """Lay the matrix out as headers and rows, with each choice's worst case and chance."""
        headers = ["", *(f"Column {n + 1}" for n in range(len(matrix[0]))), "Least", "Chance"]
        rows = [
            [f"Row {index + 1}", *map(format_number, [*row, min(row), self.row_strategy[index]])]
            for index, row in enumerate(matrix)
        ]
        most = [max(column) for column in zip(*matrix, strict=True)]
        rows.append(["Most", *map(format_number, most), "", ""])
        rows.append(["Chance", *map(format_number, self.column_strategy), "", ""])
        return headers, rows


def parse_matrix(text: str) -> Matrix:
    rows = parse_nested(text, "matrix")
    rows = rows if isinstance(rows, list) else [rows]
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, list) or any(isinstance(entry, list) for entry in row):
            raise InputError(
                f"bad matrix: row {number} is not a list of numbers; write it as [[1,2],[3,4]]"
            )
    matrix = cast(Matrix, rows)
    for number, length in enumerate(map(len, matrix), start=1):
        if length != len(matrix[0]):
            raise InputError(
                f"ragged matrix: row {number} has length {length}, "
                f"but row 1 has length {len(matrix[0])}"
            )
    return matrix


def solve(matrix: Matrix) -> Solution:
    least = [min(row) for row in matrix]
    most = [max(column) for column in zip(*matrix, strict=True)]
    maximin, minimax = max(least), min(most)
    if maximin == minimax:
        row, column = least.index(maximin), most.index(minimax)
        only_row = [float(index == row) for index in range(len(least))]
        only_column = [float(index == column) for index in range(len(most))]
        return Solution(maximin, maximin, minimax, (row + 1, column + 1), only_row, only_column)

    # The solver's tolerances are absolute, so put the value between 0 and 1.
    with np.errstate(over="ignore"):
        scaled = np.nan_to_num((np.array(matrix, dtype=float) - maximin) / (minimax - maximin))
    rows, columns = optimal_strategy(scaled), optimal_strategy(-scaled.T)
    assured, conceded = (rows @ scaled).min(), (scaled @ columns).max()
    if not conceded - assured <= TOLERANCE:
        raise InputError("the payoffs differ too much in size for an accurate solution")
    value = maximin + (minimax - maximin) * float(assured)
    if abs(value) < 1e-12 * (minimax - maximin):  # a fair game, but for rounding
        value = 0
    return Solution(value, maximin, minimax, None, rows.tolist(), columns.tolist())


def optimal_strategy(payoffs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Find the optimal mixed strategy: the rows' chances that maximise the worst column's mean, v.

    The unknowns are the chances and v. If the solver fails, the chances are not numbers.
    """
    rows, columns = payoffs.shape
    result = linprog(
        c=[0] * rows + [-1],
        A_ub=np.hstack([-payoffs.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    if result.x is None:
        return np.full(rows, np.nan)
    return np.maximum(result.x[:rows], 0) + 0.0  # adding 0 turns -0 into 0
