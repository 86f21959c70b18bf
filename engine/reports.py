"""What a search has found."""

from dataclasses import dataclass
from typing import Literal

import chess

from eval.wdl import Wdl


@dataclass(frozen=True, kw_only=True)
class Line:
    """A line is a principal variation, with its score for the side to move."""

    moves: tuple[chess.Move, ...]
    depth: int
    selective_depth: int
    centipawns: int | None  # either this,
    mate: int | None  # or the moves to mate: negative when being mated, 0 when mated already
    wdl: Wdl
    bound: Literal["lower", "upper"] | None = None  # the true score may lie beyond


@dataclass(frozen=True, kw_only=True)
class Report:
    """A report is a search's result or its progress. Progress between results has no `lines`."""

    lines: tuple[Line, ...] = ()  # the best first
    depth: int = 0
    nodes: int = 0
    seconds: float = 0
    hashfull: int = 0  # in thousandths
    tablebase_hits: int = 0
    current_move: chess.Move | None = None
    current_move_number: int = 0
    note: str = ""  # how the move was chosen, if not by the usual search

    @property
    def move(self) -> chess.Move | None:
        """Return the move to play. A result lacks one only if there is no legal move."""
        return self.lines[0].moves[0] if self.lines and self.lines[0].moves else None

    @property
    def ponder(self) -> chess.Move | None:
        """Return the reply that is expected, if the best line has one."""
        return self.lines[0].moves[1] if self.lines and len(self.lines[0].moves) > 1 else None

    @property
    def nodes_per_second(self) -> int:
        return round(self.nodes / max(self.seconds, 0.001))
