"""Positions as lines of text: a FEN and its label."""

import ctypes
import functools
from array import array
from collections.abc import Iterator

import chess
import numpy as np
from numpy.typing import NDArray

from core.jit.records import memory_of
from core.position import NO_EN_PASSANT, Position
from lab.data.compiled.packing import (
    MAX_HALFMOVE_CLOCK,
    NO_RESULT,
    NO_SCORE,
    Packed,
    pack,
    set_up,
    unpack,
)
from lab.data.labels import Label, Viewpoint, parse_label
from lab.data.notation import LETTERS, fen_of
from lab.data.position_file import Positions, pointer_to, positions_from
from lab.formats.epd import POSITION

EXPANSION = str.maketrans({str(count): "1" * count for count in range(2, 9)})
TO_PIECES = bytes.maketrans(LETTERS, bytes(range(len(LETTERS))))
EN_PASSANT_SQUARES = {"-": NO_EN_PASSANT} | {name: n for n, name in enumerate(chess.SQUARE_NAMES)}
POINTS = ("0.0", "0.5", "1.0", "*")
MANY_LABELS = 20  # so many losses and draws would come with some wins


class TextReader:
    """Give it each line of one file, then ask for the positions."""

    def __init__(self, viewpoint: Viewpoint | None) -> None:
        self._viewpoint = viewpoint
        self._pos, self._packed, self._board = Position(), Packed(), (ctypes.c_uint8 * 64)()
        self._packed_bytes, self._board_bytes = memory_of(self._packed), memory_of(self._board)
        self._records = bytearray()
        self._label_numbers = array("I")
        self._labels: dict[Label, int] = {}

    def add(self, line: str) -> None:
        """Raises ValueError for a line that cannot be used."""
        if not (found := POSITION.match(line)):
            raise ValueError("no FEN")
        placement, turn, rights, passed, clock, move_number = found.groups()
        rest = line[found.end() :]
        if clock and not move_number and not rest.strip(" \t;,"):  # four fields, and 0 or 1
            rest, clock = clock, None
        label = parse_label(rest, self._viewpoint)
        self._set_up(placement, turn, rights, passed)
        self._pos.halfmove_clock = min(int(clock or 0), MAX_HALFMOVE_CLOCK)
        pack(self._pos, 2 * max(int(move_number or 1) - 1, 0), self._packed)
        self._records += self._packed_bytes
        self._label_numbers.append(self._labels.setdefault(label, len(self._labels)))

    def positions(self) -> Positions:
        """With White's labels. Raises ValueError if the results are on no one scale."""
        positions = positions_from(self._records)
        if not self._labels:
            return positions
        score, points, score_is_movers, result_is_movers, may_count_to_two = (
            np.array(column) for column in zip(*self._labels, strict=True)
        )
        result = _half_points(points, may_count_to_two)
        for side in range(2):
            lines = positions["ply"] % 2 == side
            labels = np.array(self._label_numbers)[lines]
            positions["score"][lines] = np.where(score_is_movers & side, -score, score)[labels]
            positions["result"][lines] = np.where(result_is_movers & side, 2 - result, result)[
                labels
            ]
        return positions

    def _set_up(self, placement: str, turn: str, rights: str, passed: str) -> None:
        ranks = placement.translate(EXPANSION).split("/")[::-1]
        if set(map(len, ranks)) != {8}:
            raise ValueError("a rank of the FEN does not have eight squares")
        self._board_bytes[:] = "".join(ranks).encode().translate(TO_PIECES)
        rooks = 0
        if rights != "-":
            rooks = _castling_rooks(
                rights, placement.partition("/")[0], placement.rpartition("/")[2]
            )
        side, en_passant = "wb".index(turn), EN_PASSANT_SQUARES[passed]
        if not set_up(self._pos, self._board, side, rooks, en_passant):
            raise ValueError("an impossible position")


def _half_points(
    points: NDArray[np.float64], may_count_to_two: NDArray[np.bool_]
) -> NDArray[np.int64]:
    in_doubt = points[may_count_to_two]
    if 0.5 in in_doubt and 2 in in_doubt:
        raise ValueError("it has both 0.5 and 2 as results, so 1 could be a win or a draw")
    losses, ones = np.sum(in_doubt == 0), np.sum(in_doubt == 1)
    if min(losses, ones) >= MANY_LABELS and losses + ones == len(in_doubt):
        raise ValueError(
            "its results are all 0 or 1, so 1 could be a win or a draw; write wins as 2"
        )
    doubled = np.where(may_count_to_two & (0.5 not in in_doubt), points, 2 * points)
    return np.where(np.isnan(points), NO_RESULT, doubled).astype(np.int64)


@functools.lru_cache(maxsize=1 << 16)
def _castling_rooks(rights: str, last_rank: str, first_rank: str) -> int:
    fen = f"{last_rank}/8/8/8/8/8/8/{first_rank} w {rights} -"
    return chess.Board(fen, chess960=not set(rights) <= set("KQkq")).clean_castling_rights()


def format_lines(positions: Positions) -> Iterator[str]:
    """`FEN | score | result` for White, or `FEN [result]` where there is no score."""
    pos = Position()
    for packed in pointer_to(positions)[: len(positions)]:
        unpack(packed, pos)
        points = POINTS[packed.result]
        label = f"[{points}]" if packed.score == NO_SCORE else f"| {packed.score} | {points}"
        yield f"{fen_of(pos, packed.ply)} {label}\n"
