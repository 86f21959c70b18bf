"""The history heuristic: a move that caused a beta cutoff is likely to cause another.

Butterfly history scores a quiet move by its from and to squares, and by the threats on them.
Continuation history scores it as the sequel to the move one ply before, which is also known as
countermove history, to that of two plies before, or follow-up history, and to that of four. Pawn
history scores it in its pawn structure. Capture history scores a noisy move by its piece, its
target and its victim.
"""

from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import divide, multiply_high
from core.legality import is_legal
from core.moves import NO_MOVE, Move, from_to
from core.position import Position, captured_kind, in_check, is_noisy
from engine.search.node import Node, piece_to_of
from engine.search.scores import NO_SCORE, Score
from engine.search.threat_info import threat_index
from engine.search.worker import PAWN_HISTORY_SLOTS, Worker

HISTORY_LIMIT = 16_384
LARGEST_EVAL_GAIN = 100  # in centipawns; a larger one teaches no more


@inline
def quiet_history(worker: Worker, node: Node, move: Move) -> int:
    """Return the sum of a quiet move's butterfly history and its continuation histories."""
    history, piece_to = worker.history, piece_to_of(node.pos, move)
    return (
        history.butterfly[node.pos.side][from_to(move)][threat_index(node, move)]
        + history.continuation[node.last_piece_to][piece_to]
        + history.continuation[node.piece_to_2_back][piece_to]
        + (history.continuation[node.piece_to_4_back][piece_to] >> 1)
    )


@inline
def pawn_history(worker: Worker, pos: Position, move: Move) -> int:
    return worker.history.pawn[pawn_slot(pos)][piece_to_of(pos, move)]


@inline
def pawn_slot(pos: Position) -> int:
    return multiply_high(pos.pawn_key, PAWN_HISTORY_SLOTS)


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
    update_continuation_history(worker, node, move, bonus)
    by_pawns = history.pawn[pawn_slot(node.pos)]
    by_pawns[piece_to] = with_gravity(by_pawns[piece_to], bonus)


@inline
def update_continuation_history(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    piece_to = piece_to_of(node.pos, move)
    for earlier in (node.last_piece_to, node.piece_to_2_back, node.piece_to_4_back):
        sequels = worker.history.continuation[earlier]
        sequels[piece_to] = with_gravity(sequels[piece_to], bonus)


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
def follows_real_move(worker: Worker, ply: int) -> bool:
    return ply > 0 and worker.stack[ply].last_move != NO_MOVE


@inline
def update_history_by_eval_gain(worker: Worker, ply: int) -> None:
    """Reward the last move if it was quiet and raised the evaluation, or else penalise it."""
    if follows_real_move(worker, ply):
        parent, node = worker.stack[ply - 1], worker.stack[ply]
        has_evals = parent.static_eval != NO_SCORE and node.static_eval != NO_SCORE
        if has_evals and not is_noisy(parent.pos, node.last_move):
            tunables = worker.tunables
            gain = tunables.history_eval_gain_offset - node.static_eval - parent.static_eval
            gain = max(-LARGEST_EVAL_GAIN, min(gain, LARGEST_EVAL_GAIN))
            bonus = gain * tunables.history_bonus_by_eval_gain
            update_butterfly_history(worker, parent, node.last_move, bonus)


@compiled
def update_history_on_fail_low(
    worker: Worker, ply: int, depth: int, score: Score, is_cut_node: bool
) -> None:
    """Reward the move that led to a node which failed low: a quiet one by the size of surprise."""
    if not follows_real_move(worker, ply):
        return
    node, parent, tunables = worker.stack[ply], worker.stack[ply - 1], worker.tunables
    if is_noisy(parent.pos, node.last_move):  # the evaluation before it is no guide
        update_histories(worker, parent, node.last_move, tunables.history_fail_low_capture_bonus)
        return
    high = score + tunables.history_surprise_margin  # an evaluation above it was far off
    surprises = (not in_check(node.pos) and high < node.static_eval) + (high < -parent.static_eval)
    percent = tunables.history_fail_low_percent * is_cut_node
    percent += tunables.history_surprise_percent * surprises
    if percent:
        bonus = min(history_bonus(worker, depth) * percent // 100, HISTORY_LIMIT)
        update_histories(worker, parent, node.last_move, bonus)


@inline
def update_history_on_tt_cutoff(worker: Worker, node: Node, move: Move, depth: int) -> None:
    """Reward a quiet TT move whose fail high has been remembered, as if it had been searched."""
    if move != NO_MOVE and not is_noisy(node.pos, move) and is_legal(node.pos, move):
        bonus = history_bonus(worker, depth) * worker.tunables.history_tt_cutoff_percent // 100
        update_continuation_history(worker, node, move, bonus)


@compiled
def update_history_on_re_search(worker: Worker, node: Node, move: Move, depth: int) -> None:
    """Reward a quiet move that has beaten the best although it was reduced."""
    if not is_noisy(node.pos, move):
        bonus = history_bonus(worker, depth) * worker.tunables.history_re_search_percent // 100
        update_continuation_history(worker, node, move, bonus)


@compiled
def update_history_on_cutoff(worker: Worker, node: Node, best_move: Move, depth: int) -> None:
    """Reward the move that failed high, and penalise those that were searched before it.

    A quiet move is not penalised for being worse than a capture. A quiet best move becomes the
    killer move.
    """
    bonus, is_quiet = history_bonus(worker, depth), not is_noisy(node.pos, best_move)
    malus = bonus * worker.tunables.history_malus_percent // 100
    node.cutoff_count += 1
    if is_quiet:
        node.killer = best_move
    update_histories(worker, node, best_move, bonus)
    for index in range(node.searched_moves.count):
        move = node.searched_moves.moves[index]
        if is_quiet or is_noisy(node.pos, move):
            update_histories(worker, node, move, -malus)
            malus -= malus * worker.tunables.history_malus_decay >> 8  # a late move promised less


@exported
def age_history(worker: Worker) -> None:
    """History ageing: what was learnt for the last move counts less for this one."""
    kept = worker.tunables.history_kept
    for side in range(2):
        for squares in range(4096):
            by_threats = worker.history.butterfly[side][squares]
            for index in range(4):
                by_threats[index] = divide(by_threats[index] * kept, 256)
