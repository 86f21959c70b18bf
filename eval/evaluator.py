"""The evaluation's state, and the one way in which anything is added to a score."""

from typing import Annotated

from core.bitboards import BISHOP, KINDS, KNIGHT, PIECES, QUEEN, ROOK, WHITE, Bitboard, Color
from core.jit.functions import inline
from core.jit.intrinsics import divide, popcount
from core.jit.records import Array, Int16, Record
from core.position import Position
from core.zobrist import Key
from eval.terms import WEIGHT_COUNT

# A middlegame and an endgame value in one integer, so that one addition adds both.
PackedScore = int

OPENING_PHASE = 24  # the phase falls to 0 as the pieces leave the board
MAX_EVALUATION = 15_000  # in centipawns; well below any score that means a proven win
PAWN_TABLE_SIZE = 1 << 14
FULL_SCALE = 64


class PawnEntry(Record):
    """An entry of the pawn hash table: what follows from pawns and kings, which move seldom."""

    key: Key
    score: PackedScore
    passed: Bitboard


class Attacks(Record):
    """The squares that one side attacks."""

    by_kind: Annotated[Array[Bitboard], KINDS]
    once: Bitboard  # or more often
    twice: Bitboard
    king_attackers: int  # the number of its pieces that bear on the enemy king's zone


class Evaluator(Record):
    has_positional_terms: bool  # any beyond material and tables
    knows_endings: bool
    weights: Annotated[Array[PackedScore], WEIGHT_COUNT]
    piece_values: Annotated[Array[Array[PackedScore]], PIECES, 64]  # material and square, for White
    total: PackedScore
    attacks: Annotated[Array[Attacks], 2]
    pawn_table: Annotated[Array[PawnEntry], PAWN_TABLE_SIZE]
    is_recording: bool
    scales: Annotated[Array[int], 2]  # of FULL_SCALE, for the score of the side that is ahead
    coefficients: Annotated[Array[Int16], WEIGHT_COUNT]  # White's counts less Black's


@inline
def pack_score(middlegame: int, endgame: int) -> PackedScore:
    return (endgame << 32) + middlegame


@inline
def endgame_of(both: PackedScore) -> int:
    return (both + (1 << 31)) >> 32


@inline
def middlegame_of(both: PackedScore) -> int:
    return both - (endgame_of(both) << 32)


@inline
def count(evaluator: Evaluator, color: Color, weight: int, times: int) -> None:
    """Credit a side with a weight. In play the compiler drops the recording."""
    for_white = times if color == WHITE else -times
    evaluator.total += evaluator.weights[weight] * for_white
    if evaluator.is_recording:
        evaluator.coefficients[weight] += for_white


@inline
def count_each(evaluator: Evaluator, color: Color, weight: int, squares: Bitboard) -> None:
    count(evaluator, color, weight, popcount(squares))


@inline
def phase_of(pos: Position) -> int:
    """Return the game phase, from OPENING_PHASE with all pieces down to 0 in a pawn ending."""
    minors = popcount(pos.kinds[KNIGHT] | pos.kinds[BISHOP])
    return min(
        OPENING_PHASE, minors + 2 * popcount(pos.kinds[ROOK]) + 4 * popcount(pos.kinds[QUEEN])
    )


@inline
def taper(middlegame: int, endgame: int, phase: int) -> int:
    """Tapered evaluation: blend the middlegame and endgame values by the game phase."""
    blend = divide(middlegame * phase + endgame * (OPENING_PHASE - phase), OPENING_PHASE)
    return max(-MAX_EVALUATION, min(blend, MAX_EVALUATION))
