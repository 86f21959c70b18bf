"""Fail-high damping, for the main search and for quiescence."""

from core.jit.functions import inline
from core.jit.intrinsics import divide
from engine.search.scores import KNOWN_WIN, Score
from engine.search.worker import Worker


@inline
def damped_fail_high(worker: Worker, score: Score, beta: Score, depth: int, is_pv: bool) -> Score:
    """A fail high comes from a search that stopped early, so a shallow one is trusted in part.

    That is left to nodes outside the PV, whose score is only a bound anyway.
    """
    if is_pv or not worker.is_selective or not -KNOWN_WIN < beta < score < KNOWN_WIN:
        return score
    return score - divide((score - beta) * worker.tunables.fail_high_damping, 4 * (depth + 1))
