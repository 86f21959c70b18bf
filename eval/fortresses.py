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

G7, H7 = 54, 55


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
    return not ours & ~pos.kinds[BISHOP] and (is_wrong_rook_pawn(pos, us) or is_locked(pos, us))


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
def is_locked(pos: Position, us: Color) -> bool:
    """Tell whether no pawn of ours can move, and neither king nor bishop can get at theirs."""
    ours, theirs = pieces(pos, us, PAWN), pieces(pos, opponent(us), PAWN)
    if advanced(us, ours) != theirs or attacked_by_pawns(us, ours) & theirs:
        return False
    reach = squares_colored_like(lowest_bit(pos.kinds[BISHOP]))
    if reach & theirs or pos.kinds[BISHOP] & ~reach:
        return False
    walls = ours | attacked_by_pawns(opponent(us), theirs)
    return not flood_fill(king_square(pos, us), walls) & theirs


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
    mirror = relative_square(us, 7 * (file_of(pawn) > 3))  # so that it is White's, on the left
    pawn, rook = pawn ^ mirror, lowest_bit(our_rook) ^ mirror
    king, defender = king_square(pos, opponent(us)) ^ mirror, lowest_bit(their_rook) ^ mirror
    if file_of(pawn) != 0 or file_of(rook) != 0 or rook < pawn:
        return False
    if rank_of(pawn) == 6:  # the pawn has taken its king's shelter, and is held from behind
        return G7 <= king <= H7 and (file_of(defender) == 0 or pos.side != us)
    is_checking = rank_of(defender) == rank_of(king_square(pos, us) ^ mirror)
    is_beside = file_of(defender) >= 4 and (rank_of(defender) == rank_of(pawn) or is_checking)
    return is_beside and distance(king, H7) <= 1


@inline
def squares_colored_like(square: Square) -> Bitboard:
    return DARK_SQUARES if contains(DARK_SQUARES, square) else ~DARK_SQUARES
