"""Static exchange evaluation (SEE): who gains if both sides keep capturing on one square?"""

from core.attacks import bishop_attacks, rook_attacks
from core.bitboards import (
    BLACK,
    KINDS,
    KING,
    PAWN,
    WHITE,
    Kind,
    bit,
    forward,
    kind_of,
    opponent,
)
from core.jit.functions import exported, tabulated
from core.jit.intrinsics import lowest_bit
from core.jit.records import Int16
from core.moves import (
    CASTLING,
    EN_PASSANT,
    Move,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    target_of,
)
from core.position import (
    Position,
    attackers_of,
    captured_kind,
    diagonal_sliders,
    occupied_squares,
    straight_sliders,
)


@tabulated(KINDS)
def see_value(kind: Kind) -> Int16:
    return (0, 100, 300, 300, 500, 900, 0)[kind]


@exported
def see_at_least(pos: Position, move: Move, threshold: int) -> bool:
    """Tell whether the move wins at least `threshold` centipawns in the exchange on its target.

    Each side captures with its least valuable piece, or stops when that is better. X-rays are
    seen; pins, and promotions by a recapture, are not.
    """
    if flag_of(move) == CASTLING:
        return threshold <= 0
    origin, target = origin_of(move), target_of(move)
    exposed = kind_of(pos.board[origin])  # what stands on the target square
    margin = see_value(captured_kind(pos, move)) - threshold
    if is_promotion(move):
        exposed = promoted_kind(move)
        margin += see_value(exposed) - see_value(PAWN)
    if margin < 0 or margin >= see_value(exposed):
        return margin >= 0  # not enough even if unanswered, or enough even if answered

    occupied = occupied_squares(pos) ^ bit(origin)
    if flag_of(move) == EN_PASSANT:
        occupied ^= bit(target - forward(pos.side))
    attackers = attackers_of(pos, target, WHITE, occupied) | attackers_of(
        pos, target, BLACK, occupied
    )

    # `ahead` has just captured, and has its way by `margin` unless the other side recaptures.
    ahead = pos.side
    while margin < see_value(exposed):
        attackers &= occupied
        recapturers = attackers & pos.colors[opponent(ahead)]
        if not recapturers:
            break
        cheapest = PAWN
        while not recapturers & pos.kinds[cheapest]:
            cheapest += 1
        if cheapest == KING and attackers & pos.colors[ahead]:
            break
        ahead, margin, exposed = opponent(ahead), see_value(exposed) - margin - 1, cheapest
        occupied ^= bit(lowest_bit(recapturers & pos.kinds[cheapest]))
        attackers |= bishop_attacks(target, occupied) & diagonal_sliders(pos)
        attackers |= rook_attacks(target, occupied) & straight_sliders(pos)
    return ahead == pos.side
