"""Fortresses: the side with more material cannot get in, and no search is deep enough to see that.

They are too rare in a network's data for it to learn them. Each function asks about the attacker.
"""

from core.attacks import attacked_by_pawns
from core.bitboards import (
    BISHOP,
    DARK_SQUARES,
    FILE_A,
    FILE_H,
    KING,
    NO_SQUARES,
    PAWN,
    ROOK,
    Bitboard,
    Color,
    Square,
    advanced,
    contains,
    distance,
    file_of,
    has_several,
    opponent,
    rank_of,
    relative_square,
)
from core.jit.functions import compiled, inline
from core.jit.intrinsics import lowest_bit, popcount
from core.position import Position, has_non_pawn_material, king_square, occupied_squares, pieces
from eval.regions import flood_fill

B6, B7, G7, H7, A8, B8 = 41, 49, 54, 55, 56, 57


@inline
def may_be_fortress(pos: Position) -> bool:
    """Rule out most positions at a glance."""
    others = occupied_squares(pos) & ~(pos.kinds[KING] | pos.kinds[PAWN] | pos.kinds[BISHOP])
    return others == NO_SQUARES or popcount(occupied_squares(pos)) == 5


@compiled
def is_fortress(pos: Position, us: Color) -> bool:
    ours = pos.colors[us] & ~(pos.kinds[KING] | pos.kinds[PAWN])
    if not pieces(pos, us, PAWN):
        return False
    if has_non_pawn_material(pos, opponent(us)):
        return is_vancura(pos, us)
    if not ours:  # against pawns, it is the defender who may be winning
        return not has_several(pos.colors[opponent(us)]) and is_wrong_rook_pawn(pos, us)
    if ours & ~pos.kinds[BISHOP]:
        return False
    return is_wrong_rook_pawn(pos, us) or is_knight_pawn_fortress(pos, us) or is_locked(pos, us)


@inline
def is_wrong_rook_pawn(pos: Position, us: Color) -> bool:
    """Rook's pawns do not win against a king in the corner, without a bishop to drive it out."""
    pawns = pieces(pos, us, PAWN)
    if pawns & ~FILE_A and pawns & ~FILE_H:
        return False
    corner = relative_square(us, 56 + file_of(lowest_bit(pawns)))
    can_drive_out = pos.kinds[BISHOP] & squares_colored_like(corner)
    return not can_drive_out and distance(king_square(pos, opponent(us)), corner) <= 1


@inline
def is_knight_pawn_fortress(pos: Position, us: Color) -> bool:
    """Bishop and a pawn on b6 cannot beat a pawn on b7: to come near its king is stalemate."""
    pawn = lowest_bit(pieces(pos, us, PAWN))
    mirror = mirror_of(us, pawn)
    is_blocked = pawn ^ mirror == B6 and contains(pieces(pos, opponent(us), PAWN), B7 ^ mirror)
    is_guarded = A8 <= king_square(pos, opponent(us)) ^ mirror <= B8
    return popcount(pos.colors[us]) == 3 and is_blocked and is_guarded


@inline
def is_locked(pos: Position, us: Color) -> bool:
    """Tell whether no pawn of ours can move, and king and bishop cannot get at the blockers."""
    ours, theirs = pieces(pos, us, PAWN), pieces(pos, opponent(us), PAWN)
    if advanced(us, ours) & ~(ours | theirs) or attacked_by_pawns(us, ours) & theirs:
        return False
    blockers = theirs & advanced(us, ours)
    reach = squares_colored_like(lowest_bit(pos.kinds[BISHOP]))
    if reach & blockers or pos.kinds[BISHOP] & ~reach:
        return False
    walls = ours | attacked_by_pawns(opponent(us), blockers)
    return not flood_fill(king_square(pos, us), walls) & blockers


@inline
def is_vancura(pos: Position, us: Color) -> bool:
    """The Vancura position: our rook stands before its rook's pawn, and theirs ties it down.

    From the side, their rook can check our king away from the pawn. Their king waits in the far
    corner, where it cannot be skewered.
    """
    our_rook, their_rook = pieces(pos, us, ROOK), pieces(pos, opponent(us), ROOK)
    if popcount(occupied_squares(pos)) != 5 or not our_rook or not their_rook:
        return False
    pawn = lowest_bit(pos.kinds[PAWN])
    mirror = mirror_of(us, pawn)
    pawn, rook = pawn ^ mirror, lowest_bit(our_rook) ^ mirror
    king, defender = king_square(pos, opponent(us)) ^ mirror, lowest_bit(their_rook) ^ mirror
    if file_of(pawn) != 0 or file_of(rook) != 0 or rook < pawn:
        return False
    if rank_of(pawn) == 6:  # the pawn has taken its king's shelter, and is held from behind
        return G7 <= king <= H7 and (file_of(defender) == 0 or pos.side != us)
    is_checking = rank_of(defender) == rank_of(king_square(pos, us) ^ mirror)
    is_in_time = rank_of(defender) == rank_of(pawn) or is_checking or pos.side != us
    return is_in_time and file_of(defender) >= 4 and distance(king, H7) <= 1


@inline
def mirror_of(us: Color, pawn: Square) -> Square:
    """Return what to XOR squares with, so that our pawn is White's and on the left."""
    return relative_square(us, 7 * (file_of(pawn) > 3))


@inline
def squares_colored_like(square: Square) -> Bitboard:
    return DARK_SQUARES if contains(DARK_SQUARES, square) else ~DARK_SQUARES
