"""The search stack's entry: what the search keeps of each position between root and leaf."""

from typing import Annotated

from core.bitboards import KINDS, PIECES, Bitboard
from core.jit.functions import inline
from core.jit.intrinsics import LANES
from core.jit.records import Array, Int32, Record
from core.moves import MAX_MOVES, Move, MoveList, target_of
from core.position import Position, moved_piece
from core.zobrist import Key
from engine.search.scores import MAX_PLY, Score
from eval.evaluator import PackedScore

PieceTo = int  # a piece and the square that it moves to, as one number

PIECE_TO_COUNT = PIECES * 64


class MovePicker(Record):
    """How far a node has come in staged move generation; see `ordering`."""

    stage: int
    tt_move: Move
    wants_quiets: bool
    wants_checks: bool  # the safe ones among the quiet moves, if it wants no others
    wants_bad_captures: bool
    left: int  # the number of this stage's moves still to come
    priorities: Annotated[Array[Int32], MAX_MOVES + LANES]
    list: MoveList
    bad_captures: MoveList  # put off to the end; quiescence keeps its quiet checks here


class Node(Record):
    """A position on the way from the root. The worker's stack has one for each ply."""

    pos: Position
    tt_key: Key  # see `tt_key_of`
    pst: PackedScore  # its material and piece-square sum; not kept up for a network
    raw_eval: Score  # as the evaluation gives it; NO_SCORE in check
    static_eval: Score  # the same, after scaling and correction history
    complexity: Score  # the size of that correction
    is_improving: bool  # `static_eval` is higher than two plies ago, or above beta
    reversible_plies: int  # how far back a repetition may lie
    last_move: Move  # that led here; NO_MOVE after a null move
    last_piece_to: PieceTo  # of that move
    piece_to_2_back: PieceTo  # of the move two plies before this node
    piece_to_4_back: PieceTo  # and four
    excluded_move: Move  # set during a singular search
    is_probed: bool  # set while a mate is sought where the tablebases have given their verdict
    killer: Move  # the quiet move that last caused a beta cutoff in a sibling
    tt_pv: bool  # it is a PV node, or the transposition table says that it once was
    cutoff_count: int  # beta cutoffs at this ply, since the search came to its grandparent
    reduction: int  # in plies, of the search that it is about to get
    threats: Bitboard  # the squares that the opponent attacks; see `threat_info`
    lesser_threats: Annotated[Array[Bitboard], KINDS]  # for each kind, those by cheaper pieces
    check_blockers: Bitboard  # the pieces that give a discovered check by stepping aside
    check_squares: Annotated[Array[Bitboard], KINDS]  # from which each kind gives check
    pv_length: int
    picker: MovePicker
    searched_moves: MoveList  # so far, without a beta cutoff
    pv: Annotated[Array[Move], MAX_PLY]  # the principal variation: best play from here


@inline
def piece_to_of(pos: Position, move: Move) -> PieceTo:
    return 64 * moved_piece(pos, move) + target_of(move)


@inline
def extend_pv(node: Node, move: Move, child: Node) -> None:
    """Set the node's principal variation to the move and the child's (a triangular PV table)."""
    node.pv[0] = move
    for index in range(child.pv_length):
        node.pv[index + 1] = child.pv[index]
    node.pv_length = child.pv_length + 1
