"""The history heuristic: a move that refuted one position is likely to refute its like."""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide
from core.moves import NO_MOVE, Move, from_to
from core.position import Position, captured_kind, is_noisy
from engine.search.dangers import danger_of
from engine.search.scores import NO_SCORE
from engine.search.worker import Node, Worker, arrival_of

HISTORY_LIMIT = 16_384
LARGEST_GAIN = 100  # in centipawns, that is learnt from


@inline
def quiet_history(worker: Worker, node: Node, move: Move) -> int:
    """How the move has done anywhere, as an answer to the last move, and after our own last."""
    history, arrival = worker.history, arrival_of(node.pos, move)
    return (
        history.quiet[node.pos.side][from_to(move)][danger_of(node, move)]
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
    reward_anywhere(worker, node, move, bonus)
    for earlier in (node.last_arrival, node.arrival_before):
        history.follow_up[earlier][arrival] = nudged(history.follow_up[earlier][arrival], bonus)


@inline
def reward_anywhere(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    by_danger, danger = worker.history.quiet[node.pos.side][from_to(move)], danger_of(node, move)
    by_danger[danger] = nudged(by_danger[danger], bonus)


@inline
def bonus_for(worker: Worker, depth: int) -> int:
    return min(depth * worker.tunables.history_bonus_by_depth, worker.tunables.history_bonus_limit)


@inline
def follows_quiet_move(worker: Worker, ply: int) -> bool:
    move = worker.stack[ply].last_move
    return ply > 0 and move != NO_MOVE and not is_noisy(worker.stack[ply - 1].pos, move)


@inline
def learn_from_static_score(worker: Worker, ply: int) -> None:
    """A quiet move that raises the evaluation is worth trying early."""
    if follows_quiet_move(worker, ply):
        parent, node = worker.stack[ply - 1], worker.stack[ply]
        if parent.static_score != NO_SCORE and node.static_score != NO_SCORE:
            gain = worker.tunables.tempi - node.static_score - parent.static_score
            bonus = (
                max(-LARGEST_GAIN, min(gain, LARGEST_GAIN)) * worker.tunables.history_bonus_by_gain
            )
            reward_anywhere(worker, parent, node.last_move, bonus)


@compiled
def learn_from_failure(worker: Worker, ply: int, depth: int) -> None:
    """No move has reached alpha, so the move that led here is a good one."""
    if follows_quiet_move(worker, ply):
        bonus = bonus_for(worker, depth) * worker.tunables.history_share_for_failure // 100
        reward(worker, worker.stack[ply - 1], worker.stack[ply].last_move, bonus)


@compiled
def learn_from_cutoff(worker: Worker, node: Node, best_move: Move, depth: int) -> None:
    """Reward the move that refuted the node, and blame those that were tried before it.

    A quiet move is not blamed for being worse than a capture.
    """
    bonus, is_quiet = bonus_for(worker, depth), not is_noisy(node.pos, best_move)
    node.cutoffs += 1
    if is_quiet:
        node.killer = best_move
    reward(worker, node, best_move, bonus)
    for index in range(node.failed_moves.count):
        move = node.failed_moves.moves[index]
        if is_quiet or is_noisy(node.pos, move):
            reward(worker, node, move, -bonus)
