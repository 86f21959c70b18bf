"""The evaluation of a node, by the classical terms or by the network."""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import multiply_high, multiply_low
from core.position import Position
from core.zobrist import Key
from engine.search.scores import Score
from engine.search.worker import Worker
from eval.endings import adjusted_for_material, is_textbook_ending
from eval.evaluate import evaluate
from eval.network.accumulator import update_accumulator
from eval.network.inference import network_score, update_and_score
from eval.pst import pst_sum


@inline
def evaluation_at(worker: Worker, ply: int) -> Score:
    """Return the node's raw evaluation, before correction history."""
    node = worker.stack[ply]
    if worker.has_network and is_textbook_ending(node.pos):
        node.pst = pst_sum(worker.evaluator, node.pos)  # `play` keeps it up only for `classical`
    elif worker.has_network:
        return adjusted_for_material(node.pos, network_evaluation_at(worker, ply))
    score = evaluate(worker.evaluator, node.pos, node.pst)
    return score + evaluation_noise(worker, node.pos) if worker.noise else score


@inline
def evaluation_noise(worker: Worker, pos: Position) -> Score:
    """Return a weaker level's error in this position, which is the same whenever it comes up."""
    return scaled(multiply_low(pos.key, worker.noise_seed), 2 * worker.noise + 1) - worker.noise


@inline
def scaled(key: Key, count: int) -> int:
    """Map a key to a number below `count`. The annotation makes it signed, for subtracting."""
    return multiply_high(key, count)


@compiled
def network_evaluation_at(worker: Worker, ply: int) -> Score:
    """Return the network's score. Accumulators update lazily, as many nodes never need one."""
    weights, stack, accumulators = worker.network[0], worker.stack, worker.accumulators
    cache, first_stale = worker.refresh_cache, worker.accumulated_plies
    worker.accumulated_plies = ply + 1
    for later in range(first_stale, ply + 1):
        before, move, after = stack[later - 1].pos, stack[later].last_move, stack[later].pos
        old, new = accumulators[later - 1], accumulators[later]
        if later == ply:
            return update_and_score(weights, cache, before, move, after, old, new)
        update_accumulator(weights, cache, before, move, after, old, new)
    return network_score(weights, stack[ply].pos, accumulators[ply])
