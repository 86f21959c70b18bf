"""When an entry of the transposition table takes the place of a node's search."""

from core.jit.functions import inline
from engine.search.scores import LOWER_BOUND, UPPER_BOUND, Score
from engine.search.transposition import Entry, entry_bound, entry_depth, entry_score
from engine.search.worker import Worker

NEAR_FIFTY_MOVES = 90
FIRST_REPEATING_PLY = 5  # where the position after the root move can come again


@inline
def is_tt_cutoff(worker: Worker, ply: int, entry: Entry, depth: int, beta: Score) -> bool:
    """TT cutoff: tell whether the entry is deep enough, and its bound on the right side of beta.

    The key holds the fifty-move counter only roughly, so the entry is not trusted near its end.
    """
    if entry_depth(entry) < depth:
        return False
    if not worker.is_selective and not is_minimax_value(worker, entry, depth):
        return False
    needed = LOWER_BOUND if entry_score(entry, ply) >= beta else UPPER_BOUND
    return (
        entry_bound(entry) & needed != 0 and worker.stack[ply].pos.halfmove_clock < NEAR_FIFTY_MOVES
    )


@inline
def is_minimax_value(worker: Worker, entry: Entry, depth: int) -> bool:
    """Tell whether the entry bounds the very value that plain minimax would find here.

    A deeper search has a better answer, but another one. And once lines are long enough to repeat,
    what is a draw depends on the path, which no entry holds: graph history interaction.
    """
    return entry_depth(entry) == depth and worker.root.depth < FIRST_REPEATING_PLY
