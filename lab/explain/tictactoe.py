"""Tic-tac-toe. x moves first and is MAX."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Self

from core.errors import InputError
from lab.explain.subject import Subject

SQUARES = 9
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class TicTacToe(Subject[int]):
    """A move is a square, counted in reading order. The board is nine of `x`, `o` and `.`."""

    kind = "tictactoe"
    introduction = (
        "Tic-tac-toe. x is MAX: 1 is a win for x, -1 a win for o, and 0 neither. "
        "Squares are numbered 1 to 9 in reading order."
    )
    ordering = "a win first, then a block, the centre and the corners"

    def __init__(self, board: str, is_ordered: bool = False) -> None:
        self._boards, self._is_ordered = [board], is_ordered

    def moves(self) -> Sequence[int]:
        free = open_squares(self.picture())
        return sorted(free, key=self._promise, reverse=True) if self._is_ordered else free

    def play(self, move: int) -> None:
        self._boards.append(with_mark(self.picture(), move))

    def undo(self) -> None:
        self._boards.pop()

    def is_max_to_move(self) -> bool:
        return mover(self.picture()) == "x"

    def value(self) -> float:
        return has_line(self.picture(), "x") - has_line(self.picture(), "o")

    def ordered(self) -> Self:
        return type(self)(self.picture(), is_ordered=True)

    def name_move(self, move: int) -> str:
        return f"{mover(self.picture())}{move + 1}"

    def picture(self) -> str:
        return self._boards[-1]

    def _promise(self, square: int) -> tuple[bool, bool, int]:
        marks = "xo" if self.is_max_to_move() else "ox"
        wins, blocks = (has_line(marked(self.picture(), square, mark), mark) for mark in marks)
        return wins, blocks, sum(square in line for line in LINES)


def mover(board: str) -> str:
    return "x" if board.count(".") % 2 else "o"


@cache  # minimax meets the 5,478 boards a hundred times over
def open_squares(board: str) -> Sequence[int]:
    is_won = has_line(board, "x") or has_line(board, "o")
    return () if is_won else tuple(square for square in range(SQUARES) if board[square] == ".")


@cache
def with_mark(board: str, square: int) -> str:
    return marked(board, square, mover(board))


def marked(board: str, square: int, mark: str) -> str:
    return board[:square] + mark + board[square + 1 :]


@cache
def has_line(board: str, mark: str) -> bool:
    return any(all(board[square] == mark for square in line) for line in LINES)


def parse_board(text: str) -> str:
    """Read a board, whose rows may be set apart. One that no game can reach raises InputError."""
    board = re.sub(r"[\s/|,]", "", text).lower().replace("\N{HORIZONTAL ELLIPSIS}", "...")
    if stray := re.search(r"[^xo.]", board):
        raise InputError(f"bad board: {stray[0]!r} is not x, o or a dot")
    if len(board) != SQUARES:
        raise InputError(f"bad board: it needs {SQUARES} squares, and has {len(board)}")
    crosses, noughts = board.count("x"), board.count("o")
    if crosses - noughts not in (0, 1):
        raise InputError(
            f"impossible board: {crosses} x and {noughts} o, but x starts and they take turns"
        )
    if has_line(board, "x") and has_line(board, "o"):
        raise InputError("impossible board: both x and o have three in a row")
    if has_line(board, mover(board)):
        raise InputError(f"impossible board: the game went on after {mover(board)} had won")
    return board
