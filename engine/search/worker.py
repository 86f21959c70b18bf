"""All that one search thread owns, and how it steps from a node to the next."""

from typing import Annotated

from core.bitboards import KINDS, PIECES, Bitboard
from core.convert import PLIES_THAT_CAN_REPEAT
from core.jit.functions import compiled, inline
from core.jit.intrinsics import LANES
from core.jit.records import SHARED, Array, Int16, Int32, Pointer, Record
from core.make_move import likely_key_after, make_move, pass_turn
from core.moves import MAX_MOVES, NO_MOVE, Move, MoveList, target_of
from core.position import Position, moved_piece
from core.zobrist import Key
from engine.search.scores import MAX_PLY, Score
from engine.search.table import TranspositionTable, prefetch_entry
from engine.search.tunables import Tunables
from eval.evaluator import Evaluator, PackedScore
from eval.network.inference import Accumulator, Weights
from eval.tables import table_change

Arrival = int  # a piece and the square that it moves to, as one number

ARRIVALS = PIECES * 64
FEATURES, CORRECTIONS = 4, 1 << 14  # see `static_score`


class Picker(Record):
    """How far a node has come in handing out its moves; see `ordering`."""

    stage: int
    hash_move: Move
    wants_quiets: bool
    wants_checks: bool  # the safe ones among the quiet moves, if it wants no others
    wants_last_resorts: bool
    left: int  # the number of this stage's moves still to come
    priorities: Annotated[Array[Int32], MAX_MOVES + LANES]
    list: MoveList
    last_resorts: MoveList  # captures that lose material, or in quiescence checks


class Node(Record):
    """A position on the path from the root."""

    pos: Position
    tables: PackedScore  # its material and piece-square sum
    raw_score: Score  # the evaluation; NO_SCORE in check
    static_score: Score  # the same, corrected
    is_improving: bool  # it is better than a move ago
    reversible_plies: int  # how far back a repetition may lie
    last_move: Move  # that led here; none after a null move
    last_arrival: Arrival  # of that move
    arrival_before: Arrival  # of the move before it
    excluded: Move  # the search is to do without it
    killer: Move  # the quiet move that last refuted a sibling
    was_pv: bool  # now, or in an earlier search
    cutoffs: int  # at this ply, since the search came to its grandparent
    reduction: int  # in plies, of the search that it is about to get
    attacked: Bitboard  # by the opponent; for this and the next two, see `dangers`
    discoverers: Bitboard
    checking_squares: Annotated[Array[Bitboard], KINDS]
    pv_length: int
    picker: Picker
    failed_moves: MoveList
    pv: Annotated[Array[Move], MAX_PLY]  # the principal variation: best play from here


class History(Record):
    """How well moves have done so far; see `history`."""

    quiet: Annotated[Array[Array[Array[Int16]]], 2, 4096, 4]  # by side, path and danger
    follow_up: Annotated[Array[Array[Int16]], ARRIVALS, ARRIVALS]  # by an earlier move and this
    noisy: Annotated[Array[Array[Int16]], ARRIVALS, KINDS]  # by arrival and victim
    corrections: Annotated[Array[Array[Array[Int16]]], FEATURES, 2, CORRECTIONS]


class RootState(Record):
    moves: MoveList  # those that may be played
    first_move: Move  # is tried first
    score: Score  # of the node's `pv`, if that is not empty
    depth: int
    nodes_by_path: Annotated[Array[int], 4096]  # spent on each move
    move_number: Annotated[int, SHARED]  # of the move that is being searched
    move: Annotated[Move, SHARED]


class Worker(Record):
    accumulators: Annotated[Array[Accumulator], MAX_PLY + 1]  # by ply; first, to be aligned
    accumulated_plies: int  # from the root on; the later ones are out of date
    has_network: bool
    network: Pointer[Weights]
    must_stop: Annotated[bool, SHARED]  # set by another thread
    has_stopped: bool  # from then on, scores mean nothing
    is_selective: bool  # if not, every move is searched to the full depth
    has_quiescence: bool  # if not, the static score stands at the horizon
    noise: Score  # the largest error that is put into an evaluation; see `engine.strength`
    noise_seed: Key
    nodes: int
    node_limit: int
    nodes_assured: int  # no stop comes before this many
    deepest_ply: int
    first_ply_to_pass: int  # above 0 while a null move is being verified
    game_plies: int  # the number of `keys` before the root's
    table: TranspositionTable
    tunables: Tunables
    root: RootState
    keys: Annotated[Array[Key], PLIES_THAT_CAN_REPEAT + MAX_PLY + 1]
    stack: Annotated[Array[Node], MAX_PLY + 2]  # by ply
    history: History
    evaluator: Evaluator


@inline
def arrival_of(pos: Position, move: Move) -> Arrival:
    return 64 * moved_piece(pos, move) + target_of(move)


@compiled
def play(worker: Worker, ply: int, move: Move) -> None:
    """Set up the node at the next ply."""
    node, child = worker.stack[ply], worker.stack[ply + 1]
    prefetch_entry(worker.table, likely_key_after(node.pos, move))
    child.tables = node.tables + table_change(worker.evaluator, node.pos, move)
    make_move(node.pos, move, child.pos)
    child.reversible_plies = min(node.reversible_plies + 1, child.pos.halfmove_clock)
    arrive(worker, ply + 1, move, arrival_of(node.pos, move))


@inline
def play_null_move(worker: Worker, ply: int) -> None:
    node, child = worker.stack[ply], worker.stack[ply + 1]
    pass_turn(node.pos, child.pos)
    prefetch_entry(worker.table, child.pos.key)
    child.tables = node.tables
    child.reversible_plies = 0
    arrive(worker, ply + 1, NO_MOVE, 0)


@inline
def arrive(worker: Worker, ply: int, move: Move, arrival: Arrival) -> None:
    node = worker.stack[ply]
    node.last_move, node.last_arrival = move, arrival
    node.arrival_before = worker.stack[ply - 1].last_arrival
    node.pv_length = 0
    worker.keys[worker.game_plies + ply] = node.pos.key
    worker.accumulated_plies = min(worker.accumulated_plies, ply)
    worker.nodes += 1
    worker.deepest_ply = max(worker.deepest_ply, ply)


@inline
def should_stop(worker: Worker) -> bool:
    if worker.must_stop or worker.nodes >= worker.node_limit:
        worker.has_stopped = worker.nodes >= worker.nodes_assured
    return worker.has_stopped


@inline
def extend_pv(node: Node, move: Move, child: Node) -> None:
    node.pv[0] = move
    for index in range(child.pv_length):
        node.pv[index + 1] = child.pv[index]
    node.pv_length = child.pv_length + 1
