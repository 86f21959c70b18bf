"""When the search asks the endgame tablebases, and what their verdict is worth."""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import popcount
from core.position import occupied_squares
from engine.search.scores import DRAW, NO_SCORE, Score, tablebase_win_at
from engine.search.worker import Worker
from engine.syzygy.probe import CURSED_WIN, UNKNOWN, WIN, probe_wdl


@inline
def should_probe(worker: Worker, ply: int, depth: int) -> bool:
    """Tell whether to ask the tables. Their verdict holds only right after a capture or pawn move.

    The largest tables are the likeliest to be read from disk, which a shallow search is not worth.
    """
    node, probing = worker.stack[ply], worker.probing
    if not probing.most_pieces or node.pos.halfmove_clock > 0 or node.is_probed or ply == 0:
        return False
    spare_pieces = probing.most_pieces - popcount(occupied_squares(node.pos))
    return spare_pieces > 0 or (spare_pieces == 0 and depth >= probing.least_depth)


@compiled
def tablebase_score(worker: Worker, ply: int) -> Score:
    """Return the node's score by the tables, or NO_SCORE.

    A win that the fifty-move rule spoils is a centipawn better than a draw: the opponent may err.
    """
    probing = worker.probing
    verdict = probe_wdl(probing.tables[0], worker.stack[ply].pos, probing.stack)
    if verdict == UNKNOWN:
        return NO_SCORE
    probing.hits += 1
    if abs(verdict) < (WIN if probing.has_fifty_move_rule else CURSED_WIN):
        return DRAW + verdict
    return tablebase_win_at(ply) if verdict > 0 else -tablebase_win_at(ply)
