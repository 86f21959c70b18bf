"""Mobility, outposts and open files. On the way it notes what each side attacks."""

from core.attacks import (
    attacked_by_pawns,
    bishop_attacks,
    king_attacks,
    knight_attacks,
    rook_attacks,
)
from core.bitboards import (
    BISHOP,
    DARK_SQUARES,
    KING,
    KNIGHT,
    NO_SQUARES,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    Color,
    Kind,
    Square,
    advanced,
    contains,
    distance,
    east_of,
    has_several,
    opponent,
    west_of,
    without_lowest,
)
from core.jit.functions import inline
from core.jit.intrinsics import lowest_bit, popcount
from core.position import Position, king_square, occupied_squares, pieces, pinned_pieces
from eval import terms
from eval.evaluator import Evaluator, count, count_each
from eval.regions import beside, file_through, front_span, king_zone, own_rank


@inline
def start_attacks(evaluator: Evaluator, pos: Position, us: Color) -> None:
    attacks, pawns = evaluator.attacks[us], pieces(pos, us, PAWN)
    by_pawns, by_king = attacked_by_pawns(us, pawns), king_attacks(king_square(pos, us))
    attacks.by_kind[PAWN], attacks.by_kind[KING] = by_pawns, by_king
    attacks.once = by_pawns | by_king
    attacks.twice = by_pawns & by_king | west_of(advanced(us, pawns)) & east_of(advanced(us, pawns))
    attacks.king_attackers = 0


@inline
def count_pieces(evaluator: Evaluator, pos: Position, us: Color) -> None:
    them, pawns = opponent(us), pos.kinds[PAWN]
    stuck = pieces(pos, us, PAWN) & advanced(them, occupied_squares(pos))
    mobility_area = ~(evaluator.attacks[them].by_kind[PAWN] | stuck | pieces(pos, us, KING))
    count_kind(evaluator, pos, us, KNIGHT, terms.KNIGHT_MOBILITY, mobility_area)
    count_kind(evaluator, pos, us, BISHOP, terms.BISHOP_MOBILITY, mobility_area)
    count_kind(evaluator, pos, us, ROOK, terms.ROOK_MOBILITY, mobility_area)
    count_kind(evaluator, pos, us, QUEEN, terms.QUEEN_MOBILITY, mobility_area)

    minors = pieces(pos, us, KNIGHT) | pieces(pos, us, BISHOP)
    count_each(evaluator, us, terms.MINOR_BEHIND_PAWN, minors & advanced(them, pawns))
    count_each(evaluator, us, terms.PINNED_PIECE, pinned_pieces(pos, us) & ~pawns)
    count(evaluator, us, terms.BISHOP_PAIR, has_several(pieces(pos, us, BISHOP)))


@inline
def count_kind(
    evaluator: Evaluator,
    pos: Position,
    us: Color,
    kind: Kind,
    mobility: int,
    mobility_area: Bitboard,
) -> None:
    attacks, zone = evaluator.attacks[us], king_zone(king_square(pos, opponent(us)))
    attacks.by_kind[kind] = NO_SQUARES
    squares = pieces(pos, us, kind)
    while squares:
        square = lowest_bit(squares)
        attacked = xray_attacks(pos, us, kind, square)
        attacks.by_kind[kind] |= attacked
        attacks.twice |= attacks.once & attacked
        attacks.once |= attacked
        attacks.king_attackers += attacked & zone != NO_SQUARES
        count(evaluator, us, mobility + popcount(attacked & mobility_area), 1)
        count_each(evaluator, us, terms.ZONE_ATTACK + kind - KNIGHT, attacked & zone)
        if kind == ROOK:
            count_rook(evaluator, pos, us, square)
        elif kind != QUEEN:
            count_minor(evaluator, pos, us, kind, square)
        squares = without_lowest(squares)


@inline
def xray_attacks(pos: Position, us: Color, kind: Kind, square: Square) -> Bitboard:
    """Return the attacks with x-rays: bishops and rooks see through queens, rooks through rooks."""
    occupied = occupied_squares(pos)
    if kind == KNIGHT:
        return knight_attacks(square)
    if kind == BISHOP:
        return bishop_attacks(square, occupied ^ pos.kinds[QUEEN])
    if kind == ROOK:
        return rook_attacks(square, occupied ^ pos.kinds[QUEEN] ^ pieces(pos, us, ROOK))
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied)


@inline
def count_minor(evaluator: Evaluator, pos: Position, us: Color, kind: Kind, square: Square) -> None:
    is_anchored = contains(evaluator.attacks[us].by_kind[PAWN], square)
    chasers = pieces(pos, opponent(us), PAWN) & beside(front_span(us, square))
    is_outpost = is_anchored & (chasers == NO_SQUARES) & (own_rank(us, square) >= 3)
    count(evaluator, us, terms.OUTPOST + kind - KNIGHT, is_outpost)
    from_king = distance(square, king_square(pos, us))
    count(evaluator, us, terms.MINOR_KING_DISTANCE + kind - KNIGHT, from_king)
    if kind == BISHOP:
        its_color = DARK_SQUARES if contains(DARK_SQUARES, square) else ~DARK_SQUARES
        count_each(evaluator, us, terms.BISHOP_PAWNS, pieces(pos, us, PAWN) & its_color)


@inline
def count_rook(evaluator: Evaluator, pos: Position, us: Color, square: Square) -> None:
    pawns = pos.kinds[PAWN] & file_through(square)
    weight = terms.ROOK_HALF_OPEN_FILE if pawns else terms.ROOK_OPEN_FILE
    count(evaluator, us, weight, not pawns & pos.colors[us])
