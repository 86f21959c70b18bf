"""Legal move generation: check masks and pin masks leave nothing to try and take back."""

from core.attacks import (
    between,
    bishop_attacks,
    king_attacks,
    knight_attacks,
    ray_toward,
    rook_attacks,
)
from core.bitboards import (
    ALL_SQUARES,
    FILE_A,
    KNIGHT,
    LAST_RANKS,
    NO_SQUARES,
    PAWN,
    QUEEN,
    Bitboard,
    Square,
    advanced,
    bit,
    contains,
    east_of,
    file_of,
    forward,
    has_several,
    opponent,
    relative_rank,
    west_of,
    without_lowest,
)
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import lowest_bit
from core.legality import can_castle, en_passant_capturers
from core.moves import CASTLING, EN_PASSANT, NORMAL, MoveList, add_move, encode, promotion_flag
from core.position import (
    NO_EN_PASSANT,
    Position,
    attackers_of,
    diagonal_sliders,
    in_check,
    king_square,
    occupied_squares,
    pieces,
    pinned_pieces,
    straight_sliders,
)

NOISY, QUIET = 1, 2  # captures and promotions; all other moves


@exported
def generate_moves(pos: Position, moves: MoveList) -> None:
    """Fill the list with all legal moves."""
    moves.count = 0
    add_moves(pos, moves, NOISY | QUIET)


@compiled
def add_noisy_moves(pos: Position, moves: MoveList) -> None:
    add_moves(pos, moves, NOISY)


@compiled
def add_quiet_moves(pos: Position, moves: MoveList) -> None:
    add_moves(pos, moves, QUIET)


@inline
def add_moves(pos: Position, moves: MoveList, wanted: int) -> None:
    us = pos.side
    king = king_square(pos, us)
    targets = NO_SQUARES
    if wanted & NOISY:
        targets |= pos.colors[opponent(us)]
    if wanted & QUIET:
        targets |= ~occupied_squares(pos)

    if not has_several(pos.checkers):  # only the king can answer a double check
        check_mask = ALL_SQUARES
        if in_check(pos):
            check_mask = pos.checkers | between(king, lowest_bit(pos.checkers))
        pinned = pinned_pieces(pos, us)
        if wanted & NOISY:
            add_pawn_captures(pos, moves, king, pinned, check_mask)
        add_pawn_pushes(pos, moves, king, pinned, check_mask, wanted)
        add_piece_moves(pos, moves, king, pinned, targets & check_mask)
    add_king_moves(pos, moves, king, targets)
    if wanted & QUIET:
        add_castling(pos, moves, king)


@inline
def add_pawn_captures(
    pos: Position, moves: MoveList, king: Square, pinned: Bitboard, allowed: Bitboard
) -> None:
    us, step = pos.side, forward(pos.side)
    pawns = pieces(pos, us, PAWN)
    victims = pos.colors[opponent(us)] & allowed
    westward = west_of(advanced(us, pawns & ~pinned))
    eastward = east_of(advanced(us, pawns & ~pinned))
    pinned_pawns = pawns & pinned
    while pinned_pawns:
        pawn = lowest_bit(pinned_pawns)
        westward |= west_of(bit(pawn + step)) & ray_toward(king, pawn)
        eastward |= east_of(bit(pawn + step)) & ray_toward(king, pawn)
        pinned_pawns = without_lowest(pinned_pawns)
    westward &= victims
    eastward &= victims

    add_pawn_moves(moves, westward & ~LAST_RANKS, step - 1)
    add_pawn_moves(moves, eastward & ~LAST_RANKS, step + 1)
    if (westward | eastward) & LAST_RANKS:
        add_promotions(moves, westward & LAST_RANKS, step - 1)
        add_promotions(moves, eastward & LAST_RANKS, step + 1)

    if pos.en_passant != NO_EN_PASSANT:
        capturers = en_passant_capturers(pos, pos.en_passant)
        while capturers:
            add_move(moves, encode(lowest_bit(capturers), pos.en_passant, EN_PASSANT))
            capturers = without_lowest(capturers)


