"""Where the teacher's games start. Games from the usual start alone would leave gaps."""

import ctypes
import random
from functools import cache
from typing import Any, NamedTuple

import chess

from core.bitboards import (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    color_of,
    kind_of,
    piece_of,
)
from core.convert import position_of
from core.position import NO_EN_PASSANT, Position
from lab.data.batches import RANDOM_PLIES_AFTER_OPENING, game_after
from lab.data.chance import below, one_of
from lab.data.compiled.packing import set_up
from lab.match.openings import Opening

ENDING_SHARE, CHESS960_SHARE = 0.35, 0.1  # of the games; those from endings are much shorter
RANDOM_PLIES = range(3, 11)
ENDING_PLY = 100
USUAL_ARRAY = 518  # among those of Chess960
PAWN_SQUARES = range(chess.A2, chess.A7), range(chess.A3, chess.A8)  # none about to queen

# What a side has in an ending, besides its king. One side gets a little extra.
ENDING_PIECES = (KNIGHT, KNIGHT, BISHOP, BISHOP, BISHOP, ROOK, ROOK, ROOK, QUEEN)
PIECE_COUNTS, PAWN_COUNTS = (0, 1, 1, 1, 2), (0, 0, 1, 1, 1, 2, 3, 4, 5)
BLOCKED_SHARE = 0.3  # of the endings
EXTRAS = ((), (PAWN,), (PAWN,), (PAWN, PAWN), (KNIGHT,), (BISHOP,))


class Start(NamedTuple):
    pos: Position
    ply: int
    random_plies: int


def start_for(opening: Opening | None, chance: random.Random) -> Start:
    if opening:
        game = game_after(opening)
        game.pos.halfmove_clock = 0  # or an ending from a real game might count as stuck at once
        return Start(game.pos, game.ply, one_of(chance, RANDOM_PLIES_AFTER_OPENING))
    kind = chance.random()
    if kind < ENDING_SHARE:
        pos = random_ending(chance)
        return Start(pos, ENDING_PLY + pos.side, 0)
    is_chess960 = kind < ENDING_SHARE + CHESS960_SHARE
    number = below(chance, 960) if is_chess960 else USUAL_ARRAY
    return Start(_array(number), 0, one_of(chance, RANDOM_PLIES))


@cache
def _array(number: int) -> Position:
    return position_of(chess.Board.from_chess960_pos(number))


def random_ending(chance: random.Random) -> Position:
    """Set up an ending in which White mostly has a little more, often too little to win with."""
    ours = [one_of(chance, ENDING_PIECES) for _ in range(one_of(chance, PIECE_COUNTS))]
    theirs = [one_of(chance, (kind, one_of(chance, ENDING_PIECES))) for kind in ours]
    count = one_of(chance, PAWN_COUNTS)
    rams, pawns = (count, []) if chance.random() < BLOCKED_SHARE else (0, [PAWN] * count)
    pieces = [piece_of(WHITE, kind) for kind in (KING, *ours, *pawns, *one_of(chance, EXTRAS))]
    pieces += [piece_of(BLACK, kind) for kind in (KING, *theirs, *pawns)]
    pos = Position()
    while not set_up(pos, _scattered(chance, rams, pieces), below(chance, 2), 0, NO_EN_PASSANT):
        pass
    return pos


def _scattered(chance: random.Random, rams: int, pieces: list[int]) -> Any:
    """Place so many pairs of pawns that block each other, often as a wall, and then the pieces."""
    board, files = (ctypes.c_uint8 * 64)(), list(range(8))
    rank, most_apart = 2 + below(chance, 3), below(chance, 2)
    for _ in range(rams):
        file = files.pop(below(chance, len(files)))
        square = chess.square(file, rank + below(chance, most_apart + 1))
        board[square], board[square + 8] = piece_of(WHITE, PAWN), piece_of(BLACK, PAWN)
    for piece in pieces:
        squares = PAWN_SQUARES[color_of(piece)] if kind_of(piece) == PAWN else chess.SQUARES
        while board[square := one_of(chance, squares)]:
            pass
        board[square] = piece
    return board
