"""The history heuristic: a move that refuted one position is likely to refute its like."""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide
from core.moves import Move, path_of
from core.position import Position, captured_kind, is_noisy
from engine.search.worker import Node, Worker, arrival_of

HISTORY_LIMIT = 16_384


@inline
def quiet_history(worker: Worker, node: Node, move: Move) -> int:
    """How the move has done anywhere, as an answer to the last move, and after our own last."""
    history, arrival = worker.history, arrival_of(node.pos, move)
    return (
        history.quiet[node.pos.side][path_of(move)]
        + history.follow_up[node.last_arrival][arrival]
        + history.follow_up[node.arrival_before][arrival]
    )


@inline
def noisy_history(worker: Worker, pos: Position, move: Move) -> int:
    return worker.history.noisy[arrival_of(pos, move)][captured_kind(pos, move)]


@inline
def nudged(value: int, bonus: int) -> int:
    """The nearer a value is to the limit, the less it grows; so old lessons fade."""
    return value + bonus - divide(value * abs(bonus), HISTORY_LIMIT)


@inline
def reward(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    history, arrival = worker.history, arrival_of(node.pos, move)
    if is_noisy(node.pos, move):
        by_victim, victim = history.noisy[arrival], captured_kind(node.pos, move)
        by_victim[victim] = nudged(by_victim[victim], bonus)
        return
    by_path = history.quiet[node.pos.side]
    by_path[path_of(move)] = nudged(by_path[path_of(move)], bonus)
    for earlier in (node.last_arrival, node.arrival_before):
        history.follow_up[earlier][arrival] = nudged(history.follow_up[earlier][arrival], bonus)


@compiled
def learn_from_cutoff(worker: Worker, node: Node, best_move: Move, depth: int) -> None:
    """Reward the move that refuted the node, and blame those that were tried before it.

    A quiet move is not blamed for being worse than a capture.
    """
    tunables, is_quiet = worker.tunables, not is_noisy(node.pos, best_move)
    bonus = min(depth * tunables.history_bonus_by_depth, tunables.history_bonus_limit)
    if is_quiet:
        node.killer = best_move
    reward(worker, node, best_move, bonus)
    for index in range(node.failed_moves.count):
        move = node.failed_moves.moves[index]
        if is_quiet or is_noisy(node.pos, move):
            reward(worker, node, move, -bonus)
