"""King safety: the attack on the enemy king. Its pawn shelter is in `pawns`."""

from core.attacks import bishop_attacks, knight_attacks, rook_attacks
from core.bitboards import BISHOP, KING, KNIGHT, NO_SQUARES, QUEEN, ROOK, Color, opponent
from core.jit.functions import inline
from core.jit.intrinsics import popcount
from core.position import Position, king_square, occupied_squares, pieces
from eval import terms
from eval.evaluator import Evaluator, count, count_each
from eval.regions import king_zone

PRESSURE_LEVELS = 16


@inline
def count_king_attack(evaluator: Evaluator, pos: Position, us: Color) -> None:
    them, occupied = opponent(us), occupied_squares(pos)
    ours, theirs, king = evaluator.attacks[us], evaluator.attacks[them], king_square(pos, them)
    has_queen = pieces(pos, us, QUEEN) != NO_SQUARES

    # A king or a queen is a poor defender, as it cannot take a piece that is backed up.
    poorly_held = ~theirs.twice & (~theirs.once | theirs.by_kind[KING] | theirs.by_kind[QUEEN])
    weak = ours.once & poorly_held
    safe = ~pos.colors[us] & (~theirs.once | weak & ours.twice)

    diagonals, lines = bishop_attacks(king, occupied), rook_attacks(king, occupied)
    knight_checks = knight_attacks(king) & ours.by_kind[KNIGHT]
    bishop_checks, rook_checks = diagonals & ours.by_kind[BISHOP], lines & ours.by_kind[ROOK]
    queen_checks = (diagonals | lines) & ours.by_kind[QUEEN]
    cheap_checks = knight_checks | bishop_checks | rook_checks
    count_each(evaluator, us, terms.SAFE_CHECK, knight_checks & safe)
    count_each(evaluator, us, terms.SAFE_CHECK + BISHOP - KNIGHT, bishop_checks & safe)
    count_each(evaluator, us, terms.SAFE_CHECK + ROOK - KNIGHT, rook_checks & safe)
    count_each(evaluator, us, terms.SAFE_CHECK + QUEEN - KNIGHT, queen_checks & safe)
    count_each(evaluator, us, terms.UNSAFE_CHECK, cheap_checks & ~safe & ~pos.colors[us])
    count(evaluator, them, terms.KING_OPEN_LINES, has_queen * popcount(diagonals | lines))

    # Danger grows faster than its parts, so their sum is looked up in a table.
    safe_checks = min(popcount((cheap_checks | queen_checks) & safe), 3)
    pressure = 2 * ours.king_attackers + popcount(weak & king_zone(king)) + safe_checks
    level = min(pressure, PRESSURE_LEVELS - 1)
    count(evaluator, us, terms.KING_PRESSURE + PRESSURE_LEVELS * has_queen + level, 1)
