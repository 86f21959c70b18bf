"""The static evaluation: a sum of weights times counts, blended from middlegame to endgame."""

from core.bitboards import WHITE
from core.jit.functions import exported, inline
from core.position import Position
from eval.evaluator import Evaluator, Pair, endgame_of, middlegame_of, phase_of, taper
from eval.tables import table_sum
from eval.terms import WEIGHT_COUNT


@inline
def score_for_white(evaluator: Evaluator, pos: Position, tables: Pair) -> int:
    return taper(middlegame_of(tables), endgame_of(tables), phase_of(pos))


@inline
def evaluate(evaluator: Evaluator, pos: Position, tables: Pair) -> int:
    """In centipawns for the side to move. `tables` is the position's `table_sum`."""
    evaluator.is_recording = False
    score = score_for_white(evaluator, pos, tables)
    return score if pos.side == WHITE else -score


@exported
def evaluate_and_record(evaluator: Evaluator, pos: Position) -> int:
    """The score for White. Leaves in `coefficients` how often each weight was counted."""
    for weight in range(WEIGHT_COUNT):
        evaluator.coefficients[weight] = 0
    evaluator.is_recording = True
    score = score_for_white(evaluator, pos, table_sum(evaluator, pos))
    evaluator.is_recording = False
    return score


@exported
def game_phase(pos: Position) -> int:
    return phase_of(pos)
