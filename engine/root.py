"""The position to search, with the moves to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import chess

from core.position import FIFTY_MOVES
from engine.reports import Line
from engine.search.scores import (
    DRAW,
    EXACT,
    LOWER_BOUND,
    TABLEBASE_WIN,
    UPPER_BOUND,
    Score,
    is_decisive,
    moves_to_mate,
)
from eval.wdl import CERTAIN_DRAW, CERTAIN_LOSS, CERTAIN_WIN, WdlModel, material_on

SHOWN_WIN = 20_000  # in centipawns, for a win by the tablebases; less the plies to reach them
CERTAIN = {1: CERTAIN_WIN, 0: CERTAIN_DRAW, -1: CERTAIN_LOSS}
BOUND_NAMES: dict[int, Literal["lower", "upper"]] = {LOWER_BOUND: "lower", UPPER_BOUND: "upper"}


@dataclass
class Root:
    board: chess.Board
    ranks: dict[chess.Move, int]  # the search chooses only among those of the highest rank
    wdl_model: WdlModel
    outcomes: dict[chess.Move, int] = field(default_factory=dict)  # 1, 0 or -1, from tablebases
    is_ranked_in_full: bool = False  # so that the search has nothing more to learn from them
    lacks_dtz: bool = False  # so that the fifty-move rule may yet spoil a win among `outcomes`

    @property
    def tablebase_hits(self) -> int:
        return len(self.outcomes)

    def line(
        self,
        moves: Sequence[chess.Move],
        score: Score,
        depth: int,
        selective_depth: int,
        bound: int = EXACT,
    ) -> Line:
        """Return a search's line as users see it. Tablebases overrule any score but a mate."""
        mate = moves_to_mate(score)
        outcome = self.outcomes.get(moves[0]) if moves else 0
        reaches_fifty_moves = self.board.halfmove_clock + selective_depth >= FIFTY_MOVES
        if self.lacks_dtz and reaches_fifty_moves and score == DRAW:
            outcome = 0
        if mate is not None:
            wdl = CERTAIN_WIN if mate > 0 else CERTAIN_LOSS
        elif outcome is not None:
            score, wdl, bound = outcome * SHOWN_WIN, CERTAIN[outcome], EXACT
        elif is_decisive(score):
            outcome, plies = 1 if score > 0 else -1, TABLEBASE_WIN - abs(score)
            score, wdl = outcome * (SHOWN_WIN - plies), CERTAIN[outcome]
        else:
            wdl = self.wdl_model.chances(score, material_on(self.board))
        return Line(
            moves=tuple(moves),
            depth=depth,
            selective_depth=max(selective_depth, len(moves)),
            centipawns=score if mate is None else None,
            mate=mate,
            wdl=wdl,
            bound=BOUND_NAMES.get(bound),
        )
