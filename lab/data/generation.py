"""Fills a position file. Batches are saved in their order, so the seed alone fixes the file."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from core.errors import InputError
from lab.data.compiled.packing import GAME_MARKS, NO_GAME
from lab.data.labelling import GAMES_IN_BATCH, GameBatch, play_batch
from lab.data.players import PlayerSpec
from lab.data.position_file import (
    HEADER_SIZE,
    POSITION,
    Header,
    is_position_file,
    map_positions,
    read_header,
)
from lab.data.pv_leaves import label_batch
from lab.files import replace_file
from lab.jobs.workers import Workers
from lab.locks import sole_writer
from lab.progress import Progress
from lab.resuming import refuse_changes

MOST_EMPTY_BATCHES = 10  # in a row


@contextlib.contextmanager
def claimed(path: Path, header: Header) -> Iterator[None]:
    """Start a file, or make sure that it holds the same run. Other runs are kept out meanwhile."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    with sole_writer(path, "datagen"):
        if path.exists() and not (is_position_file(path) and read_header(path).settings):
            raise InputError(f"{path} was not written by datagen; choose another --out")
        if path.exists() and sound_count(path):
            refuse_changes(path, read_header(path).settings, header.settings)
        else:
            replace_file(path, header.encode())
        yield


def sound_count(path: Path) -> int:
    """The number of positions, without the zeros that a power cut can leave at the end."""
    marks = map_positions(path)["game"]
    count = len(marks)
    while count and marks[count - 1] == NO_GAME:
        count -= 1
    return count


def generate(path: Path, wanted: int, player_spec: PlayerSpec, seed: int, workers: Workers) -> None:
    count, first_batch = _start_of_last_batch(path)
    batches = (GameBatch(player_spec, seed, number) for number in itertools.count(first_batch))
    saved, empty_batches = sound_count(path), 0
    with path.open("r+b") as file, Progress("Positions", wanted, saved) as progress:
        job = label_batch if player_spec.lines else play_batch
        finished = workers.run(job, batches, lambda: progress.advance(0))
        for number, records in _in_order(finished, first_batch):
            if number == first_batch:  # it may have been cut short, so it was played again
                file.truncate(file.seek(HEADER_SIZE + count * POSITION.itemsize))
            count += (
                file.write(records[: (wanted - count) * POSITION.itemsize]) // POSITION.itemsize
            )
            file.flush()
            progress.advance(count - progress.done)
            if count == wanted:
                break
            empty_batches = 0 if records else empty_batches + 1
            if empty_batches == MOST_EMPTY_BATCHES:
                raise InputError("the games yield no positions: the engine gives no usable scores")
        os.fsync(file.fileno())


def _start_of_last_batch(path: Path) -> tuple[int, int]:
    """The number of positions before the last batch in the file, and that batch's number."""
    marks = map_positions(path)["game"][: sound_count(path)]
    if not len(marks):
        return 0, 0
    game_starts = np.append(0, np.flatnonzero(marks[1:] != marks[:-1]) + 1)
    games = np.cumsum(np.diff(marks[game_starts].astype(np.int64), prepend=1) % GAME_MARKS)
    batch = int(games[-1]) // GAMES_IN_BATCH
    return int(game_starts[np.searchsorted(games, batch * GAMES_IN_BATCH)]), batch


def _in_order(
    finished: Iterator[tuple[GameBatch, bytes]], number: int
) -> Iterator[tuple[int, bytes]]:
    early = {}
    for batch, records in finished:
        early[batch.number] = records
        while number in early:
            yield number, early.pop(number)
            number += 1
