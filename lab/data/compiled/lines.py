"""Follows an engine's line to its end."""

from core.convert import move_meant
from core.jit.functions import exported
from core.jit.records import Record
from core.legality import is_legal
from core.make_move import make_move
from core.moves import MoveList
from core.position import Position, copy_position, has_insufficient_material, in_check
from lab.data.compiled.packing import Packed, pack

KEPT, UNSUITED, ILLEGAL = range(3)


class LineEnd(Record):
    before: Position
    pos: Position
    packed: Packed


@exported
def pack_line_end(start: Position, ply: int, line: MoveList, end: LineEnd) -> int:
    """The moves are as `written_move` gives them. The labels are left as they are."""
    copy_position(end.pos, start)
    for index in range(line.count):
        move = move_meant(end.pos, line.moves[index])
        if not is_legal(end.pos, move):
            return ILLEGAL
        copy_position(end.before, end.pos)
        make_move(end.before, move, end.pos)
    pack(end.pos, ply + line.count, end.packed)
    return UNSUITED if in_check(end.pos) or has_insufficient_material(end.pos) else KEPT
