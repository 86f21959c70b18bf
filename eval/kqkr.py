"""Queen against rook: how near the win is. It takes up to 31 moves, and no simple rule finds it."""

from functools import cache
from typing import Any

from core.bitboards import QUEEN, ROOK, Color, Square, file_of, opponent, rank_of
from core.jit.functions import inline, tabulated
from core.jit.intrinsics import lowest_bit
from core.jit.records import UInt64
from core.position import Position, king_square

# By symmetry, the queen's king is in the triangle a1-d1-d4.
TRIANGLE = [8 * rank + file for file in range(4) for rank in range(file + 1)]
STAGE_BITS, STAGES_IN_WORD = 4, 16
LAST_STAGE = 15


@inline
def kqkr_stage(pos: Position, us: Color) -> int:
    """Return 0 if our queen does not win, or else a stage from 1 that rises every two moves."""
    king = king_square(pos, us)
    home, enemy_king = oriented(king, king), oriented(king, king_square(pos, opponent(us)))
    rook = oriented(king, lowest_bit(pos.kinds[ROOK]))
    queen = oriented(king, lowest_bit(pos.kinds[QUEEN]))
    place = file_of(home) * (file_of(home) + 1) // 2 + rank_of(home)
    word = kqkr_table(pos.side ^ us, rook, place, enemy_king, queen // STAGES_IN_WORD)
    return word >> queen % STAGES_IN_WORD * STAGE_BITS & LAST_STAGE


@inline
def oriented(king: Square, square: Square) -> Square:
    """Return the square, with the board mirrored so that `king` is in the triangle."""
    mirror = 7 * (file_of(king) > 3) + 56 * (rank_of(king) > 3)
    king, square = king ^ mirror, square ^ mirror
    return 8 * file_of(square) + rank_of(square) if rank_of(king) > file_of(king) else square


@tabulated(2, 64, len(TRIANGLE), 64, 64 // STAGES_IN_WORD)
def kqkr_table(side: Color, rook: Square, king: int, enemy_king: Square, word: int) -> UInt64:
    return int(_words()[side][rook][king][enemy_king][word])


@cache
def _words() -> Any:
    from eval.kqkr_analysis import packed_stages  # needs numpy, which only compiling may import

    return packed_stages(TRIANGLE, LAST_STAGE).tolist()
