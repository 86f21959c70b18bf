"""Pawn structure, the king's shelter, and passed pawns."""

from core.attacks import attacked_by_pawns, pawn_attacks
from core.bitboards import (
    BLACK,
    KING,
    NO_SQUARES,
    PAWN,
    WHITE,
    Bitboard,
    Color,
    Square,
    bit,
    contains,
    distance,
    file_of,
    forward,
    opponent,
    piece_of,
    relative_square,
    without_lowest,
)
from core.jit.functions import inline
from core.jit.intrinsics import highest_bit, lowest_bit
from core.position import Position, has_non_pawn_material, king_square, occupied_squares, pieces
from core.zobrist import piece_key
from eval import terms
from eval.evaluator import PAWN_TABLE_SIZE, Evaluator, count
from eval.regions import beside, file_through, from_edge, front_span, own_rank


@inline
def count_pawns_and_kings(evaluator: Evaluator, pos: Position) -> Bitboard:
    """Count what depends on pawns and kings alone, and return the passed pawns.

    The pawn hash table usually has both.
    """
    key = pos.pawn_key ^ piece_key(piece_of(WHITE, KING), king_square(pos, WHITE))
    key ^= piece_key(piece_of(BLACK, KING), king_square(pos, BLACK))
    entry = evaluator.pawn_table[key & (PAWN_TABLE_SIZE - 1)]
    if entry.key == key and not evaluator.is_recording:
        evaluator.total += entry.score
        return entry.passed

    before, passed = evaluator.total, NO_SQUARES
    for color in range(2):
        count_shelter(evaluator, pos, color)
        pawns = pieces(pos, color, PAWN)
        while pawns:
            square = lowest_bit(pawns)
            count_structure(evaluator, pos, color, square)
            if is_passed(pos, color, square):
                count_passed_pawn(evaluator, pos, color, square)
                passed |= bit(square)
            pawns = without_lowest(pawns)
    entry.key, entry.score, entry.passed = key, evaluator.total - before, passed
    return passed


@inline
def count_structure(evaluator: Evaluator, pos: Position, us: Color, square: Square) -> None:
    ours, theirs = pieces(pos, us, PAWN), pieces(pos, opponent(us), PAWN)
    file, rank, ahead = from_edge(file_of(square)), own_rank(us, square), front_span(us, square)
    neighbours = ours & beside(file_through(square))
    cannot_advance = contains(
        theirs | attacked_by_pawns(opponent(us), theirs), square + forward(us)
    )
    is_isolated = not neighbours
    is_backward = not is_isolated and not neighbours & ~beside(ahead) and cannot_advance

    count(evaluator, us, terms.ISOLATED_PAWN + file, is_isolated)
    count(evaluator, us, terms.BACKWARD_PAWN, is_backward)
    count(evaluator, us, terms.EXPOSED_PAWN, (is_isolated or is_backward) and not theirs & ahead)
    count(evaluator, us, terms.DOUBLED_PAWN + file, ours & ahead != NO_SQUARES)
    supporters = ours & pawn_attacks(opponent(us), square)
    count(evaluator, us, terms.SUPPORTED_PAWN + rank, supporters != NO_SQUARES)
    count(evaluator, us, terms.PHALANX_PAWN + rank, ours & beside(bit(square)) != NO_SQUARES)


@inline
def is_passed(pos: Position, us: Color, square: Square) -> bool:
    ahead = front_span(us, square)
    return not (pos.kinds[PAWN] & ahead | pieces(pos, opponent(us), PAWN) & beside(ahead))


@inline
def count_passed_pawn(evaluator: Evaluator, pos: Position, us: Color, square: Square) -> None:
    rank, stop = own_rank(us, square), square + forward(us)
    count(evaluator, us, terms.PASSED_PAWN + rank, 1)
    count(evaluator, us, terms.PASSED_FILE + from_edge(file_of(square)), 1)
    count(evaluator, us, terms.PASSED_OWN_KING + rank, min(distance(king_square(pos, us), stop), 5))
    enemy_king = king_square(pos, opponent(us))
    count(evaluator, us, terms.PASSED_ENEMY_KING + rank, min(distance(enemy_king, stop), 5))


@inline
def count_shelter(evaluator: Evaluator, pos: Position, us: Color) -> None:
    """Count the pawn shelter and the pawn storm, on the king's file and its two neighbours."""
    king = king_square(pos, us)
    middle = min(max(file_of(king), 1), 6)
    for file in range(middle - 1, middle + 2):
        start = king - file_of(king) + file
        ahead = front_span(us, start) | bit(start)
        shelter = nearest_rank(us, ahead & pieces(pos, us, PAWN))
        storm = nearest_rank(us, ahead & pieces(pos, opponent(us), PAWN))
        count(evaluator, us, terms.SHELTER + 8 * from_edge(file) + shelter, 1)
        if shelter and storm == shelter + 1:
            count(evaluator, us, terms.BLOCKED_STORM + storm, 1)
        else:
            count(evaluator, us, terms.STORM + 8 * from_edge(file) + storm, 1)


@inline
def nearest_rank(us: Color, pawns: Bitboard) -> int:
    if not pawns:
        return 0
    return own_rank(us, lowest_bit(pawns) if us == WHITE else highest_bit(pawns))


@inline
def count_passed_pawns(evaluator: Evaluator, pos: Position, us: Color, passed: Bitboard) -> None:
    """Count the terms of passed pawns that depend on pieces too, and so cannot be hashed."""
    them, occupied = opponent(us), occupied_squares(pos)
    unsafe = occupied | evaluator.attacks[them].once
    passed &= pos.colors[us]
    has_unstoppable = False
    while passed:
        square = lowest_bit(passed)
        rank, stop, ahead = own_rank(us, square), square + forward(us), front_span(us, square)
        count(evaluator, us, terms.PASSED_BLOCKED + rank, contains(occupied, stop))
        count(evaluator, us, terms.PASSED_SAFE_STEP + rank, not contains(unsafe, stop))
        count(evaluator, us, terms.PASSED_SAFE_PATH + rank, not unsafe & ahead)
        if not has_non_pawn_material(pos, them) and not occupied & ahead:
            queening = relative_square(us, 56 + file_of(square))
            king_steps = distance(king_square(pos, them), queening) - (pos.side == them)
            has_unstoppable |= king_steps > min(7 - rank, 5)
        passed = without_lowest(passed)
    count(evaluator, us, terms.PASSED_UNSTOPPABLE, has_unstoppable)
