"""Extensions: how much deeper the TT move is searched. Step 7 of `search` puts them to use."""

from core.jit.functions import inline
from core.moves import NO_MOVE
from core.position import is_noisy
from engine.search.scores import LOWER_BOUND, Score, is_decisive
from engine.search.transposition import Entry, entry_bound, entry_depth, entry_move, entry_score
from engine.search.worker import Worker

TT_DEPTH_MARGIN = 4  # how much shallower the TT entry of a singular candidate may be


@inline
def may_extend(worker: Worker, ply: int) -> bool:
    """The limit on the ply keeps a run of extensions from going on without end."""
    return worker.is_selective and 0 < ply < 2 * worker.root.depth


@inline
def is_singular_candidate(worker: Worker, ply: int, entry: Entry, depth: int) -> bool:
    """A singular search is worth its cost if the TT move was good at nearly this depth."""
    if depth < worker.tunables.singular_depth or not may_extend(worker, ply):
        return False
    is_deep = entry_depth(entry) >= depth - TT_DEPTH_MARGIN
    is_trusted = entry_bound(entry) & LOWER_BOUND != 0 and is_deep
    is_usable = entry_move(entry) != NO_MOVE and not is_decisive(entry_score(entry, ply))
    return is_trusted and is_usable and worker.stack[ply].excluded_move == NO_MOVE


@inline
def singular_beta_of(worker: Worker, ply: int, entry: Entry, depth: int, is_pv: bool) -> Score:
    """Return the score that all other moves must fall short of, for the TT move to be singular."""
    was_pv = worker.stack[ply].tt_pv and not is_pv
    margin = worker.tunables.singular_margin + worker.tunables.singular_margin_tt_pv * was_pv
    return entry_score(entry, ply) - margin * depth // 16


@inline
def singular_extension(
    worker: Worker, ply: int, entry: Entry, depth: int, gap: Score, is_pv: bool
) -> int:
    """Return a ply, or by a wide `gap` below the singular beta a double or a triple extension.

    With as much depth left as the root has, it is one ply, lest the search explode.
    """
    if is_pv or depth >= worker.root.depth:
        return 1
    is_quiet = not is_noisy(worker.stack[ply].pos, entry_move(entry))
    is_double = gap > worker.tunables.double_extension_margin
    is_triple = is_quiet and gap > worker.tunables.triple_extension_margin
    return 1 + is_double + is_triple


@inline
def is_low_depth_singular(worker: Worker, ply: int, entry: Entry, depth: int, beta: Score) -> bool:
    """Low-depth singular extension: the TT move failed high although the evaluation is low.

    So near the horizon a singular search would cost more than it gains, and this stands in for it.
    """
    if depth >= worker.tunables.singular_depth or not may_extend(worker, ply):
        return False
    is_low = worker.stack[ply].static_eval + worker.tunables.shallow_singular_margin < beta
    return is_low and entry_bound(entry) == LOWER_BOUND
