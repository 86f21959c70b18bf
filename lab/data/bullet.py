"""The 32-byte `ChessBoard` records of the trainer bullet, both ways.

They show each position from the mover's side, as if White were to move, and have no header.
They keep neither the real side to move, nor castling rights, en passant or the counters.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.position import Position
from lab.data.compiled.packing import (
    DRAW,
    MAX_SCORE,
    NO_RESULT,
    NO_SCORE,
    WHITE_WINS,
    first_damaged,
)
from lab.data.position_file import POSITION, Positions, records_of
from lab.files import naming_failures, unpacked
from lab.formats.skips import Skips

Records = NDArray[np.void]
Boards = NDArray[np.uint8]  # for each position, a code on each of the 64 squares

RECORD = np.dtype(
    [
        ("occupied", "<u8"),
        ("pieces", "u1", 16),
        ("score", "<i2"),
        ("result", "u1"),
        ("king", "u1"),
        ("other_king", "u1"),  # as the other side sees it
        ("unused", "u1", 3),
    ]
)
RECORDS_AT_ONCE, RECORDS_SAMPLED = 1 << 14, 8
# bullet's codes run from 0 for a pawn to 5 for a king, plus 8 for the side that is not to move.
KING, OTHER_SIDE, EMPTY = 5, 8, 16
FROM_TAIPAN = np.array([0, 0, 1, 2, 3, 4, 5, 3, 8, 8, 9, 10, 11, 12, 13, 11, EMPTY], np.uint8)
SIDES_SWAPPED = np.array([*range(8, 16), *range(8), EMPTY], np.uint8)
RANKS_REVERSED = np.arange(64) ^ 56


def is_bullet_file(path: Path) -> bool:
    """Tell by whether the first records have their kings where they say."""
    if not path.is_file():  # looking into a pipe would use up its first lines
        return False
    with naming_failures(path):
        for _, stream in unpacked(path):
            records = _whole_records(stream.read(RECORDS_SAMPLED * RECORD.itemsize))
            return 2 * int(_are_sound(records, _boards_of(records)).sum()) > len(records)
    return False


def bullet_batches(path: Path) -> Iterator[Positions]:
    """Stream a file's positions, all of which have White to move."""
    skips, count = Skips(path, "positions skipped", "position"), 0
    with naming_failures(path):
        for _, stream in unpacked(path):
            while content := stream.read(RECORDS_AT_ONCE * RECORD.itemsize):
                positions, are_sound = _from_bullet(_whole_records(content))
                for index in np.flatnonzero(~are_sound):
                    skips.add(count + int(index) + 1, "damaged or impossible")
                count += len(positions)
                if len(content) % RECORD.itemsize:
                    skips.add(count + 1, "cut short")
                yield positions[are_sound]
    skips.warn()


def to_bullet(positions: Positions) -> Records:
    """Make bullet's records. They need both labels, so 0 and a draw stand in for missing ones."""
    boards, is_blacks = FROM_TAIPAN[_boards_of(positions)], positions["ply"] % 2 == 1
    boards[is_blacks] = SIDES_SWAPPED[boards[is_blacks][:, RANKS_REVERSED]]
    score = np.where(positions["score"] == NO_SCORE, 0, positions["score"])
    result = np.where(positions["result"] == NO_RESULT, DRAW, positions["result"])
    records = np.zeros(len(positions), RECORD)
    _set_boards(records, boards)
    records["score"] = np.where(is_blacks, -score, score)
    records["result"] = np.where(is_blacks, WHITE_WINS - result, result)
    records["king"] = np.argmax(boards == KING, axis=1)
    records["other_king"] = np.argmax(boards == KING + OTHER_SIDE, axis=1) ^ 56
    return records


def _from_bullet(records: Records) -> tuple[Positions, NDArray[np.bool_]]:
    boards, positions = _boards_of(records), np.zeros(len(records), POSITION)
    are_sound = _are_sound(records, boards)
    _set_boards(positions, np.where((boards != EMPTY) & are_sound[:, None], boards + 1, EMPTY))
    positions["score"] = records["score"].clip(-MAX_SCORE, MAX_SCORE)
    positions["result"] = records["result"]
    start, pos = 0, Position()
    while len(rest := positions[start:]):
        start += first_damaged(records_of(rest), len(rest), pos) + 1
        are_sound[start - 1 : start] = False
    return positions, are_sound


def _whole_records(content: bytes) -> Records:
    return np.frombuffer(content, RECORD, len(content) // RECORD.itemsize)


def _are_sound(records: Records, boards: Boards) -> NDArray[np.bool_]:
    rows = np.arange(len(records))
    are_sound: NDArray[np.bool_] = (
        (boards[rows, records["king"] % 64] == KING)
        & (boards[rows, records["other_king"] % 64 ^ 56] == KING + OTHER_SIDE)
        & np.all(boards % OTHER_SIDE <= KING, axis=1)
        & (records["result"] <= WHITE_WINS)
    )
    return are_sound


def _boards_of(records: Records) -> Boards:
    """Spread out the codes, which both formats list by occupied square. Too many leave it empty."""
    counts = np.bitwise_count(records["occupied"])
    occupied = np.where(counts <= 32, records["occupied"], 0).astype("<u8")
    is_occupied = np.unpackbits(occupied.view(np.uint8), bitorder="little").view(bool)
    codes = np.stack([records["pieces"] & 15, records["pieces"] >> 4], axis=2).reshape(-1, 32)
    boards = np.full(is_occupied.shape, EMPTY, np.uint8)
    boards[is_occupied] = codes[np.arange(32) < np.bitwise_count(occupied)[:, None]]
    return boards.reshape(-1, 64)


def _set_boards(records: Records, boards: Boards) -> None:
    is_occupied = boards != EMPTY
    records["occupied"] = np.packbits(is_occupied.ravel(), bitorder="little").view("<u8")
    codes = np.zeros((len(records), 32), np.uint8)
    codes[np.arange(32) < np.bitwise_count(records["occupied"])[:, None]] = boards[is_occupied]
    records["pieces"] = codes[:, ::2] | codes[:, 1::2] << 4
