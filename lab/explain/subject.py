"""What `explain` needs of a game beyond its rules: the words and pictures to show it with."""

from collections.abc import Sequence
from typing import Literal, Protocol, Self

from engine.reference.minimax import Move, TwoPlayerGame
from lab.explain.numbers import format_number


class Subject(TwoPlayerGame[Move], Protocol[Move]):
    kind: Literal["chess", "tictactoe", "tree"]
    introduction: str  # who MAX is, and what the values mean
    ordering: str  # which moves an ordered search tries first

    def ordered(self) -> Self:
        """Return the same game with move ordering, which offers its most promising moves first."""

    def name_move(self, move: Move) -> str:
        """Name a move that can be played now."""

    def picture(self) -> str:
        """Write the position as the user would type it."""

    def name_value(self, value: float) -> str:
        return format_number(value)


def name_line(subject: Subject[Move], line: Sequence[Move]) -> list[str]:
    names = []
    for move in line:
        names.append(subject.name_move(move))
        subject.play(move)
    for _ in line:
        subject.undo()
    return names
