"""All that one search thread owns."""

from typing import Annotated

from core.bitboards import KINDS
from core.convert import PLIES_THAT_CAN_REPEAT
from core.jit.functions import inline
from core.jit.records import SHARED, Array, Int16, Pointer, Record
from core.moves import Move, MoveList
from core.zobrist import Key
from engine.search.node import PIECE_TO_COUNT, Node
from engine.search.scores import MAX_PLY, Score
from engine.search.transposition import TranspositionTable
from engine.search.tunables import Tunables
from engine.syzygy.probe import ProbeStack
from engine.syzygy.records import WdlTables
from eval.evaluator import Evaluator
from eval.network.accumulator import Accumulator, RefreshCache
from eval.network.weights import Weights

CORRECTION_TABLES, CORRECTION_SLOTS = 7, 1 << 14
PAWN_HISTORY_SLOTS = 512


class Correction(Record):
    by_side: Annotated[Array[Int16], 2]  # to move


class History(Record):
    """What the search has learnt so far; see `history` and `correction`."""

    butterfly: Annotated[Array[Array[Array[Int16]]], 2, 4096, 4]  # by side, from-to and threats
    continuation: Annotated[Array[Array[Int16]], PIECE_TO_COUNT, PIECE_TO_COUNT]  # earlier, this
    pawn: Annotated[Array[Array[Int16]], PAWN_HISTORY_SLOTS, PIECE_TO_COUNT]  # by pawn key
    capture: Annotated[Array[Array[Int16]], PIECE_TO_COUNT, KINDS]  # by piece-to and victim
    correction: Annotated[Array[Array[Correction]], CORRECTION_TABLES, CORRECTION_SLOTS]


class RootState(Record):
    """What iterative deepening tells the search of the root, and reads back."""

    moves: MoveList  # those that may be played
    has_all_moves: bool  # of the position, so that its result may be stored
    first_move: Move  # is tried first
    score: Score  # of the node's `pv`, if that is not empty
    depth: int
    nodes_by_move: Annotated[Array[int], 4096]  # spent on each, by from-to
    move_number: Annotated[int, SHARED]  # of the move that is being searched
    move: Annotated[Move, SHARED]


class Probing(Record):
    """How the search uses the tablebases; see `tablebase_probe`."""

    most_pieces: int  # 0 if it does not
    least_depth: int  # for positions with that many
    has_fifty_move_rule: bool
    hits: int
    tables: Pointer[WdlTables]
    stack: ProbeStack


class Worker(Record):
    accumulators: Annotated[Array[Accumulator], MAX_PLY + 1]  # by ply; first, to be aligned
    refresh_cache: RefreshCache
    accumulated_plies: int  # from the root on; the later ones are out of date
    has_network: bool
    network: Pointer[Weights]
    must_stop: Annotated[bool, SHARED]  # set by another thread
    has_stopped: bool  # from then on, scores mean nothing
    is_selective: bool  # if not, every move is searched to the full depth
    has_quiescence: bool  # if not, the static evaluation stands at the horizon
    noise: Score  # the largest error that is put into an evaluation; see `engine.strength`
    noise_seed: Key
    nodes: int
    node_limit: int
    nodes_assured: int  # no stop comes before this many
    selective_depth: int  # the deepest ply reached
    null_move_min_ply: int  # above 0 while a null move is being verified
    game_plies: int  # the number of `keys` before the root's
    tt: TranspositionTable
    tunables: Tunables
    root: RootState
    keys: Annotated[Array[Key], PLIES_THAT_CAN_REPEAT + MAX_PLY + 1]  # to find repetitions by
    stack: Annotated[Array[Node], MAX_PLY + 2]  # by ply
    history: History
    evaluator: Evaluator
    probing: Probing


@inline
def should_stop(worker: Worker) -> bool:
    """Note a request to stop or the node limit, and tell whether the search must unwind."""
    if worker.must_stop or worker.nodes >= worker.node_limit:
        worker.has_stopped = worker.nodes >= worker.nodes_assured
    return worker.has_stopped
