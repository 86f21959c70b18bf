"""Probing from Python, for the root: the verdict, and the distance to zeroing (DTZ).

DTZ is the number of plies to the next capture, pawn move or mate, all of which end the count
toward the fifty-move rule. It is positive for the side that wins, and beyond 100 if that rule
spoils the win. Tables that count in moves may tell one ply too few, but never where that matters.
"""

from core.convert import legal_moves
from core.errors import InputError
from core.make_move import make_move
from core.position import FIFTY_MOVES, NO_EN_PASSANT, Position, copy_position
from engine.syzygy.decompression import DAMAGED
from engine.syzygy.files import TableFiles
from engine.syzygy.header import DTZ, LOSSES_IN_PLIES, WDL, WINS_IN_PLIES
from engine.syzygy.probe import (
    BLESSED_LOSS,
    CURSED_WIN,
    DRAWN,
    LOSS,
    UNKNOWN,
    WIN,
    ProbeStack,
    Verdict,
    key_of,
    part_number,
    probe_wdl,
    stored_value,
)
from engine.syzygy.records import UNUSABLE

MAP_ORDER = WIN, LOSS, CURSED_WIN, BLESSED_LOSS
PLY_FLAGS = {WIN: WINS_IN_PLIES, LOSS: LOSSES_IN_PLIES}


class Prober:
    """A prober serves one thread. It raises InputError, naming the file, if a table fails it."""

    def __init__(self, files: TableFiles) -> None:
        self._files, self._stack = files, ProbeStack()

    def wdl(self, pos: Position) -> Verdict:
        self._stack.last_key = 0
        verdict = probe_wdl(self._files.wdl_tables, pos, self._stack)
        if verdict != UNKNOWN:
            return verdict
        self._files.usable(self._stack.last_key or key_of(pos), WDL)
        raise InputError("the tables have no positions with castling rights")

    def dtz(self, pos: Position) -> int:
        """Return the DTZ of a position, as if its fifty-move counter were 0."""
        verdict = self.wdl(pos)
        if verdict == DRAWN:
            return 0

        # A table may hold any value where a zeroing move wins, or where there is no other move.
        children = children_of(pos)
        zeroed = [child for child in children if child.halfmove_clock == 0]
        if len(zeroed) == len(children) or (
            verdict > 0 and any(self.wdl(child) == -verdict for child in zeroed)
        ):
            return signed_dtz(verdict, 1)

        # It knows nothing of en passant, which is the best move if it changes the verdict.
        if pos.en_passant != NO_EN_PASSANT and self.wdl(without_en_passant(pos)) != verdict:
            return signed_dtz(verdict, 1)

        # It has only one side to move. The other looks ahead.
        if plies := self._stored_plies(pos, verdict):
            return signed_dtz(verdict, plies)
        distances = [dtz for dtz in map(self._dtz_through, children) if dtz * verdict > 0]
        return min(distances, default=signed_dtz(verdict, 1))

    def _dtz_through(self, child: Position) -> int:
        """Return the DTZ of the move that has led to this position, for the side that made it."""
        if child.halfmove_clock == 0 or (child.checkers and not legal_moves(child)):
            return signed_dtz(-self.wdl(child), 1)
        dtz = -self.dtz(child)
        return dtz + sign(dtz)

    def _stored_plies(self, pos: Position, verdict: Verdict) -> int | None:
        """Return the plies that the table holds, or None if it has the other side to move."""
        file = self._files.usable(key_of(pos), DTZ)
        if not (scale := file.scales.get(part_number(file.table, pos))):
            return None
        value = stored_value(file.table, pos)
        meanings = scale.maps[MAP_ORDER.index(verdict)] if scale.maps else range(value + 1)
        if value == DAMAGED or value >= len(meanings):
            file.table.state = UNUSABLE
            raise InputError(file.problem)
        return 1 + meanings[value] * (1 if scale.flags & PLY_FLAGS.get(verdict, 0) else 2)


def children_of(pos: Position) -> list[Position]:
    moves = legal_moves(pos)
    children = [Position() for _ in moves]
    for move, child in zip(moves, children, strict=True):
        make_move(pos, move, child)
    return children


def without_en_passant(pos: Position) -> Position:
    """Return a copy to probe, whose key is not kept right."""
    copy = Position()
    copy_position(copy, pos)
    copy.en_passant = NO_EN_PASSANT
    return copy


def signed_dtz(verdict: Verdict, plies: int) -> int:
    is_spoilt = verdict in (CURSED_WIN, BLESSED_LOSS)
    return sign(verdict) * (plies + FIFTY_MOVES * is_spoilt)


def sign(number: int) -> int:
    return (number > 0) - (number < 0)
