"""Is one given move legal? The search asks this of moves that it remembers from elsewhere."""

from core.attacks import (
    between,
    bishop_attacks,
    king_attacks,
    knight_attacks,
    pawn_attacks,
    rook_attacks,
)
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
    Kind,
    Square,
    advanced,
    bit,
    contains,
    forward,
    kind_of,
    opponent,
    relative_rank,
    without_lowest,
)
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import lowest_bit
from core.moves import (
    CASTLING,
    EN_PASSANT,
    NORMAL,
    Move,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    target_of,
)
from core.position import (
    NO_EN_PASSANT,
    Position,
    attackers_of,
    in_check,
    king_square,
    occupied_squares,
    pieces,
)

C_FILE, D_FILE, F_FILE, G_FILE = 2, 3, 5, 6


@inline
def castled_king_square(king: Square, rook: Square) -> Square:
    return king & 56 | (G_FILE if rook > king else C_FILE)


@inline
def castled_rook_square(king: Square, rook: Square) -> Square:
    return king & 56 | (F_FILE if rook > king else D_FILE)


@inline
def can_castle(pos: Position, king: Square, rook: Square) -> bool:
    """Tell whether castling with a rook that has the right is legal, in Chess960 or standard."""
    king_target, rook_target = castled_king_square(king, rook), castled_rook_square(king, rook)
    king_path = between(king, king_target) | bit(king_target)
    rook_path = between(rook, rook_target) | bit(rook_target)
    others = occupied_squares(pos) ^ bit(king) ^ bit(rook)
    if others & (king_path | rook_path) or in_check(pos):
        return False
    while king_path:
        if attackers_of(pos, lowest_bit(king_path), opponent(pos.side), others):
            return False
        king_path = without_lowest(king_path)
    return True


@compiled
def en_passant_capturers(pos: Position, target: Square) -> Bitboard:
    """Return the pawns that may capture en passant there.

    Two pawns leave a rank at once, so pin masks do not tell, and each capture is tried.
    """
    us, them = pos.side, opponent(pos.side)
    victim = bit(target - forward(us))
    capturers = untested = pawn_attacks(them, target) & pieces(pos, us, PAWN)
    while untested:
        capturer = bit(lowest_bit(untested))
        occupied = occupied_squares(pos) ^ capturer ^ victim | bit(target)
        if attackers_of(pos, king_square(pos, us), them, occupied) & ~victim:
            capturers ^= capturer
        untested = without_lowest(untested)
    return capturers


@inline
def pseudo_legal_targets(pos: Position, kind: Kind, origin: Square) -> Bitboard:
    """Return where a piece of the side to move could go, if its king's safety did not matter."""
    us, occupied = pos.side, occupied_squares(pos)
    targets = NO_SQUARES
    if kind == PAWN:
        step = advanced(us, bit(origin)) & ~occupied
        double_step = advanced(us, step & relative_rank(us, 2)) & ~occupied
        targets = step | double_step | pawn_attacks(us, origin) & occupied
    elif kind == KNIGHT:
        targets = knight_attacks(origin)
    elif kind == KING:
        targets = king_attacks(origin)
    else:
        if kind != ROOK:
            targets |= bishop_attacks(origin, occupied)
        if kind != BISHOP:
            targets |= rook_attacks(origin, occupied)
    return targets & ~pos.colors[us]


@exported
def is_legal(pos: Position, move: Move) -> bool:
    """Tell whether the move is legal. It may be any 16 bits, as from a damaged TT entry."""
    us, origin, target, flag = pos.side, origin_of(move), target_of(move), flag_of(move)
    if not contains(pos.colors[us], origin):
        return False
    kind = kind_of(pos.board[origin])
    if flag == CASTLING:
        has_right = contains(pos.castling_rooks & pos.colors[us], target)
        return kind == KING and has_right and can_castle(pos, origin, target)
    if flag == EN_PASSANT:
        is_offered = target == pos.en_passant and target != NO_EN_PASSANT
        return is_offered and contains(en_passant_capturers(pos, target), origin)
    if kind == PAWN and contains(LAST_RANKS, target):
        if not is_promotion(move) or promoted_kind(move) > QUEEN:
            return False
    elif flag != NORMAL:
        return False
    if not contains(pseudo_legal_targets(pos, kind, origin), target):
        return False
    king = target if kind == KING else king_square(pos, us)
    occupied = occupied_squares(pos) ^ bit(origin) | bit(target)
    return not attackers_of(pos, king, opponent(us), occupied) & ~bit(target)
