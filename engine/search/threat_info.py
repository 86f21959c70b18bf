"""What a node's moves have to reckon with: the squares under attack, and where checks come from."""

from core.attacks import (
    attacked_by_pawns,
    bishop_attacks,
    king_attacks,
    knight_attacks,
    pawn_attacks,
    rook_attacks,
)
from core.bitboards import (
    BISHOP,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    contains,
    kind_of,
    opponent,
    without_lowest,
)
from core.jit.functions import compiled, inline
from core.jit.intrinsics import lowest_bit
from core.moves import Move, origin_of, target_of
from core.position import (
    diagonal_sliders,
    king_square,
    moved_piece,
    occupied_squares,
    pieces,
    slider_blockers,
    straight_sliders,
)
from engine.search.node import Node


@inline
def set_check_info(node: Node) -> None:
    pos, them = node.pos, opponent(node.pos.side)
    king, occupied = king_square(pos, them), occupied_squares(pos)
    node.check_squares[PAWN] = pawn_attacks(them, king)
    node.check_squares[KNIGHT] = knight_attacks(king)
    node.check_squares[BISHOP] = bishop_attacks(king, occupied)
    node.check_squares[ROOK] = rook_attacks(king, occupied)
    node.check_squares[QUEEN] = node.check_squares[BISHOP] | node.check_squares[ROOK]
    node.check_blockers = slider_blockers(pos, them)


@compiled
def set_threats(node: Node) -> None:
    set_check_info(node)
    pos, them, occupied = node.pos, opponent(node.pos.side), occupied_squares(node.pos)
    attacked = attacked_by_pawns(them, pieces(pos, them, PAWN))
    attacked |= king_attacks(king_square(pos, them))
    knights = pieces(pos, them, KNIGHT)
    while knights:
        attacked |= knight_attacks(lowest_bit(knights))
        knights = without_lowest(knights)
    sliders = pos.colors[them] & diagonal_sliders(pos)
    while sliders:
        attacked |= bishop_attacks(lowest_bit(sliders), occupied)
        sliders = without_lowest(sliders)
    sliders = pos.colors[them] & straight_sliders(pos)
    while sliders:
        attacked |= rook_attacks(lowest_bit(sliders), occupied)
        sliders = without_lowest(sliders)
    node.threats = attacked


@inline
def likely_gives_check(node: Node, move: Move) -> bool:
    """Right for all but rare moves, which is enough to order and prune by."""
    squares = node.check_squares[kind_of(moved_piece(node.pos, move))]
    return contains(squares, target_of(move)) | contains(node.check_blockers, origin_of(move))


@inline
def threat_index(node: Node, move: Move) -> int:
    """From 0 to 3: does the move leave an attacked square, and does it go to one?"""
    return 2 * contains(node.threats, origin_of(move)) + contains(node.threats, target_of(move))
