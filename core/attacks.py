"""The squares that a piece attacks. Each table is worked out plainly, once, when compiling."""

from collections.abc import Iterator
from functools import cache

from core.bitboards import (
    FILE_A,
    NO_SQUARES,
    WHITE,
    Bitboard,
    Color,
    Square,
    advanced,
    bit,
    east_of,
    file_of,
    rank_of,
    west_of,
    without_lowest,
)
from core.jit.functions import inline, tabulated
from core.jit.intrinsics import lowest_bit, multiply_low, pext
from core.jit.target import TARGET

Step = tuple[int, int]  # files, ranks

RANK, FILE, DIAGONAL, ANTIDIAGONAL = range(4)
DIRECTIONS = [((1, 0), (-1, 0)), ((0, 1), (0, -1)), ((1, 1), (-1, -1)), ((-1, 1), (1, -1))]
KING_STEPS = [step for both_ways in DIRECTIONS for step in both_ways]
KNIGHT_STEPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]

USES_PEXT = TARGET.has_fast_pext


def walk(square: Square, step: Step) -> Iterator[Square]:
    """Yield the squares from this one, which is left out, to the edge of the board."""
    file, rank = file_of(square) + step[0], rank_of(square) + step[1]
    while 0 <= file < 8 and 0 <= rank < 8:
        yield 8 * rank + file
        file, rank = file + step[0], rank + step[1]


def leaps(square: Square, steps: list[Step]) -> Bitboard:
    return sum(bit(target) for step in steps for target in list(walk(square, step))[:1])


def slide(square: Square, direction: int, occupied: Bitboard) -> Bitboard:
    """Return the attacks both ways along a direction, up to and including the first piece."""
    attacked = 0
    for step in DIRECTIONS[direction]:
        for target in walk(square, step):
            attacked |= bit(target)
            if occupied & bit(target):
                break
    return attacked


@tabulated(64)
def knight_attacks(square: Square) -> Bitboard:
    return leaps(square, KNIGHT_STEPS)


@tabulated(64)
def king_attacks(square: Square) -> Bitboard:
    return leaps(square, KING_STEPS)


@tabulated(2, 64)
def pawn_attacks(color: Color, square: Square) -> Bitboard:
    ahead = 1 if color == WHITE else -1
    return leaps(square, [(-1, ahead), (1, ahead)])


@inline
def attacked_by_pawns(color: Color, pawns: Bitboard) -> Bitboard:
    ahead = advanced(color, pawns)
    return west_of(ahead) | east_of(ahead)


# A slider's attacks in one direction depend on at most six squares. Their occupancy is packed
# into a number below 64, which indexes a table: by the PEXT instruction where that is fast, and
# elsewhere by a multiplication, as in kindergarten bitboards.


@tabulated(64, 4)
def relevant_occupancy(square: Square, direction: int) -> Bitboard:
    """Return the squares that can block. A piece at the edge has nothing behind it to hide."""
    rays = [list(walk(square, step)) for step in DIRECTIONS[direction]]
    return sum(bit(target) for ray in rays for target in ray[:-1])


@tabulated(64, 4)
def kindergarten_multiplier(square: Square, direction: int) -> Bitboard:
    """Return the factor that shifts each relevant square to its own place in the top six bits."""
    if direction == FILE:
        return sum(1 << (57 + rank) - (8 * rank + file_of(square)) for rank in range(1, 7))
    return FILE_A << 1


@inline
def occupancy_index(square: Square, direction: int, occupied: Bitboard) -> int:
    blocking = relevant_occupancy(square, direction)
    if USES_PEXT:
        return pext(occupied, blocking)
    return int(multiply_low(occupied & blocking, kindergarten_multiplier(square, direction)) >> 58)


@cache
def occupancies(square: Square, direction: int) -> dict[int, Bitboard]:
    """Return every subset of the relevant squares, by its occupancy index."""
    blocking, subsets = relevant_occupancy(square, direction), [0]
    for member in (bit(other) for other in range(64) if blocking & bit(other)):
        subsets += [subset | member for subset in subsets]
    return {occupancy_index(square, direction, subset): subset for subset in subsets}


@tabulated(64, 4, 64)
def slider_table(square: Square, direction: int, packed: int) -> Bitboard:
    return slide(square, direction, occupancies(square, direction).get(packed, 0))


@inline
def attacks_along(square: Square, direction: int, occupied: Bitboard) -> Bitboard:
    return slider_table(square, direction, occupancy_index(square, direction, occupied))


@inline
def bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return attacks_along(square, DIAGONAL, occupied) | attacks_along(square, ANTIDIAGONAL, occupied)


@inline
def rook_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return attacks_along(square, RANK, occupied) | attacks_along(square, FILE, occupied)


@tabulated(64)
def bishop_rays(square: Square) -> Bitboard:
    """Return a bishop's attacks on an empty board."""
    return slide(square, DIAGONAL, 0) | slide(square, ANTIDIAGONAL, 0)


@tabulated(64)
def rook_rays(square: Square) -> Bitboard:
    """Return a rook's attacks on an empty board."""
    return slide(square, RANK, 0) | slide(square, FILE, 0)


@cache
def ray_through(start: Square, through: Square) -> list[Square]:
    """Return the squares from `start` to the edge, or none if a queen could not go that way."""
    rays = (list(walk(start, step)) for step in KING_STEPS)
    return next((ray for ray in rays if through in ray), [])


@tabulated(64, 64)
def ray_toward(start: Square, through: Square) -> Bitboard:
    return sum(map(bit, ray_through(start, through)))


@tabulated(64, 64)
def between(first: Square, second: Square) -> Bitboard:
    """Return the squares strictly between two on one line, or none."""
    ray = ray_through(first, second)
    return sum(map(bit, ray[: ray.index(second)])) if ray else 0


@inline
def attacked_by_knights(knights: Bitboard) -> Bitboard:
    attacked: Bitboard = NO_SQUARES
    while knights:
        attacked |= knight_attacks(lowest_bit(knights))
        knights = without_lowest(knights)
    return attacked


@inline
def attacked_diagonally(sliders: Bitboard, occupied: Bitboard) -> Bitboard:
    attacked: Bitboard = NO_SQUARES
    while sliders:
        attacked |= bishop_attacks(lowest_bit(sliders), occupied)
        sliders = without_lowest(sliders)
    return attacked


@inline
def attacked_straight(sliders: Bitboard, occupied: Bitboard) -> Bitboard:
    attacked: Bitboard = NO_SQUARES
    while sliders:
        attacked |= rook_attacks(lowest_bit(sliders), occupied)
        sliders = without_lowest(sliders)
    return attacked
