"""The evaluation of a node, by the classical terms or by the network."""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import multiply_high, multiply_low
from core.position import Position
from core.zobrist import Key
from engine.search.scores import Score
from engine.search.worker import Worker
from eval.endings import is_textbook_ending
from eval.evaluate import evaluate
from eval.network.inference import network_score, update_views


@inline
def evaluation_at(worker: Worker, ply: int) -> Score:
    node = worker.path[ply]
    if worker.has_network and not is_textbook_ending(node.pos):
        return network_evaluation_at(worker, ply)
    score = evaluate(worker.evaluator, node.pos, node.tables)
    return score + misjudgement(worker, node.pos) if worker.blur else score


@inline
def misjudgement(worker: Worker, pos: Position) -> Score:
    """The same whenever the position comes up."""
    return scaled(multiply_low(pos.key, worker.blur_seed), 2 * worker.blur + 1) - worker.blur


@inline
def scaled(key: Key, count: int) -> int:
    """From 0 to below `count`, and signed, unlike the product itself."""
    return multiply_high(key, count)


@compiled
def network_evaluation_at(worker: Worker, ply: int) -> Score:
    """Many nodes are never evaluated, so the views catch up with the path only now."""
    weights, path, views = worker.network[0], worker.path, worker.views
    for later in range(worker.plies_with_views, ply + 1):
        before, after = path[later - 1], path[later]
        update_views(
            weights, before.pos, after.last_move, after.pos, views[later - 1], views[later]
        )
    worker.plies_with_views = ply + 1
    return network_score(weights, path[ply].pos, views[ply])
