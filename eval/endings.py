"""Endings that the usual terms misjudge: those that are hard to win, and a bare king."""

from core.bitboards import (
    BISHOP,
    BLACK,
    DARK_SQUARES,
    KING,
    KNIGHT,
    NO_SQUARES,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    Color,
    Square,
    distance,
    file_of,
    has_several,
    opponent,
    rank_of,
)
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import lowest_bit, popcount
from core.position import (
    Position,
    attacked_squares,
    king_square,
    occupied_squares,
    pieces,
    straight_sliders,
)
from eval import terms
from eval.evaluator import FULL_SCALE, Evaluator, count
from eval.fortresses import is_fortress, may_be_fortress
from eval.kpk import wins_kpk
from eval.kqkr import LAST_STAGE, kqkr_stage
from eval.regions import flood_fill, from_edge

MINOR_PIECE = 3  # in pawns
NO_FORCED_MATE = FULL_SCALE // 16  # as a scale
CLEAR_LEAD, ABOVE_BISHOP_AND_KNIGHT = 300, 2000  # above all but the last moves of that mate
SMALLEST_CAGE = 2  # squares; one less is mate or stalemate, which only the search tells apart
SQUARES_FOR_A_STEP = 3  # a step from the centre counts like so many taken from the cage
STEPS_FOR_A_STAGE = 3  # a stage of queen against rook counts like so many steps of approach


@inline
def has_bare_king(pos: Position) -> bool:
    return not (has_several(pos.colors[WHITE]) and has_several(pos.colors[BLACK]))


@inline
def can_mate_bare_king(pos: Position) -> bool:
    if not has_bare_king(pos):
        return False
    if straight_sliders(pos):
        return True
    dark, light = pos.kinds[BISHOP] & DARK_SQUARES, pos.kinds[BISHOP] & ~DARK_SQUARES
    return (dark != NO_SQUARES) + (light != NO_SQUARES) + (pos.kinds[KNIGHT] != NO_SQUARES) >= 2


@inline
def is_queen_against_rook(pos: Position) -> bool:
    """Tell whether a queen, perhaps with more, plays against a lone rook."""
    is_alone = has_lone_rook(pos, WHITE) or has_lone_rook(pos, BLACK)
    return is_alone and pos.kinds[QUEEN] != NO_SQUARES


@inline
def has_lone_rook(pos: Position, color: Color) -> bool:
    return popcount(pos.colors[color]) == 2 and pieces(pos, color, ROOK) != NO_SQUARES


@inline
def stage_against_rook(pos: Position, us: Color) -> int:
    """Return the queen's progress. More material counts as all of it, or it would be given away."""
    return kqkr_stage(pos, us) if popcount(pos.colors[us]) == 2 else LAST_STAGE + 1


@inline
def needs_mop_up(pos: Position) -> bool:
    return can_mate_bare_king(pos) or is_queen_against_rook(pos)


@exported
def is_textbook_ending(pos: Position) -> bool:
    """Tell whether the win is a matter of mop-up, or the draw is known.

    A network leaves these endings to the classical terms.
    """
    if not has_bare_king(pos):
        is_held = may_be_fortress(pos) and (is_fortress(pos, WHITE) or is_fortress(pos, BLACK))
        return is_held or is_queen_against_rook(pos)
    return can_mate_bare_king(pos) or scale_factor(pos, stronger_side(pos)) <= NO_FORCED_MATE


@inline
def adjusted_for_material(pos: Position, score: int) -> int:
    """Correct a network's score, for the side to move, by what the side that leads has left.

    A lone minor piece or a bare king has no lead. One that could give a rook away and still
    mate with bishop and knight must score above that mop-up, or it would.
    """
    us = pos.side if score > 0 else opponent(pos.side)
    force = pos.colors[us] & ~pos.kinds[KING]
    if abs(score) >= CLEAR_LEAD and can_trade_into_bishop_and_knight(pos, us):
        return score + (ABOVE_BISHOP_AND_KNIGHT if score > 0 else -ABOVE_BISHOP_AND_KNIGHT)
    can_win = has_several(force) or force & (pos.kinds[PAWN] | straight_sliders(pos)) != NO_SQUARES
    return score if can_win else 0


@inline
def can_trade_into_bishop_and_knight(pos: Position, us: Color) -> bool:
    """Tell whether a rook or queen, with both minor pieces, plays against one pawn or minor."""
    theirs, heavy = pos.colors[opponent(us)], straight_sliders(pos)
    if popcount(theirs) != 2 or theirs & heavy or not heavy:
        return False
    return pieces(pos, us, BISHOP) != NO_SQUARES and pieces(pos, us, KNIGHT) != NO_SQUARES


@inline
def stronger_side(pos: Position) -> Color:
    """Return the side that plays against the bare king, or else against the lone rook."""
    if not has_bare_king(pos):
        return WHITE if pieces(pos, WHITE, QUEEN) else BLACK
    return WHITE if has_several(pos.colors[WHITE]) else BLACK


