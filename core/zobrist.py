"""Zobrist keys. A position's key is the XOR of one random number for each of its features."""

import hashlib

from core.bitboards import PIECES, Piece, Square
from core.jit.functions import tabulated
from core.jit.records import UInt64, Unsigned

Key = UInt64

NO_KEY = Unsigned(0)


def random_key(feature: str) -> Key:
    """Return a key that is the same on every run and machine, so that searches can be repeated."""
    return Unsigned.from_bytes(hashlib.sha256(feature.encode()).digest()[:8])


BLACK_TO_MOVE_KEY = random_key("black to move")


@tabulated(PIECES, 64)
def piece_key(piece: Piece, square: Square) -> Key:
    return random_key(f"piece {piece} on {square}")


@tabulated(64)
def castling_key(rook: Square) -> Key:
    return random_key(f"castling with {rook}")


@tabulated(64)
def en_passant_key(square: Square) -> Key:
    """Square 0 stands for no en passant square, and leaves a key as it is."""
    return random_key(f"en passant on {square}") if square else NO_KEY
