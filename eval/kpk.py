"""The KPK bitbase: whether king and pawn beat a bare king, by retrograde analysis when compiling.

White has the pawn. One bitboard holds all squares of the black king for which White wins, so a
few operations judge 64 positions at once.
"""

from functools import cache, reduce
from operator import or_

import chess

from core.bitboards import BLACK, PAWN, Bitboard, Color, Square, contains, opponent, relative_square
from core.jit.functions import inline, tabulated
from core.jit.intrinsics import lowest_bit
from core.position import Position, king_square

ByWhiteKing = list[int]


@inline
def wins_kpk(pos: Position, us: Color) -> bool:
    """Tell whether our king and pawn win. Nothing else but the other king may be on the board."""
    pawn = relative_square(us, lowest_bit(pos.kinds[PAWN]))
    king = relative_square(us, king_square(pos, us))
    bare_king = relative_square(us, king_square(pos, opponent(us)))
    return contains(kpk_bitbase(pawn, pos.side ^ us, king), bare_king)


@tabulated(56, 2, 64)
def kpk_bitbase(pawn: Square, side: Color, king: Square) -> Bitboard:
    return _solve(pawn)[side][king]


@cache
def _solve(pawn: Square) -> tuple[ByWhiteKing, ByWhiteKing]:
    """Return the wins with White to move and with Black. They grow by a move in each round."""
    by_pushing = [_wins_by_pushing(pawn, king) for king in chess.SQUARES]
    white: ByWhiteKing = by_pushing
    while True:
        black = [_losses(pawn, king, white[king]) for king in chess.SQUARES]
        more = [
            reduce(or_, (black[to] for to in _steps(king)), by_pushing[king])
            for king in chess.SQUARES
        ]
        if more == white:
            return white, black
        white = more


def _wins_by_pushing(pawn: Square, king: Square) -> int:
    ahead = pawn + 8
    if king == ahead:
        return 0
    if ahead >= chess.A8:  # where a queen would stalemate, a rook wins
        wins = chess.BB_ALL if king in _steps(ahead) else chess.BB_ALL & ~_around(ahead)
    else:
        wins = _solve(ahead)[BLACK][king]
    if chess.square_rank(pawn) == 1:
        wins |= _solve(ahead + 8)[BLACK][king]
    return wins & ~chess.BB_SQUARES[ahead]


def _losses(pawn: Square, king: Square, white_wins: int) -> int:
    """Return where Black, to move, has a move and all of them lose. Taking the pawn draws."""
    if king == pawn:
        return 0
    allowed = chess.BB_ALL & ~(_around(king) | chess.BB_PAWN_ATTACKS[chess.WHITE][pawn])
    saving = allowed & (~white_wins | chess.BB_SQUARES[pawn])
    return _next_to(allowed) & ~_next_to(saving) & ~_around(king) & ~chess.BB_SQUARES[pawn]


@cache
def _steps(square: Square) -> list[Square]:
    return list(chess.SquareSet(chess.BB_KING_ATTACKS[square]))


def _around(square: Square) -> int:
    return chess.BB_SQUARES[square] | chess.BB_KING_ATTACKS[square]


def _next_to(squares: int) -> int:
    beside = chess.shift_left(squares) | chess.shift_right(squares)
    return beside | chess.shift_up(squares | beside) | chess.shift_down(squares | beside)
