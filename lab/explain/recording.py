"""Runs the reference searcher, and writes down the tree that it walks."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Generic

from engine.reference.minimax import Move, alpha_beta, minimax
from lab.explain.subject import Subject

MOST_SHOWN = 10_000  # no view shows all of a level that is larger, so it need not be kept


class Method(StrEnum):
    MINIMAX = "minimax"
    ALPHA_BETA = "alpha-beta"
    ORDERED = "ordered"


@dataclass(slots=True, eq=False)
class TreeNode(Generic[Move]):
    """A node's `children` come from the first of its `moves`. The other moves were cut off."""

    moves: Sequence[Move] = ()
    children: list["TreeNode[Move]"] = field(default_factory=list)  # a large tree forgets some
    best: "TreeNode[Move] | None" = None
    cut_count: int = 0
    size: int = 1  # the nodes visited from here down
    value: float = 0
    at_least: float = 0  # what the search has proved of the true value
    at_most: float = 0
    alpha: float = -math.inf  # on the way in
    beta: float = math.inf


@dataclass
class Recording(Generic[Move]):
    method: Method
    subject: Subject[Move]
    root: TreeNode[Move] = field(default_factory=TreeNode)
    line: Sequence[Move] = ()
    leaves: int = 0
    moves_by_ply: Counter[int] = field(default_factory=Counter)  # searched or cut

    def plies_within(self, node_count: int) -> int:
        """Count the whole levels below the root that fit in so many nodes."""
        plies = 0
        while 0 < self.moves_by_ply[plies] <= node_count:
            node_count -= self.moves_by_ply[plies]
            plies += 1
        return plies


def record(
    subject: Subject[Move], depth: int, method: Method, on_leaf: Callable[[], object] = lambda: None
) -> Recording[Move]:
    recording = Recording(method, subject.ordered() if method == Method.ORDERED else subject)
    recorder = Recorder(recording, on_leaf)
    search = minimax if method == Method.MINIMAX else alpha_beta
    value, recording.line = search(recorder, depth, watch=recorder.finish_node)
    recorder.finish_node(value, -math.inf, math.inf)
    return recording


class Recorder(Generic[Move]):
    """The recorder passes every call of the search on to the real game, and takes notes."""

    def __init__(self, recording: Recording[Move], on_leaf: Callable[[], object]) -> None:
        self._recording, self._game, self._on_leaf = recording, recording.subject, on_leaf
        self._path = [recording.root]

    def moves(self) -> Sequence[Move]:
        node = self._path[-1]
        node.moves = self._game.moves()
        self._recording.moves_by_ply[len(self._path) - 1] += len(node.moves)
        return node.moves

    def play(self, move: Move) -> None:
        self._game.play(move)
        self._path.append(TreeNode())

    def undo(self) -> None:
        self._game.undo()
        node = self._path.pop()
        self._path[-1].children.append(node)

    def is_max_to_move(self) -> bool:
        return self._game.is_max_to_move()

    def value(self) -> float:
        self._recording.leaves += 1
        self._on_leaf()
        return self._game.value()

    def finish_node(self, value: float, alpha: float, beta: float) -> None:
        node = self._path[-1]
        node.value = node.at_least = node.at_most = value
        node.alpha, node.beta = alpha, beta
        if not node.children:
            return
        node.cut_count = len(node.moves) - len(node.children)
        lows, highs = [], []
        for child in reversed(node.children):  # of equals, the search takes the first
            node.size += child.size
            lows.append(child.at_least)
            highs.append(child.at_most)
            if child.value == value:
                node.best = child
        if node.cut_count:  # a move that was cut could be worth anything
            lows.append(-math.inf)
            highs.append(math.inf)
        choose = max if self._game.is_max_to_move() else min
        node.at_least, node.at_most = choose(lows), choose(highs)
        if self._recording.moves_by_ply[len(self._path)] > MOST_SHOWN:
            for child in node.children:
                if child is not node.best:
                    child.moves, child.children, child.best = (), [], None
