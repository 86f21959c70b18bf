"""The history heuristic: a move that refuted one position is likely to refute its like."""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide
from core.moves import Move, path_of
from core.position import is_noisy
from engine.search.worker import Worker

HISTORY_LIMIT = 16_384


@inline
def quiet_history(worker: Worker, ply: int, move: Move) -> int:
    return worker.history.quiet[worker.path[ply].pos.side][path_of(move)]


@inline
def nudged(value: int, bonus: int) -> int:
    """The nearer a value is to the limit, the less it grows; so old lessons fade."""
    return value + bonus - divide(value * abs(bonus), HISTORY_LIMIT)


@inline
def reward_quiet(worker: Worker, ply: int, move: Move, bonus: int) -> None:
    by_path = worker.history.quiet[worker.path[ply].pos.side]
    by_path[path_of(move)] = nudged(by_path[path_of(move)], bonus)


@compiled
def learn_from_cutoff(worker: Worker, ply: int, best_move: Move, depth: int) -> None:
    """Reward the move that refuted the node, and blame those that were tried before it."""
    node, tunables = worker.path[ply], worker.tunables
    if is_noisy(node.pos, best_move):
        return
    bonus = min(depth * tunables.history_bonus_by_depth, tunables.history_bonus_limit)
    node.killer = best_move
    reward_quiet(worker, ply, best_move, bonus)
    for index in range(node.failed_moves.count):
        move = node.failed_moves.moves[index]
        if not is_noisy(node.pos, move):
            reward_quiet(worker, ply, move, -bonus)
