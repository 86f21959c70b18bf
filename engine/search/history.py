"""The history heuristic: a move that refuted one position is likely to refute its like."""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide
from core.moves import NO_MOVE, Move, from_to
from core.position import Position, captured_kind, is_noisy
from engine.search.node import Node, piece_to_of
from engine.search.scores import NO_SCORE
from engine.search.threat_info import threat_index
from engine.search.worker import Worker

HISTORY_LIMIT = 16_384
LARGEST_GAIN = 100  # in centipawns, that is learnt from


@inline
def quiet_history(worker: Worker, node: Node, move: Move) -> int:
    """How the move has done anywhere, as an answer to the last move, and after our own last."""
    history, piece_to = worker.history, piece_to_of(node.pos, move)
    return (
        history.butterfly[node.pos.side][from_to(move)][threat_index(node, move)]
        + history.continuation[node.last_piece_to][piece_to]
        + history.continuation[node.previous_piece_to][piece_to]
    )


@inline
def capture_history(worker: Worker, pos: Position, move: Move) -> int:
    return worker.history.capture[piece_to_of(pos, move)][captured_kind(pos, move)]


@inline
def with_gravity(value: int, bonus: int) -> int:
    """The nearer a value is to the limit, the less it grows; so old lessons fade."""
    return value + bonus - divide(value * abs(bonus), HISTORY_LIMIT)


@inline
def update_histories(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    history, piece_to = worker.history, piece_to_of(node.pos, move)
    if is_noisy(node.pos, move):
        by_victim, victim = history.capture[piece_to], captured_kind(node.pos, move)
        by_victim[victim] = with_gravity(by_victim[victim], bonus)
        return
    update_butterfly_history(worker, node, move, bonus)
    for earlier in (node.last_piece_to, node.previous_piece_to):
        history.continuation[earlier][piece_to] = with_gravity(
            history.continuation[earlier][piece_to], bonus
        )


@inline
def update_butterfly_history(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    by_danger, danger = (
        worker.history.butterfly[node.pos.side][from_to(move)],
        threat_index(node, move),
    )
    by_danger[danger] = with_gravity(by_danger[danger], bonus)


@inline
def history_bonus(worker: Worker, depth: int) -> int:
    return min(depth * worker.tunables.history_bonus_by_depth, worker.tunables.history_bonus_limit)


@inline
def follows_quiet_move(worker: Worker, ply: int) -> bool:
    move = worker.stack[ply].last_move
    return ply > 0 and move != NO_MOVE and not is_noisy(worker.stack[ply - 1].pos, move)


@inline
def update_history_by_eval_gain(worker: Worker, ply: int) -> None:
    """A quiet move that raises the evaluation is worth trying early."""
    if follows_quiet_move(worker, ply):
        parent, node = worker.stack[ply - 1], worker.stack[ply]
        if parent.static_eval != NO_SCORE and node.static_eval != NO_SCORE:
            gain = worker.tunables.history_eval_gain_offset - node.static_eval - parent.static_eval
            bonus = (
                max(-LARGEST_GAIN, min(gain, LARGEST_GAIN))
                * worker.tunables.history_bonus_by_eval_gain
            )
            update_butterfly_history(worker, parent, node.last_move, bonus)


@compiled
def update_history_on_fail_low(worker: Worker, ply: int, depth: int) -> None:
    """No move has reached alpha, so the move that led here is a good one."""
    if follows_quiet_move(worker, ply):
        bonus = history_bonus(worker, depth) * worker.tunables.history_fail_low_percent // 100
        update_histories(worker, worker.stack[ply - 1], worker.stack[ply].last_move, bonus)


@compiled
def update_history_on_cutoff(worker: Worker, node: Node, best_move: Move, depth: int) -> None:
    """Reward the move that refuted the node, and blame those that were tried before it.

    A quiet move is not blamed for being worse than a capture.
    """
    bonus, is_quiet = history_bonus(worker, depth), not is_noisy(node.pos, best_move)
    node.cutoff_count += 1
    if is_quiet:
        node.killer = best_move
    update_histories(worker, node, best_move, bonus)
    for index in range(node.searched_moves.count):
        move = node.searched_moves.moves[index]
        if is_quiet or is_noisy(node.pos, move):
            update_histories(worker, node, move, -bonus)
