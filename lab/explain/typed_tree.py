"""A game tree typed as nested lists. A number is a leaf, and MAX moves first."""

from collections.abc import Sequence
from typing import Self

from core.fen import shorten
from engine.reference.minimax import minimax
from lab.explain.numbers import DEEPEST, Nested, format_nested
from lab.explain.subject import Subject


class TypedTree(Subject[int]):
    """A move is a branch's place in its list."""

    kind = "tree"
    introduction = "A typed tree. MAX moves first, and #2 is the second branch of a node."
    ordering = "the truly best branch first, which a real game could only guess at"

    def __init__(self, tree: Nested, is_ordered: bool = False) -> None:
        self._path, self._is_ordered = [tree], is_ordered

    def moves(self) -> Sequence[int]:
        branches = self._path[-1]
        if not isinstance(branches, list):
            return []
        if not self._is_ordered:
            return range(len(branches))
        return sorted(range(len(branches)), key=self._true_value, reverse=self.is_max_to_move())

    def play(self, move: int) -> None:
        branches = self._path[-1]
        assert isinstance(branches, list)
        self._path.append(branches[move])

    def undo(self) -> None:
        self._path.pop()

    def is_max_to_move(self) -> bool:
        return len(self._path) % 2 == 1

    def value(self) -> float:
        leaf = self._path[-1]
        assert not isinstance(leaf, list), "a typed tree is searched to its leaves"
        return leaf

    def ordered(self) -> Self:
        return type(self)(self._path[0], is_ordered=True)

    def name_move(self, move: int) -> str:
        return f"#{move + 1}"

    def picture(self) -> str:
        return shorten(format_nested(self._path[-1]))

    def _true_value(self, move: int) -> float:
        unordered = TypedTree(self._path[0])
        unordered._path = self._path.copy()
        unordered.play(move)
        return minimax(unordered, DEEPEST).value
