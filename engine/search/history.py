"""The history heuristic: a move that caused a beta cutoff is likely to cause another.

Butterfly history scores a quiet move by its from and to squares, and by the threats on them.
Continuation history scores it as the sequel to the move one ply before, which is also known as
countermove history, and to that of two plies before, or follow-up history. Capture history scores
a noisy move by its piece, its target and its victim.
"""

from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide
from core.moves import NO_MOVE, Move, from_to
from core.position import Position, captured_kind, is_noisy
from engine.search.node import Node, piece_to_of
from engine.search.scores import NO_SCORE
from engine.search.threat_info import threat_index
from engine.search.worker import Worker

HISTORY_LIMIT = 16_384
LARGEST_EVAL_GAIN = 100  # in centipawns; a larger one teaches no more


@inline
def quiet_history(worker: Worker, node: Node, move: Move) -> int:
    """Return the sum of a quiet move's butterfly history and its two continuation histories."""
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
    """History gravity: add a bonus that counts less near the limit, so that old lessons fade."""
    return value + bonus - divide(value * abs(bonus), HISTORY_LIMIT)


@inline
def update_histories(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    """Give a bonus, or if negative a malus, in each history that applies to the move."""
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
    by_threats, index = (
        worker.history.butterfly[node.pos.side][from_to(move)],
        threat_index(node, move),
    )
    by_threats[index] = with_gravity(by_threats[index], bonus)


@inline
def history_bonus(worker: Worker, depth: int) -> int:
    """A deeper search is surer of its result, and so teaches more."""
    return min(depth * worker.tunables.history_bonus_by_depth, worker.tunables.history_bonus_limit)


@inline
def follows_quiet_move(worker: Worker, ply: int) -> bool:
    move = worker.stack[ply].last_move
    return ply > 0 and move != NO_MOVE and not is_noisy(worker.stack[ply - 1].pos, move)


@inline
def update_history_by_eval_gain(worker: Worker, ply: int) -> None:
    """Reward the last move if it was quiet and raised the evaluation, or else penalise it."""
    if follows_quiet_move(worker, ply):
        parent, node = worker.stack[ply - 1], worker.stack[ply]
        if parent.static_eval != NO_SCORE and node.static_eval != NO_SCORE:
            tunables = worker.tunables
            gain = tunables.history_eval_gain_offset - node.static_eval - parent.static_eval
            gain = max(-LARGEST_EVAL_GAIN, min(gain, LARGEST_EVAL_GAIN))
            bonus = gain * tunables.history_bonus_by_eval_gain
            update_butterfly_history(worker, parent, node.last_move, bonus)


@compiled
def update_history_on_fail_low(worker: Worker, ply: int, depth: int) -> None:
    """Reward the move that led to a cut node which failed low: it had no refutation after all."""
    if follows_quiet_move(worker, ply):
        bonus = history_bonus(worker, depth) * worker.tunables.history_fail_low_percent // 100
        update_histories(worker, worker.stack[ply - 1], worker.stack[ply].last_move, bonus)


@compiled
def update_history_on_cutoff(worker: Worker, node: Node, best_move: Move, depth: int) -> None:
    """Reward the move that failed high, and penalise those that were searched before it.

    A quiet move is not penalised for being worse than a capture. A quiet best move becomes the
    killer move.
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
