"""Move ordering. Alpha-beta prunes most when the best move comes first.

Staged move generation: the TT move, the good captures and promotions, the killer move, the quiet
moves by history, and last the bad captures, whose SEE is too low for their history. A stage's moves
are generated only when it is reached, and most cut nodes fail high before the quiet moves.
"""

from core.bitboards import QUEEN, contains
from core.exchange import see_at_least, see_value
from core.jit.functions import compiled, inline
from core.jit.intrinsics import LANES, largest_in_lanes
from core.legality import is_legal
from core.movegen import add_noisy_moves, add_quiet_moves
from core.moves import NO_MOVE, Move, add_move, is_promotion, promoted_kind, target_of
from core.position import Position, captured_kind, is_noisy
from engine.search.history import capture_history, pawn_history, quiet_history
from engine.search.node import MovePicker, Node
from engine.search.threat_info import (
    escape_from_lesser,
    likely_gives_check,
    set_check_info,
    set_threat_info,
)
from engine.search.transposition import prefetch_child
from engine.search.worker import Worker

TT_MOVE, GENERATE_NOISY, GOOD_NOISY, KILLER, GENERATE_QUIETS, QUIETS, BAD_CAPTURES = range(7)

TAKEN = -(1 << 31)  # below any priority
INDEX_BITS = 9  # enough for any place in a move list


@inline
def start_picking(node: Node, tt_move: Move, wants_all: bool) -> None:
    """Set the picker to its first stage. Without `wants_all`, it gives only good noisy moves."""
    picker = node.picker
    if wants_all:
        set_threat_info(node)
    picker.stage = TT_MOVE
    picker.tt_move = tt_move if wants_all or is_noisy(node.pos, tt_move) else NO_MOVE
    picker.wants_quiets = picker.wants_bad_captures = wants_all
    picker.wants_checks = False


@inline
def next_move(worker: Worker, node: Node) -> Move:
    """Return the most promising legal move that has not been handed out yet, or NO_MOVE."""
    pos, picker = node.pos, node.picker

    if picker.stage == TT_MOVE:
        picker.stage = GENERATE_NOISY
        if picker.tt_move != NO_MOVE and is_legal(pos, picker.tt_move):
            return picker.tt_move

    if picker.stage == GENERATE_NOISY:
        picker.stage = GOOD_NOISY
        list_noisy_moves(worker, node)

    if picker.stage == GOOD_NOISY:
        while picker.left:
            move = take_best(picker)
            if move != picker.tt_move:
                if is_good_noisy(worker, node, move):
                    return move
                add_move(picker.bad_captures, move)
        picker.stage = KILLER

    if picker.stage == KILLER:
        picker.stage = GENERATE_QUIETS
        if picker.wants_quiets and is_usable_killer(node):
            return node.killer

    if picker.stage == GENERATE_QUIETS:
        picker.stage = QUIETS
        if picker.wants_quiets:
            list_quiet_moves(worker, node)

    if picker.stage == QUIETS:
        while picker.wants_quiets and picker.left:
            move = take_best(picker)
            if move != picker.tt_move and move != node.killer:
                return move
        picker.stage = BAD_CAPTURES
        if picker.wants_checks:
            list_safe_checks(node)
        picker.left = picker.bad_captures.count if picker.wants_bad_captures else 0

    if picker.left:
        picker.left -= 1
        return picker.bad_captures.moves[picker.bad_captures.count - picker.left - 1]
    return NO_MOVE


@inline
def prefetch_next_quiet(worker: Worker, node: Node) -> None:
    """Prefetch for the next quiet move, so that its entry comes in while this one is searched."""
    picker = node.picker
    if picker.stage == QUIETS and picker.wants_quiets and picker.left:
        prefetch_child(worker.tt, node.pos, picker.list.moves[best_index(picker)])


