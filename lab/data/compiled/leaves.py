"""Follows an engine's line to its end."""

from core.convert import move_meant
from core.exchange import see_at_least
from core.jit.functions import exported, inline
from core.jit.records import Record
from core.legality import is_legal
from core.make_move import make_move
from core.movegen import add_noisy_moves
from core.moves import MoveList
from core.position import Position, copy_position, has_insufficient_material, in_check
from lab.data.compiled.packing import Packed, pack

KEPT, UNSUITED, ILLEGAL = range(3)


class PvLeaf(Record):
    before: Position
    pos: Position
    captures: MoveList
    packed: Packed


@exported
def pack_pv_leaf(start: Position, ply: int, line: MoveList, leaf: PvLeaf) -> int:
    """Play a line of `written_move`s, pack its leaf, and return KEPT, UNSUITED or ILLEGAL."""
    copy_position(leaf.pos, start)
    for index in range(line.count):
        move = move_meant(leaf.pos, line.moves[index])
        if not is_legal(leaf.pos, move):
            return ILLEGAL
        copy_position(leaf.before, leaf.pos)
        make_move(leaf.before, move, leaf.pos)
    pack(leaf.pos, ply + line.count, leaf.packed)
    is_unsuited = in_check(leaf.pos) or has_insufficient_material(leaf.pos)
    return UNSUITED if is_unsuited or can_win_material(leaf.pos, leaf.captures) else KEPT


@inline
def can_win_material(pos: Position, captures: MoveList) -> bool:
    """Tell whether a capture wins by SEE. An engine may count that gain without playing it."""
    captures.count = 0
    add_noisy_moves(pos, captures)
    can_win = False
    for index in range(captures.count):
        can_win |= see_at_least(pos, captures.moves[index], 1)
    return can_win
