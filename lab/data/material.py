"""The material in stored positions, in pawns, for whole arrays at once."""

import numpy as np
from numpy.typing import NDArray

from core.bitboards import ROOK
from lab.data.position_file import Positions

WORTH = np.array([1, 1, 3, 3, 5, 9, 0, 5], np.int8)  # by the kinds that `packing` stores


def total_material(positions: Positions) -> NDArray[np.int16]:
    return _sum(positions, np.concatenate([WORTH, WORTH]))


def whites_lead(positions: Positions) -> NDArray[np.int16]:
    return _sum(positions, np.concatenate([WORTH, -WORTH]))


def has_hunted_king(positions: Positions) -> NDArray[np.bool_]:
    """Tell where a bare king faces a rook, two minor pieces, or more."""
    is_bare = total_material(positions) == abs(whites_lead(positions))
    pieces = _sum(positions, np.tile(WORTH * (WORTH > 1), 2))
    hunted: NDArray[np.bool_] = is_bare & (pieces >= WORTH[ROOK])
    return hunted


def _sum(positions: Positions, by_code: NDArray[np.int8]) -> NDArray[np.int16]:
    by_byte = np.add.outer(by_code, by_code).ravel()
    unused = 32 - np.bitwise_count(positions["occupied"])  # their bits are 0, like a pawn's
    total: NDArray[np.int16] = by_byte[positions["pieces"]].sum(axis=1, dtype=np.int16)
    total -= unused * by_code[0]
    return total
