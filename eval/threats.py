"""Pieces that are attacked, and are likely to be lost or to have to move."""

from core.attacks import attacked_by_pawns
from core.bitboards import (
    BISHOP,
    KING,
    KNIGHT,
    LAST_RANKS,
    NO_SQUARES,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    Color,
    advanced,
    kind_of,
    opponent,
    relative_rank,
    without_lowest,
)
from core.jit.functions import inline
from core.jit.intrinsics import lowest_bit
from core.position import Position, occupied_squares, pieces, straight_sliders
from eval import terms
from eval.evaluator import Evaluator, count, count_each


@inline
def count_threats(evaluator: Evaluator, pos: Position, us: Color) -> None:
    them = opponent(us)
    ours, theirs = evaluator.attacks[us], evaluator.attacks[them]
    victims = pos.colors[them] & ~pos.kinds[KING]
    non_pawns = victims & ~pos.kinds[PAWN]
    well_held = theirs.by_kind[PAWN] | theirs.twice & ~ours.twice
    targets = non_pawns | victims & ~well_held

    count_victims(evaluator, pos, us, terms.PAWN_THREAT, non_pawns & ours.by_kind[PAWN])
    count_victims(evaluator, pos, us, terms.KNIGHT_THREAT, targets & ours.by_kind[KNIGHT])
    count_victims(evaluator, pos, us, terms.BISHOP_THREAT, targets & ours.by_kind[BISHOP])
    rook_targets = victims & (~well_held | pos.kinds[QUEEN])
    count_victims(evaluator, pos, us, terms.ROOK_THREAT, rook_targets & ours.by_kind[ROOK])

    hanging = victims & ours.once & ~theirs.once
    count_each(evaluator, us, terms.HANGING, hanging & non_pawns)
    count_each(evaluator, us, terms.HANGING_PAWN, hanging & ~non_pawns)
    count_each(evaluator, us, terms.KING_THREAT, hanging & ours.by_kind[KING])
    count_each(evaluator, us, terms.RESTRICTION, ours.once & theirs.once & ~well_held)

    empty = ~occupied_squares(pos)
    pushed = advanced(us, pieces(pos, us, PAWN)) & empty & ~LAST_RANKS
    pushed |= advanced(us, pushed & relative_rank(us, 2)) & empty
    pushed &= ~theirs.by_kind[PAWN] & (ours.once | ~theirs.once)
    count_each(evaluator, us, terms.PUSH_THREAT, attacked_by_pawns(us, pushed) & non_pawns)

    if us == pos.side:
        by_cheaper = ours.by_kind[PAWN] | ours.by_kind[ROOK] & pos.kinds[QUEEN]
        by_cheaper |= (ours.by_kind[KNIGHT] | ours.by_kind[BISHOP]) & straight_sliders(pos)
        count(evaluator, us, terms.THREAT_ON_MOVE, non_pawns & by_cheaper != NO_SQUARES)


@inline
def count_victims(
    evaluator: Evaluator, pos: Position, us: Color, by_victim: int, victims: Bitboard
) -> None:
    while victims:
        count(evaluator, us, by_victim + kind_of(pos.board[lowest_bit(victims)]) - PAWN, 1)
        victims = without_lowest(victims)
