"""Probing the win, draw and loss (WDL) tables, in compiled code."""

from typing import Annotated

from core.bitboards import BLACK, NO_KIND, NO_PIECE, WHITE, Color
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import call_back, memory_fence, popcount
from core.jit.records import Array, Record
from core.make_move import make_move
from core.movegen import generate_moves
from core.moves import MoveList
from core.position import Position, captured_kind, has_insufficient_material, occupied_squares
from engine.syzygy.decompression import value_at
from engine.syzygy.indexing import index_of, leading_file, squares_of
from engine.syzygy.material import ending_key, material_of
from engine.syzygy.records import MOST_PIECES, OPEN, UNOPENED, UNUSABLE, Table, WdlTables

# For the side to move, with the fifty-move counter at 0. That rule draws the second and fourth.
Verdict = int

LOSS, BLESSED_LOSS, DRAWN, CURSED_WIN, WIN = range(-2, 3)
UNKNOWN = 3


class ProbeStack(Record):
    """Each thread that probes needs one of these. Its arrays go by the number of pieces."""

    moves: Annotated[Array[MoveList], MOST_PIECES + 1]
    positions: Annotated[Array[Position], MOST_PIECES + 1]
    last_key: int  # of the last table that was asked for, which after a failure is the cause


@exported
def probe_wdl(tables: WdlTables, pos: Position, stack: ProbeStack) -> Verdict:
    """Return the tables' verdict on a position, whose fifty-move counter is taken to be 0.

    It is UNKNOWN with castling rights or too many pieces, or if a table is missing or damaged.
    """
    if pos.castling_rooks or popcount(occupied_squares(pos)) > tables.most_pieces:
        return UNKNOWN
    return search_captures(tables, pos, stack, LOSS, WIN)


@compiled
def search_captures(
    tables: WdlTables, pos: Position, stack: ProbeStack, alpha: Verdict, beta: Verdict
) -> Verdict:
    """Return the best of the captures and the stored verdict, by fail-hard alpha-beta.

    Where a capture is best, a table holds whichever lower value compresses well. Nor does it know
    of en passant, so it may see a stalemate where there are only captures.
    """
    if has_insufficient_material(pos):
        return DRAWN
    piece_count = popcount(occupied_squares(pos))
    moves, after = stack.moves[piece_count], stack.positions[piece_count - 1]
    generate_moves(pos, moves)
    captures = 0
    for index in range(moves.count):
        if captured_kind(pos, moves.moves[index]) != NO_KIND:
            captures += 1
            make_move(pos, moves.moves[index], after)
            reply = search_captures(tables, after, stack, -beta, -alpha)
            if reply == UNKNOWN:
                return UNKNOWN
            alpha = max(alpha, -reply)
            if alpha >= beta:
                return beta
    if captures and captures == moves.count:
        return alpha
    stored = stored_verdict(tables, pos, stack)
    return UNKNOWN if stored == UNKNOWN else max(alpha, stored)


@inline
def stored_verdict(tables: WdlTables, pos: Position, stack: ProbeStack) -> Verdict:
    """Look the position up in its table, which is opened if this is its first use."""
    stack.last_key = key_of(pos)
    place = place_of(tables, stack.last_key)
    table = tables.tables[place]
    if table.key != stack.last_key:
        return UNKNOWN
    if table.state == UNOPENED:
        call_back(tables.opener, place)
    if table.state != OPEN:
        return UNKNOWN
    memory_fence()  # the other half of that in `publish`
    verdict = LOSS + stored_value(table, pos)
    if LOSS <= verdict <= WIN:
        return verdict
    table.state = UNUSABLE
    return UNKNOWN


@exported
def key_of(pos: Position) -> int:
    return ending_key(material_of(pos, WHITE), material_of(pos, BLACK))


@inline
def place_of(tables: WdlTables, key: int) -> int:
    """Return the place of the table with this key, by binary search; or else of any table."""
    low, high = 0, tables.count - 1
    while low < high:
        middle = (low + high) // 2
        if tables.tables[middle].key < key:
            low = middle + 1
        else:
            high = middle
    return low


@exported
def publish(table: Table) -> None:
    """Mark a table as open, so that a thread which sees this sees all of its record too."""
    memory_fence()
    table.state = OPEN


@exported
def stored_value(table: Table, pos: Position) -> int:
    """Return the number that an open table holds for a position of its ending, or DAMAGED."""
    part = table.parts[part_number(table, pos)]
    return value_at(part.values, index_of(part.encoding, pos, color_swap(table, pos)))


@exported
def part_number(table: Table, pos: Position) -> int:
    swap, file = color_swap(table, pos), 0
    if table.leading_pawn != NO_PIECE:
        file = leading_file(squares_of(pos, table.leading_pawn, swap))
    return 2 * file + (pos.side ^ swap)


@compiled
def color_swap(table: Table, pos: Position) -> Color:
    """Return 1 if the table's White is our Black. A symmetric table has only White to move."""
    if table.is_symmetric:
        return pos.side
    return 0 if material_of(pos, WHITE) == table.white else 1
