"""When Taipan resigns, and when it offers or accepts a draw."""

from collections.abc import Sequence

import chess

from engine import Line
from lab.analysis.judging import phase_reached
from lab.analysis.results import Phase
from lab.match.rules import MATE_IN_CENTIPAWNS

HOPELESS, MOVES_TO_RESIGN = -900, 3
WORSE, LEVEL, MOVES_TO_OFFER = -100, 20, 8  # Taipan offers a draw once in so many level moves
FIRST_MOVE_FOR_A_DRAW = 30


def centipawns_of(line: Line) -> int:
    if line.centipawns is not None:
        return line.centipawns
    return MATE_IN_CENTIPAWNS if (line.mate or 0) > 0 else -MATE_IN_CENTIPAWNS


def resigns(scores: Sequence[int]) -> bool:
    """Tell by Taipan's scores so far. Whoever sets up a won position wants to play it out."""
    return max(scores[-MOVES_TO_RESIGN:]) <= HOPELESS < scores[0]


def offers_draw(board: chess.Board, scores: Sequence[int]) -> bool:
    unlevel = (moves for moves, score in enumerate(reversed(scores)) if abs(score) > LEVEL)
    level_moves = next(unlevel, len(scores))
    return _is_late(board) and level_moves > 0 and level_moves % MOVES_TO_OFFER == 0


def accepts_draw(board: chess.Board, score: int) -> bool:
    return score <= (LEVEL if _is_late(board) else WORSE)


def _is_late(board: chess.Board) -> bool:
    return board.fullmove_number >= FIRST_MOVE_FOR_A_DRAW or phase_reached(board) == Phase.ENDGAME
