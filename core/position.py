"""A position, and what can be read straight off its board."""

from typing import Annotated

from core.attacks import (
    attacked_by_knights,
    attacked_by_pawns,
    attacked_diagonally,
    attacked_straight,
    between,
    bishop_attacks,
    bishop_rays,
    king_attacks,
    knight_attacks,
    pawn_attacks,
    rook_attacks,
    rook_rays,
)
from core.bitboards import (
    BISHOP,
    BLACK,
    DARK_SQUARES,
    KINDS,
    KING,
    KNIGHT,
    NO_PIECE,
    NO_SQUARES,
    PAWN,
    PIECES,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    Color,
    Kind,
    Piece,
    Square,
    bit,
    color_of,
    has_several,
    kind_of,
    opponent,
    without_lowest,
)
from core.jit.functions import inline
from core.jit.intrinsics import clearer, copier, lowest_bit
from core.jit.records import Array, Int32, Record, UInt16
from core.moves import CASTLING, EN_PASSANT, Move, flag_of, is_promotion, origin_of, target_of
from core.zobrist import Key, piece_key

FIFTY_MOVES = 100  # in plies
NO_EN_PASSANT = 0  # a1 can never be the en passant square


class Position(Record):
    kinds: Annotated[Array[Bitboard], KINDS]
    colors: Annotated[Array[Bitboard], 2]
    castling_rooks: Bitboard  # those that still have the right
    checkers: Bitboard
    key: Key
    pawn_key: Key
    piece_keys: Annotated[Array[UInt16], PIECES]  # the low bits of each piece's share of `key`
    board: Annotated[Array[Piece], 64]
    halfmove_clock: Int32
    side: Color  # to move
    en_passant: Square  # set only when the capture is legal


copy_position = copier(Position)
clear_position = clearer(Position)


@inline
def occupied_squares(pos: Position) -> Bitboard:
    return pos.colors[WHITE] | pos.colors[BLACK]


@inline
def pieces(pos: Position, color: Color, kind: Kind) -> Bitboard:
    return pos.colors[color] & pos.kinds[kind]


@inline
def king_square(pos: Position, color: Color) -> Square:
    return lowest_bit(pieces(pos, color, KING))


@inline
def diagonal_sliders(pos: Position) -> Bitboard:
    return pos.kinds[BISHOP] | pos.kinds[QUEEN]


@inline
def straight_sliders(pos: Position) -> Bitboard:
    return pos.kinds[ROOK] | pos.kinds[QUEEN]


@inline
def in_check(pos: Position) -> bool:
    return pos.checkers != NO_SQUARES


@inline
def has_non_pawn_material(pos: Position, color: Color) -> bool:
    """Tell whether the side has anything besides its king and pawns."""
    return pos.colors[color] & ~(pos.kinds[PAWN] | pos.kinds[KING]) != NO_SQUARES


@inline
def attackers_of(pos: Position, square: Square, by: Color, occupied: Bitboard) -> Bitboard:
    """Return one side's attackers of a square, if only the `occupied` squares blocked the way."""
    return pos.colors[by] & (
        pawn_attacks(opponent(by), square) & pos.kinds[PAWN]
        | knight_attacks(square) & pos.kinds[KNIGHT]
        | bishop_attacks(square, occupied) & diagonal_sliders(pos)
        | rook_attacks(square, occupied) & straight_sliders(pos)
        | king_attacks(square) & pos.kinds[KING]
    )


@inline
def attacked_squares(pos: Position, by: Color, occupied: Bitboard) -> Bitboard:
    """Return all that one side attacks, if only the `occupied` squares blocked the way."""
    attacked = attacked_by_pawns(by, pieces(pos, by, PAWN)) | king_attacks(king_square(pos, by))
    attacked |= attacked_by_knights(pieces(pos, by, KNIGHT))
    attacked |= attacked_diagonally(pos.colors[by] & diagonal_sliders(pos), occupied)
    return attacked | attacked_straight(pos.colors[by] & straight_sliders(pos), occupied)


@inline
def find_checkers(pos: Position) -> Bitboard:
    return attackers_of(pos, king_square(pos, pos.side), opponent(pos.side), occupied_squares(pos))


@inline
def pinned_pieces(pos: Position, color: Color) -> Bitboard:
    return slider_blockers(pos, color) & pos.colors[color]


@inline
def slider_blockers(pos: Position, color: Color) -> Bitboard:
    """Return the pieces of either side that alone shield this side's king from an enemy slider."""
    king = king_square(pos, color)
    snipers = pos.colors[opponent(color)] & (
        bishop_rays(king) & diagonal_sliders(pos) | rook_rays(king) & straight_sliders(pos)
    )
    lone = NO_SQUARES
    while snipers:
        blockers = between(king, lowest_bit(snipers)) & occupied_squares(pos)
        if not has_several(blockers):
            lone |= blockers
        snipers = without_lowest(snipers)
    return lone


@inline
def has_insufficient_material(pos: Position) -> bool:
    """Tell whether no moves can mate: there is one knight at most, or bishops on one color."""
    if pos.kinds[PAWN] | straight_sliders(pos):
        return False
    bishops = pos.kinds[BISHOP]
    if pos.kinds[KNIGHT]:
        return not has_several(pos.kinds[KNIGHT] | bishops)
    return not (bishops & DARK_SQUARES) or not (bishops & ~DARK_SQUARES)


@inline
def moved_piece(pos: Position, move: Move) -> Piece:
    return pos.board[origin_of(move)]


@inline
def captured_kind(pos: Position, move: Move) -> Kind:
    if flag_of(move) == EN_PASSANT:
        return PAWN
    return NO_PIECE if flag_of(move) == CASTLING else kind_of(pos.board[target_of(move)])


@inline
def is_zeroing(pos: Position, move: Move) -> bool:
    """Tell whether the move sets the fifty-move counter back to zero."""
    return kind_of(moved_piece(pos, move)) == PAWN or captured_kind(pos, move) != NO_PIECE


@inline
def is_noisy(pos: Position, move: Move) -> bool:
    """Tell whether the move is a capture or a promotion. Any other move is quiet."""
    return captured_kind(pos, move) != NO_PIECE or is_promotion(move)


@inline
def toggle_piece(pos: Position, piece: Piece, square: Square) -> None:
    pos.kinds[kind_of(piece)] ^= bit(square)
    pos.colors[color_of(piece)] ^= bit(square)
    pos.key ^= piece_key(piece, square)
    pos.piece_keys[piece] ^= piece_key(piece, square) & 0xFFFF
    if kind_of(piece) == PAWN:
        pos.pawn_key ^= piece_key(piece, square)


@inline
def put_piece(pos: Position, piece: Piece, square: Square) -> None:
    toggle_piece(pos, piece, square)
    pos.board[square] = piece


@inline
def remove_piece(pos: Position, piece: Piece, square: Square) -> None:
    toggle_piece(pos, piece, square)
    pos.board[square] = NO_PIECE
