"""What a search is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The first limit reached ends the search. Without any, it runs until it is stopped."""

    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None  # look for a mate in at most this many moves
    movetime_ms: float | None = None
    clock_ms: float | None = None  # of the side to move
    increment_ms: float = 0
    moves_to_go: int | None = None  # until the clock is topped up
    moves: Sequence[chess.Move] = ()  # choose among these only
    infinite: bool = False  # do not return before `Signals.stop`, whatever is found
    ponder: bool = False  # do not return before `Signals.ponderhit`, which starts the clock

    @property
    def is_timed(self) -> bool:
        return not self.infinite and (self.movetime_ms is not None or self.clock_ms is not None)

    @property
    def is_exhaustive(self) -> bool:
        """Tell whether the mate sought is short enough to be searched without any pruning."""
        return self.mate is not None and self.mate <= LONGEST_EXHAUSTIVE_MATE

    @property
    def ends_by_itself(self) -> bool:
        is_counted = self.depth is not None or self.nodes is not None or self.is_exhaustive
        return (self.is_timed or is_counted) and not (self.infinite or self.ponder)


LONGEST_EXHAUSTIVE_MATE = 4