@inline
def count_mop_up(evaluator: Evaluator, pos: Position) -> None:
    """Mop-up evaluation: mate needs the bare king shut in at the edge, and the other king near."""
    us = stronger_side(pos)
    if not has_bare_king(pos):
        steps = STEPS_FOR_A_STAGE * stage_against_rook(pos, us)
        count(evaluator, us, terms.BARE_KING_APPROACH, steps)
        if popcount(pos.colors[us]) > 2:
            count_king_hunt(evaluator, pos, us)
        return
    bare_king = king_square(pos, opponent(us))
    file, rank = file_of(bare_king), rank_of(bare_king)
    count(evaluator, us, terms.BARE_KING, 1)
    count_king_hunt(evaluator, pos, us)
    if is_bishop_and_knight(pos):  # who must let the king out of one cage to drive it to the next
        knight = lowest_bit(pos.kinds[KNIGHT])
        count(evaluator, us, terms.BARE_KING_APPROACH, 7 - distance(knight, bare_king))
        is_dark = pos.kinds[BISHOP] & DARK_SQUARES != NO_SQUARES
        from_other_diagonal = abs(file + rank - 7) if is_dark else abs(file - rank)
        count(evaluator, us, terms.BARE_KING_CORNER, from_other_diagonal)
    else:  # Any corner will do. Counting it as reached keeps more material above less.
        cage = max(popcount(cage_of(pos, bare_king, us)), SMALLEST_CAGE)
        count(evaluator, us, terms.BARE_KING_EDGE, 64 - cage)
        count(evaluator, us, terms.BARE_KING_CORNER, 7)


@inline
def count_king_hunt(evaluator: Evaluator, pos: Position, us: Color) -> None:
    """Count how near their king is to a corner, and to ours."""
    ours, theirs = king_square(pos, us), king_square(pos, opponent(us))
    from_centre = 6 - from_edge(file_of(theirs)) - from_edge(rank_of(theirs))
    count(evaluator, us, terms.BARE_KING_EDGE, SQUARES_FOR_A_STEP * from_centre)
    steps_apart = abs(file_of(theirs) - file_of(ours)) + abs(rank_of(theirs) - rank_of(ours))
    count(evaluator, us, terms.BARE_KING_APPROACH, 14 - steps_apart)


@inline
def is_bishop_and_knight(pos: Position) -> bool:
    """Tell whether a bare king can be mated only in a corner of the bishops' color."""
    bishops, others = pos.kinds[BISHOP], straight_sliders(pos) | pos.kinds[PAWN]
    is_one_color = not (bishops & DARK_SQUARES) or not (bishops & ~DARK_SQUARES)
    return is_one_color and not others and not has_several(pos.kinds[KNIGHT])


@inline
def cage_of(pos: Position, bare_king: Square, us: Color) -> Bitboard:
    """Return the squares that the bare king could walk to, if our pieces stood still.

    Only our king blocks their way, so that one piece more never makes the cage larger.
    """
    walls = pos.colors[us] | attacked_squares(pos, us, pieces(pos, us, KING))
    return flood_fill(bare_king, walls)


@compiled
def scale_factor(pos: Position, us: Color) -> int:
    """Return how much of its lead a side can expect to turn into a win, out of FULL_SCALE."""
    ours, theirs = non_pawn_material(pos, us), non_pawn_material(pos, opponent(us))
    pawns = popcount(pieces(pos, us, PAWN))
    if pawns == 0 and ours - theirs <= MINOR_PIECE:
        return 0 if ours <= MINOR_PIECE else FULL_SCALE // 6
    if is_queen_against_rook(pos):
        return FULL_SCALE * (stage_against_rook(pos, us) > 0)
    if pawns == 0 and ours == 2 * MINOR_PIECE and not pieces(pos, us, BISHOP):
        return NO_FORCED_MATE  # two knights
    if pawns == 1 and popcount(occupied_squares(pos)) == 3:
        return FULL_SCALE * wins_kpk(pos, us)
    if may_be_fortress(pos) and is_fortress(pos, us):
        return 0
    if has_opposite_bishops(pos):
        only_bishops = ours == theirs == MINOR_PIECE
        return min(FULL_SCALE, (16 if only_bishops else 38) + 4 * pawns)
    is_level_force = 0 < ours <= theirs + 2
    return min(FULL_SCALE, 36 + 7 * pawns) if is_level_force else FULL_SCALE


@inline
def non_pawn_material(pos: Position, color: Color) -> int:
    """Return the worth of the side's knights, bishops, rooks and queens, in pawns."""
    minors = popcount(pieces(pos, color, KNIGHT) | pieces(pos, color, BISHOP))
    rooks, queens = popcount(pieces(pos, color, ROOK)), popcount(pieces(pos, color, QUEEN))
    return MINOR_PIECE * minors + 5 * rooks + 9 * queens


@inline
def has_opposite_bishops(pos: Position) -> bool:
    bishops = pos.kinds[BISHOP]
    is_one_each = popcount(bishops) == 2 and popcount(bishops & pos.colors[WHITE]) == 1
    return is_one_each and popcount(bishops & DARK_SQUARES) == 1
