"""Fills a position file. Batches are saved in their order, so the seed alone fixes the file."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from core.errors import InputError
from lab.data.batches import GameBatch, GameSeed, Labelling
from lab.data.compiled.packing import GAME_MARKS, NO_GAME
from lab.data.position_file import (
    HEADER_SIZE,
    POSITION,
    Header,
    game_mark,
    in_batches,
    is_position_file,
    map_positions,
    read_header,
)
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
    """Count the file's positions, without the zeros that a power cut can leave at the end."""
    marks = map_positions(path)["game"]
    count = len(marks)
    while count and marks[count - 1] == NO_GAME:
        count -= 1
    return count


def generate(
    path: Path,
    wanted: int,
    labelling: Labelling[Any],
    seeds: Callable[[int], GameSeed],
    workers: Workers,
) -> None:
    """Go on until the file has `wanted` positions. `seeds` is given a game's number."""
    size = labelling.games_in_batch
    count, first_game = _start_of_last_batch(path, size)
    batches = (
        GameBatch(labelling.spec, tuple(map(seeds, range(start, start + size))))
        for start in itertools.count(first_game, size)
    )
    saved, empty_batches = sound_count(path), 0
    with path.open("r+b") as file, Progress("Positions", wanted, saved) as progress:
        finished = workers.run(labelling.job, batches, lambda: progress.advance(0))
        for index, records in enumerate(_in_order(finished, first_game)):
            if index == 0:  # that batch may have been cut short, so it was played again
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
                raise InputError(
                    "the games yield no positions: the openings are all decided, "
                    "or the engine gives no usable scores"
                )
        os.fsync(file.fileno())


def _start_of_last_batch(path: Path, size: int) -> tuple[int, int]:
    """Return the number of positions before the file's last batch, and that batch's first game."""
    start = first_game = passed = last_game = 0
    for positions in in_batches(map_positions(path)[: sound_count(path)]):
        marks = positions["game"].astype(np.int64)  # they come round, so their steps are added up
        games = last_game + np.cumsum(np.diff(marks, prepend=game_mark(last_game)) % GAME_MARKS)
        last_game = int(games[-1])
        if last_game >= first_game + size:
            first_game = last_game - last_game % size
            start = passed + int(np.searchsorted(games, first_game))
        passed += len(positions)
    return start, first_game


def _in_order(finished: Iterator[tuple[GameBatch[Any], bytes]], next_game: int) -> Iterator[bytes]:
    early = {}
    for batch, records in finished:
        early[batch.games[0].number] = records
        while next_game in early:
            yield early.pop(next_game)
            next_game += len(batch.games)
