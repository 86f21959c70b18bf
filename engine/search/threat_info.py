"""Threats and check info: what is worked out once for a node, to order and prune its moves by."""

from core.attacks import (
    attacked_by_knights,
    attacked_by_pawns,
    attacked_diagonally,
    attacked_straight,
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
)
from core.jit.functions import compiled, inline
from core.moves import Move, origin_of, target_of
from core.position import (
    king_square,
    moved_piece,
    occupied_squares,
    pieces,
    slider_blockers,
)
from engine.search.node import Node


@inline
def set_check_info(node: Node) -> None:
    """Note from which squares, and by moving which pieces, the side to move could give check."""
    pos, them = node.pos, opponent(node.pos.side)
    king, occupied = king_square(pos, them), occupied_squares(pos)
    node.check_squares[PAWN] = pawn_attacks(them, king)
    node.check_squares[KNIGHT] = knight_attacks(king)
    node.check_squares[BISHOP] = bishop_attacks(king, occupied)
    node.check_squares[ROOK] = rook_attacks(king, occupied)
    node.check_squares[QUEEN] = node.check_squares[BISHOP] | node.check_squares[ROOK]
    node.check_blockers = slider_blockers(pos, them)


@compiled
def set_threat_info(node: Node) -> None:
    """Note the check info, and the threats: the squares that the opponent attacks."""
    set_check_info(node)
    pos, them = node.pos, opponent(node.pos.side)
    occupied, queens = occupied_squares(pos), pieces(pos, them, QUEEN)
    threats = attacked_by_pawns(them, pieces(pos, them, PAWN))
    node.lesser_threats[KNIGHT] = node.lesser_threats[BISHOP] = threats
    threats |= attacked_by_knights(pieces(pos, them, KNIGHT))
    threats |= attacked_diagonally(pieces(pos, them, BISHOP), occupied)
    node.lesser_threats[ROOK] = threats
    threats |= attacked_straight(pieces(pos, them, ROOK), occupied)
    node.lesser_threats[QUEEN] = threats
    threats |= attacked_diagonally(queens, occupied) | attacked_straight(queens, occupied)
    node.threats = threats | king_attacks(king_square(pos, them))


@inline
def escape_from_lesser(node: Node, move: Move) -> int:
    """Return 1 if the move takes a piece out of a cheaper one's attack, and -1 if into it."""
    threats = node.lesser_threats[kind_of(moved_piece(node.pos, move))]
    return contains(threats, origin_of(move)) - contains(threats, target_of(move))


@inline
def likely_gives_check(node: Node, move: Move) -> bool:
    """Tell whether the move gives check, well enough to order and prune by.

    Checks by castling, promotion and en passant are missed, and a blocker that moves along its
    line counts as a discovered check.
    """
    squares = node.check_squares[kind_of(moved_piece(node.pos, move))]
    return contains(squares, target_of(move)) | contains(node.check_blockers, origin_of(move))


@inline
def threat_index(node: Node, move: Move) -> int:
    """Return 0 to 3, by whether the move leaves a threatened square and whether it goes to one."""
    return 2 * contains(node.threats, origin_of(move)) + contains(node.threats, target_of(move))
