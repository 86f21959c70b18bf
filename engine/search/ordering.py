"""Move ordering. Alpha-beta prunes most when the best move comes first.

Moves are handed out in stages, and a stage's moves are generated only when it is reached.
Most nodes are refuted before that is needed for the quiet moves.
"""

from core.bitboards import QUEEN, kind_of
from core.exchange import exchange_value, gains_at_least
from core.jit.functions import compiled, inline
from core.legality import is_legal
from core.movegen import add_noisy_moves, add_quiet_moves
from core.moves import NO_MOVE, Move, is_promotion, promoted_kind
from core.position import Position, captured_kind, is_noisy, moved_piece
from engine.search.history import quiet_history
from engine.search.worker import Node, Picker, Worker

HASH_MOVE, LIST_NOISY, GOOD_NOISY, KILLER, LIST_QUIETS, QUIETS, BAD_NOISY = range(7)

INDEX_BITS = 9  # enough for any place in a move list


@inline
def start_picking(node: Node, hash_move: Move, wants_all: bool) -> None:
    """Unless it `wants_all`, the node gets only the noisy moves that lose no material."""
    picker = node.picker
    picker.stage = HASH_MOVE
    picker.hash_move = hash_move if wants_all or is_noisy(node.pos, hash_move) else NO_MOVE
    picker.wants_quiets = picker.wants_bad_noisy = wants_all


@compiled
def next_move(worker: Worker, ply: int) -> Move:
    """The most promising legal move that has not been handed out yet, or NO_MOVE."""
    node = worker.path[ply]
    pos, picker = node.pos, node.picker

    if picker.stage == HASH_MOVE:
        picker.stage = LIST_NOISY
        if picker.hash_move != NO_MOVE and is_legal(pos, picker.hash_move):
            return picker.hash_move

    if picker.stage == LIST_NOISY:
        picker.stage = GOOD_NOISY
        picker.list.count = picker.next = picker.bad_noisy_count = 0
        add_noisy_moves(pos, picker.list)
        for index in range(picker.list.count):
            picker.priorities[index] = noisy_priority(pos, picker.list.moves[index])

    if picker.stage == GOOD_NOISY:
        while picker.next < picker.list.count:
            move = take_best(picker)
            if move == picker.hash_move:
                continue
            if is_good_noisy(pos, move):
                return move
            picker.list.moves[picker.bad_noisy_count] = move
            picker.bad_noisy_count += 1
        picker.stage = KILLER

    if picker.stage == KILLER:
        picker.stage = LIST_QUIETS
        if picker.wants_quiets and is_usable_killer(node):
            return node.killer

    if picker.stage == LIST_QUIETS:
        picker.stage = QUIETS
        if picker.wants_quiets:
            add_quiet_moves(pos, picker.list)
            for index in range(picker.next, picker.list.count):
                picker.priorities[index] = quiet_history(worker, ply, picker.list.moves[index])

    if picker.stage == QUIETS:
        while picker.wants_quiets and picker.next < picker.list.count:
            move = take_best(picker)
            if move != picker.hash_move and move != node.killer:
                return move
        picker.stage = BAD_NOISY
        picker.next = 0

    if picker.wants_bad_noisy and picker.next < picker.bad_noisy_count:
        picker.next += 1
        return picker.list.moves[picker.next - 1]
    return NO_MOVE


@inline
def noisy_priority(pos: Position, move: Move) -> int:
    """The most valuable victim first, and then the least valuable attacker."""
    gain = exchange_value(captured_kind(pos, move))
    if is_promotion(move):
        gain += exchange_value(promoted_kind(move))
    return 16 * gain - kind_of(moved_piece(pos, move))


@inline
def is_good_noisy(pos: Position, move: Move) -> bool:
    is_underpromotion = is_promotion(move) and promoted_kind(move) != QUEEN
    return not is_underpromotion and gains_at_least(pos, move, 0)


@inline
def is_usable_killer(node: Node) -> bool:
    if node.killer == NO_MOVE or node.killer == node.picker.hash_move:
        return False
    return not is_noisy(node.pos, node.killer) and is_legal(node.pos, node.killer)


@inline
def take_best(picker: Picker) -> Move:
    """One step of a selection sort, as the rest of the order is seldom needed."""
    first = picker.next
    best = picker.priorities[first] << INDEX_BITS | first
    for index in range(first + 1, picker.list.count):  # a maximum needs no branch
        best = max(best, picker.priorities[index] << INDEX_BITS | index)
    index = best & (1 << INDEX_BITS) - 1
    move = picker.list.moves[index]
    picker.list.moves[index] = picker.list.moves[first]
    picker.priorities[index] = picker.priorities[first]
    picker.next += 1
    return move
