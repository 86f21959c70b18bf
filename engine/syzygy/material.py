"""Material keys: the numbers by which a position finds its table."""

from collections.abc import Iterable

from core.bitboards import KING, PAWN, Color, Kind
from core.jit.functions import inline
from core.jit.intrinsics import popcount
from core.position import Position, pieces

Material = int  # of one side: a hexadecimal digit counts each kind

LETTERS = " PNBRQK"  # by kind
SIDE_BITS = 28


@inline
def material_of(pos: Position, color: Color) -> Material:
    material = 0
    for kind in range(PAWN, KING + 1):
        material += popcount(pieces(pos, color, kind)) << 4 * kind
    return material


def material_from(kinds: Iterable[Kind]) -> Material:
    return sum(1 << 4 * kind for kind in kinds)


@inline
def ending_key(first: Material, second: Material) -> int:
    """Return the key of an ending, which is the same whichever side is White."""
    return max(first, second) << SIDE_BITS | min(first, second)


def key_of_name(name: str) -> int:
    """Return the key of an ending that is named as its files are, such as KQvKR."""
    first, second = (material_from(map(LETTERS.index, side)) for side in name.split("v"))
    return ending_key(first, second)


def name_of_key(key: int) -> str:
    """Return the name of an ending's files: the side with more pieces, or better ones, is first."""
    sides = [
        "".join(LETTERS[kind] * (material >> 4 * kind & 15) for kind in range(KING, 0, -1))
        for material in divmod(key, 1 << SIDE_BITS)
    ]
    return "v".join(sorted(sides, key=len, reverse=True))
