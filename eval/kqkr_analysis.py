"""Retrograde analysis of queen against rook, which is run when the engine is compiled.

White has the queen, and wins by mate or by taking the rook safely. A set of positions is an array
of bitboards. Its indices are the squares of the rook, the white king and the black king, and each
bitboard holds the squares of the queen.
"""

from collections.abc import Iterator
from typing import Any

import chess
import numpy as np

Positions = Any  # a numpy array, as above

NONE, ALL = np.uint64(0), np.uint64(chess.BB_ALL)
SQUARES = np.array(chess.BB_SQUARES, np.uint64)
AROUND = np.array(chess.BB_KING_ATTACKS, np.uint64)
STEPS = np.array([np.resize(list(chess.SquareSet(it)), 8) for it in chess.BB_KING_ATTACKS])
ROOK, WHITE_KING, BLACK_KING = SQUARES[:, None, None], SQUARES[:, None], SQUARES
KINGS, ARE_KINGS_APART = WHITE_KING | BLACK_KING, (AROUND | SQUARES)[:, None] & BLACK_KING == 0
KING_TAKES_QUEEN = AROUND & ~AROUND[:, None]
EMPTY = np.where(ARE_KINGS_APART & (ROOK & KINGS == 0), ~(ROOK | KINGS), NONE)


def packed_stages(white_kings: list[int], last_stage: int) -> Any:
    """Count for each position how often it is found won, at every second move up to the last.

    Each count takes four bits. The side to move is the first index.
    """
    wins = [np.array(both)[:, :, white_kings] for both in _wins_by_moves()][::-2][:last_stage]
    stages: Any = sum(np.unpackbits(it.view(np.uint8), bitorder="little") for it in wins)
    return (stages[::2] | stages[1::2] << 4).view("<u8").reshape(*wins[0].shape, -1)


def _wins_by_moves() -> Iterator[tuple[Positions, Positions]]:
    """Yield the wins in one move, in up to two, and so on: with White to move, and with Black."""
    white_to_move = EMPTY & ~_queen_moves(BLACK_KING, EMPTY)
    gives_check = _rook_moves(np.where(ROOK == WHITE_KING, ALL, NONE).repeat(64, axis=2))
    rook_takes_queen = _rook_moves(np.broadcast_to(ROOK, EMPTY.shape))
    queen_is_safe = EMPTY & ~gives_check & ~rook_takes_queen & ~KING_TAKES_QUEEN

    def losses(wins: Positions) -> Positions:  # the rook can always move, so there is no stalemate
        escapes = white_to_move & ~wins
        return queen_is_safe & ~_king_moves(escapes, axis=2) & ~_rook_moves(escapes)

    by_capture, wins = _winning_captures(), np.zeros_like(EMPTY)
    lost = losses(wins)
    while True:
        more = white_to_move & (by_capture | _queen_moves(lost, EMPTY) | _king_moves(lost, axis=1))
        if np.array_equal(more, wins):
            return
        wins, lost = more, losses(more)
        yield wins, lost


def _winning_captures() -> Positions:
    """Return where White can take the rook, and neither lose the queen nor give stalemate."""
    no_check = np.where(ARE_KINGS_APART, ~_queen_moves(BLACK_KING, ~WHITE_KING), NONE)
    no_stalemate = ~no_check | _king_moves(no_check, axis=1)
    won = np.where(ARE_KINGS_APART, no_stalemate & ~KING_TAKES_QUEEN, NONE)  # by the two kings
    by_king = np.where(ROOK & AROUND[:, None], won[:, None], NONE)
    return by_king | _queen_moves(ROOK & won, EMPTY)


# Each of these returns the positions from which one move of its piece reaches the given ones.


def _king_moves(reached: Positions, axis: int) -> Positions:
    return np.bitwise_or.reduce(reached.take(STEPS, axis), axis + 1)


def _rook_moves(reached: Positions) -> Positions:
    before = np.zeros_like(reached)
    for origin in chess.SQUARES:
        lines = chess.BB_RANK_ATTACKS[origin][0] | chess.BB_FILE_ATTACKS[origin][0]
        for target in chess.scan_forward(lines):
            way = np.uint64(chess.between(origin, target))
            before[origin] |= np.where(KINGS & way, NONE, reached[target] & ~way)
    return before


def _queen_moves(reached: Positions, empty: Positions) -> Positions:
    before = np.zeros(np.broadcast_shapes(reached.shape, empty.shape), np.uint64)
    for step in (-9, -8, -7, -1, 1, 7, 8, 9):
        wrapped = {1: chess.BB_FILE_A, 7: chess.BB_FILE_H}.get(step % 8, 0)
        ray, open_squares = reached, empty & ~np.uint64(wrapped)
        for _ in range(7):
            ray = (ray << step if step > 0 else ray >> -step) & open_squares
            before |= ray
    return before