@compiled
def list_noisy_moves(worker: Worker, node: Node) -> None:
    picker = node.picker
    picker.list.count = picker.bad_captures.count = 0
    add_noisy_moves(node.pos, picker.list)
    open_list(picker)
    for index in range(picker.list.count):
        move = picker.list.moves[index]
        prefetch_child(worker.tt, node.pos, move)  # for all at once, as they are few
        set_priority(picker, index, noisy_priority(worker, node.pos, move))


@compiled
def list_quiet_moves(worker: Worker, node: Node) -> None:
    picker = node.picker
    picker.list.count = 0
    add_quiet_moves(node.pos, picker.list)
    open_list(picker)
    for index in range(picker.list.count):
        set_priority(picker, index, quiet_priority(worker, node, picker.list.moves[index]))


@compiled
def list_safe_checks(node: Node) -> None:
    """List the quiet checks that lose no material, in the place of the bad captures."""
    picker = node.picker
    picker.list.count, picker.bad_captures.count, picker.wants_bad_captures = 0, 0, True
    add_quiet_moves(node.pos, picker.list)
    set_check_info(node)
    for index in range(picker.list.count):
        move = picker.list.moves[index]
        if likely_gives_check(node, move) and see_at_least(node.pos, move, 0):
            add_move(picker.bad_captures, move)


@inline
def quiet_priority(worker: Worker, node: Node, move: Move) -> int:
    """Order a quiet move by history, with a bonus for a check and for escaping a threat."""
    bonus = worker.tunables.check_ordering_bonus * likely_gives_check(node, move)
    bonus >>= contains(node.threats, target_of(move))
    bonus += worker.tunables.escape_ordering_bonus * escape_from_lesser(node, move)
    return quiet_history(worker, node, move) + pawn_history(worker, node.pos, move) + bonus


@inline
def noisy_priority(worker: Worker, pos: Position, move: Move) -> int:
    """Order a noisy move by most valuable victim (MVV), give or take its capture history."""
    gain = see_value(captured_kind(pos, move))
    if is_promotion(move):
        gain += see_value(promoted_kind(move))
    return 16 * gain + (capture_history(worker, pos, move) >> 1)


@inline
def is_good_noisy(worker: Worker, node: Node, move: Move) -> bool:
    """In the main search, a capture of much or with a good history may lose a little by SEE.

    One with a bad history must gain, and with a very bad one more than a pawn.
    """
    threshold = 0
    if node.picker.wants_bad_captures:
        priority = noisy_priority(worker, node.pos, move)
        threshold = -priority * worker.tunables.see_ordering_leniency >> 12
    is_underpromotion = is_promotion(move) and promoted_kind(move) != QUEEN
    return not is_underpromotion and see_at_least(node.pos, move, threshold)


@inline
def is_usable_killer(node: Node) -> bool:
    """The killer move comes from another position, so it may be illegal or a capture here."""
    if node.killer == NO_MOVE or node.killer == node.picker.tt_move:
        return False
    return not is_noisy(node.pos, node.killer) and is_legal(node.pos, node.killer)


@inline
def open_list(picker: MovePicker) -> None:
    """Get a list that has just been generated ready for `take_best`."""
    picker.left = picker.list.count
    for lane in range(LANES):  # `best_index` reads past the end
        picker.priorities[picker.list.count + lane] = TAKEN


@inline
def set_priority(picker: MovePicker, index: int, priority: int) -> None:
    """Pack the move's index into the low bits, so that the highest priority tells where it is."""
    picker.priorities[index] = priority << INDEX_BITS | index


@inline
def best_index(picker: MovePicker) -> int:
    best = largest_in_lanes(picker.priorities, 0)
    for start in range(LANES, picker.list.count, LANES):
        best = max(best, largest_in_lanes(picker.priorities, start))
    return best & (1 << INDEX_BITS) - 1


@inline
def take_best(picker: MovePicker) -> Move:
    """Hand out the best move left. The list is not sorted, as most of its order is never needed."""
    index = best_index(picker)
    picker.priorities[index] = TAKEN
    picker.left -= 1
    return picker.list.moves[index]
