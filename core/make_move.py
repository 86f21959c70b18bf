"""Making a move by copy-make: it writes a new position, so nothing is ever unmade."""

from core.attacks import pawn_attacks
from core.bitboards import (
    KING,
    NO_PIECE,
    PAWN,
    ROOK,
    UP,
    Bitboard,
    Square,
    bit,
    forward,
    kind_of,
    opponent,
    piece_of,
    relative_rank,
    without_lowest,
)
from core.jit.functions import exported, inline
from core.jit.intrinsics import lowest_bit
from core.legality import castled_king_square, castled_rook_square, en_passant_capturers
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
    NO_EN_PASSANT,
    Position,
    copy_position,
    find_checkers,
    pieces,
    put_piece,
    remove_piece,
)
from core.zobrist import BLACK_TO_MOVE_KEY, Key, castling_key, en_passant_key, piece_key


@exported
def make_move(pos: Position, move: Move, after: Position) -> None:
    """Write the position after a legal move into `after`, which must not be `pos` itself."""
    us, them = pos.side, opponent(pos.side)
    origin, target = origin_of(move), target_of(move)
    piece, captured = pos.board[origin], pos.board[target]
    make_null_move(pos, after)

    remove_piece(after, piece, origin)
    if flag_of(move) == CASTLING:
        remove_piece(after, piece_of(us, ROOK), target)
        put_piece(after, piece, castled_king_square(origin, target))
        put_piece(after, piece_of(us, ROOK), castled_rook_square(origin, target))
    else:
        if captured != NO_PIECE:
            remove_piece(after, captured, target)
            after.halfmove_clock = 0
        put_piece(after, piece_of(us, promoted_kind(move)) if is_promotion(move) else piece, target)

    if kind_of(piece) == PAWN:
        after.halfmove_clock = 0
        if flag_of(move) == EN_PASSANT:
            remove_piece(after, piece_of(them, PAWN), target - forward(us))
        elif origin ^ target == 2 * UP:
            offer_en_passant(after, origin + forward(us))

    disturbed = relative_rank(us, 0) if kind_of(piece) == KING else bit(origin)
    toggle_castling_rights(after, pos.castling_rooks & (disturbed | bit(target)))
    after.checkers = find_checkers(after)


@inline
def make_null_move(pos: Position, after: Position) -> None:
    """Pass the turn, which is not allowed in check. Every real move starts with this too."""
    copy_position(after, pos)
    after.side = opponent(pos.side)
    after.key = pos.key ^ BLACK_TO_MOVE_KEY ^ en_passant_key(pos.en_passant)
    after.en_passant = NO_EN_PASSANT
    after.halfmove_clock = pos.halfmove_clock + 1


@inline
def offer_en_passant(pos: Position, square: Square) -> None:
    """Set the en passant square if the capture is legal; only then does it spoil a repetition."""
    neighbours = pawn_attacks(opponent(pos.side), square) & pieces(pos, pos.side, PAWN)
    if neighbours and en_passant_capturers(pos, square):
        pos.en_passant = square
        pos.key ^= en_passant_key(square)


@inline
def toggle_castling_rights(pos: Position, rooks: Bitboard) -> None:
    pos.castling_rooks ^= rooks
    while rooks:
        pos.key ^= castling_key(lowest_bit(rooks))
        rooks = without_lowest(rooks)


@inline
def likely_key_after(pos: Position, move: Move) -> Key:
    """Guess the key after the move, to prefetch by. It is right for most moves, and quick."""
    origin, target = origin_of(move), target_of(move)
    piece, captured = pos.board[origin], pos.board[target]
    key = pos.key ^ BLACK_TO_MOVE_KEY ^ piece_key(piece, origin) ^ piece_key(piece, target)
    return key if captured == NO_PIECE else key ^ piece_key(captured, target)
