"""A move in 16 bits: origin, target and a flag. Castling is written as king takes own rook."""

from typing import Annotated

from core.bitboards import KNIGHT, Kind, Square
from core.jit.functions import inline
from core.jit.records import Array, Record, UInt16

Move = UInt16

NO_MOVE = 0
NORMAL, CASTLING, EN_PASSANT = range(3)
PROMOTION = 4  # to a knight; the next three flags are for bishop, rook and queen

# Room for any position with 16 pieces a side: no piece has over 27 moves, and a king has 10.
MAX_MOVES = 416


class MoveList(Record):
    count: int
    moves: Annotated[Array[Move], MAX_MOVES]


@inline
def encode(origin: Square, target: Square, flag: int) -> Move:
    return origin | target << 6 | flag << 12


@inline
def origin_of(move: Move) -> Square:
    return move & 63


@inline
def target_of(move: Move) -> Square:
    return move >> 6 & 63


@inline
def flag_of(move: Move) -> int:
    return move >> 12


@inline
def from_to(move: Move) -> int:
    """Return the move's two squares as one number below 4096, the index of a butterfly board."""
    return move & 4095


@inline
def promotion_flag(kind: Kind) -> int:
    return PROMOTION + kind - KNIGHT


@inline
def is_promotion(move: Move) -> bool:
    return flag_of(move) >= PROMOTION


@inline
def promoted_kind(move: Move) -> Kind:
    return flag_of(move) - PROMOTION + KNIGHT


@inline
def add_move(moves: MoveList, move: Move) -> None:
    moves.moves[moves.count] = move
    moves.count += 1


@inline
def has_move(moves: MoveList, move: Move) -> bool:
    for index in range(moves.count):  # noqa: SIM110 (a generator cannot be compiled)
        if moves.moves[index] == move:
            return True
    return False