@inline
def add_pawn_pushes(
    pos: Position, moves: MoveList, king: Square, pinned: Bitboard, allowed: Bitboard, wanted: int
) -> None:
    us, empty = pos.side, ~occupied_squares(pos)
    kings_file = FILE_A << file_of(king)  # a pawn that is pinned along it may still advance
    steps = advanced(us, pieces(pos, us, PAWN) & (~pinned | kings_file)) & empty
    if wanted & NOISY and steps & allowed & LAST_RANKS:
        add_promotions(moves, steps & allowed & LAST_RANKS, forward(us))
    if wanted & QUIET:
        double_steps = advanced(us, steps & relative_rank(us, 2)) & empty
        add_pawn_moves(moves, steps & allowed & ~LAST_RANKS, forward(us))
        add_pawn_moves(moves, double_steps & allowed, 2 * forward(us))


@inline
def add_pawn_moves(moves: MoveList, targets: Bitboard, step: int) -> None:
    while targets:
        target = lowest_bit(targets)
        add_move(moves, encode(target - step, target, NORMAL))
        targets = without_lowest(targets)


@inline
def add_promotions(moves: MoveList, targets: Bitboard, step: int) -> None:
    while targets:
        target = lowest_bit(targets)
        for kind in range(QUEEN, PAWN, -1):
            add_move(moves, encode(target - step, target, promotion_flag(kind)))
        targets = without_lowest(targets)


@inline
def add_piece_moves(
    pos: Position, moves: MoveList, king: Square, pinned: Bitboard, targets: Bitboard
) -> None:
    ours, occupied = pos.colors[pos.side], occupied_squares(pos)

    knights = ours & pos.kinds[KNIGHT] & ~pinned
    while knights:
        origin = lowest_bit(knights)
        add_moves_from(moves, origin, knight_attacks(origin) & targets)
        knights = without_lowest(knights)

    sliders = ours & diagonal_sliders(pos)
    while sliders:
        origin = lowest_bit(sliders)
        allowed = targets & pin_mask(king, pinned, origin)
        add_moves_from(moves, origin, bishop_attacks(origin, occupied) & allowed)
        sliders = without_lowest(sliders)

    sliders = ours & straight_sliders(pos)
    while sliders:
        origin = lowest_bit(sliders)
        allowed = targets & pin_mask(king, pinned, origin)
        add_moves_from(moves, origin, rook_attacks(origin, occupied) & allowed)
        sliders = without_lowest(sliders)


@inline
def pin_mask(king: Square, pinned: Bitboard, square: Square) -> Bitboard:
    """Return the squares that a pin leaves to a piece: its line from the king, or else all."""
    return ray_toward(king, square) if contains(pinned, square) else ALL_SQUARES


@inline
def add_moves_from(moves: MoveList, origin: Square, targets: Bitboard) -> None:
    while targets:
        add_move(moves, encode(origin, lowest_bit(targets), NORMAL))
        targets = without_lowest(targets)


@inline
def add_king_moves(pos: Position, moves: MoveList, king: Square, targets: Bitboard) -> None:
    without_king = occupied_squares(pos) ^ bit(king)  # it cannot hide behind itself
    targets &= king_attacks(king)
    while targets:
        target = lowest_bit(targets)
        if not attackers_of(pos, target, opponent(pos.side), without_king):
            add_move(moves, encode(king, target, NORMAL))
        targets = without_lowest(targets)


@inline
def add_castling(pos: Position, moves: MoveList, king: Square) -> None:
    rooks = pos.castling_rooks & pos.colors[pos.side]
    while rooks:
        rook = lowest_bit(rooks)
        if not between(king, rook) & occupied_squares(pos) and can_castle(pos, king, rook):
            add_move(moves, encode(king, rook, CASTLING))
        rooks = without_lowest(rooks)
