"""The classical evaluation: a sum of weights times counts, tapered from middlegame to endgame."""

from core.bitboards import BLACK, WHITE
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import divide
from core.position import Position
from eval.endings import count_mop_up, needs_mop_up, scale_factor
from eval.evaluator import (
    FULL_SCALE,
    Evaluator,
    PackedScore,
    count,
    endgame_of,
    middlegame_of,
    phase_of,
    taper,
)
from eval.king_safety import count_king_attack
from eval.pawns import count_passed_pawns, count_pawns_and_kings
from eval.pieces import count_pieces, start_attacks
from eval.pst import pst_sum
from eval.terms import TEMPO, WEIGHT_COUNT
from eval.threats import count_threats


@inline
def count_positional_terms(evaluator: Evaluator, pos: Position) -> None:
    count(evaluator, pos.side, TEMPO, 1)
    passed = count_pawns_and_kings(evaluator, pos)
    start_attacks(evaluator, pos, WHITE)
    start_attacks(evaluator, pos, BLACK)
    count_pieces(evaluator, pos, WHITE)
    count_pieces(evaluator, pos, BLACK)
    for color in range(2):  # now that both sides' attacks are known
        count_king_attack(evaluator, pos, color)
        count_threats(evaluator, pos, color)
        count_passed_pawns(evaluator, pos, color, passed)


@inline
def score_for_white(evaluator: Evaluator, pos: Position, pst: PackedScore) -> int:
    evaluator.total = pst
    if evaluator.knows_endings and needs_mop_up(pos):
        count_mop_up(evaluator, pos)
    elif evaluator.has_positional_terms:
        count_positional_terms(evaluator, pos)
    score = blend(pos, evaluator.total)
    if evaluator.knows_endings:
        return divide(score * scale_factor(pos, WHITE if score > 0 else BLACK), FULL_SCALE)
    return score


@inline
def blend(pos: Position, total: PackedScore) -> int:
    return taper(middlegame_of(total), endgame_of(total), phase_of(pos))


@compiled
def score_in_play(evaluator: Evaluator, pos: Position, pst: PackedScore) -> int:
    evaluator.is_recording = False  # seeing this, the compiler leaves the recording out
    return score_for_white(evaluator, pos, pst)


@inline
def evaluate(evaluator: Evaluator, pos: Position, pst: PackedScore) -> int:
    """Return centipawns for the side to move. `pst` is the position's `pst_sum`."""
    has_more = evaluator.has_positional_terms
    score = score_in_play(evaluator, pos, pst) if has_more else blend(pos, pst)
    return score if pos.side == WHITE else -score


@exported
def evaluate_and_record(evaluator: Evaluator, pos: Position) -> int:
    """Return White's score. `coefficients` and `scales` then say how it follows from weights."""
    for weight in range(WEIGHT_COUNT):
        evaluator.coefficients[weight] = 0
    for color in range(2):
        evaluator.scales[color] = (
            scale_factor(pos, color) if evaluator.knows_endings else FULL_SCALE
        )
    evaluator.is_recording = True
    score = score_for_white(evaluator, pos, pst_sum(evaluator, pos))
    evaluator.is_recording = False
    return score


@exported
def game_phase(pos: Position) -> int:
    return phase_of(pos)
