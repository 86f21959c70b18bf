"""The positions to learn from. They stay in their files, which may be larger than the memory."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from lab.arrays import aligned_zeros, drop_pages
from lab.data.position_file import POSITION, Positions, in_batches
from lab.training.weights import Floats
from lab.tuning.targets import USUAL_SCALE, blended_targets, fit_label_scale, is_at_bound

MOST_HELD_OUT = 200_000  # of one file
SCALE_SAMPLE = 200_000
BLOCK = 2**14  # positions that are read together: half a megabyte
SHUFFLE_BUFFER = 2**24  # positions; so many games that a batch seldom has two positions of one


class Batch(NamedTuple):
    positions: Positions
    targets: Floats  # the mover's expected points


class ShuffleBuffer(NamedTuple):
    content: Batch
    order: NDArray[np.int64]

    def batches(self, size: int) -> Iterator[Batch]:
        words = self.content.positions.view(np.uint64).reshape(-1, 4)  # quicker than records
        for start in range(0, len(self.order), size):
            chosen = self.order[start : start + size]
            positions = words.take(chosen, axis=0).view(POSITION).ravel()
            yield Batch(positions, self.content.targets.take(chosen))


class Block(NamedTuple):
    positions: Positions
    scale: float


class Examples:
    def __init__(
        self, files: Sequence[Positions], scales: Sequence[float], result_weight: float
    ) -> None:
        self._blocks = [
            Block(file[start : start + BLOCK], scale)
            for file, scale in zip(files, scales, strict=True)
            for start in range(0, len(file), BLOCK)
        ]
        self._count, self._result_weight = sum(map(len, files)), result_weight

    def __len__(self) -> int:
        return self._count

    def in_order(self) -> Batch:
        return self._read(self._blocks)

    def shuffled(
        self, seed: int, epoch: int, batch: int, first_batch: int = 0
    ) -> Iterator[ShuffleBuffer]:
        """Yield one epoch, from some batch on, in buffers that each hold whole batches.

        The blocks of all files are put in a random order, and each buffer is shuffled again.
        """
        order = np.random.default_rng([seed, epoch]).permutation(len(self._blocks))
        blocks = [self._blocks[index] for index in order]
        buffers = math.ceil(len(self) / SHUFFLE_BUFFER)
        size = batch * math.ceil(len(self) / buffers / batch)
        first_buffer, skipped = divmod(first_batch * batch, size)
        for start in range(first_buffer * size, len(self), size):
            buffer = self._read(_between(blocks, start, start + size))
            order = np.random.default_rng([seed, epoch, start]).permutation(len(buffer.targets))
            yield ShuffleBuffer(buffer, order[skipped:])
            skipped = 0

    def _read(self, blocks: Sequence[Block]) -> Batch:
        count, start = sum(len(block.positions) for block in blocks), 0
        words, targets = aligned_zeros(4 * count, np.uint64), aligned_zeros(count, np.float32)
        positions = words.view(POSITION)
        for source, scale in blocks:
            end = start + len(source)
            words[4 * start : 4 * end] = source.view(np.uint64)  # numpy copies records slowly
            drop_pages(source)
            for_white = blended_targets(positions[start:end], scale, self._result_weight)
            targets[start:end] = np.where(positions["ply"][start:end] & 1, 1 - for_white, for_white)
            start = end
        return Batch(positions, targets)


def _between(blocks: Sequence[Block], start: int, end: int) -> list[Block]:
    """Return the positions from `start` to `end`, counted through the blocks."""
    found = []
    for positions, scale in blocks:
        if start < len(positions) and end > 0:
            found.append(Block(positions[max(start, 0) : end], scale))
        start, end = start - len(positions), end - len(positions)
    return found


def split(
    files: Sequence[Positions], share: float, scales: Sequence[float], result_weight: float
) -> tuple[Examples, Examples]:
    """Hold out each file's end for validation, which splits at most one game."""
    cuts = [(file, len(file) - min(round(share * len(file)), MOST_HELD_OUT)) for file in files]
    training = Examples([file[:cut] for file, cut in cuts], scales, result_weight)
    validation = Examples([file[cut:] for file, cut in cuts], scales, result_weight)
    if not len(training) or not len(validation):
        raise InputError("there are too few positions to hold any out for validation")
    return training, validation


def even_sample(positions: Positions, count: int) -> Positions:
    """Return at most `count` positions, from all over the file."""
    stride = len(positions) // count + 1
    parts = in_batches(positions, stride * max(1, BLOCK // stride))
    return np.concatenate([part[::stride].copy() for part in parts])


def label_scale(positions: Positions) -> float:
    """Return the centipawns for one logit in this file's scores, as far as its results tell."""
    scale = fit_label_scale(even_sample(positions, SCALE_SAMPLE))
    return USUAL_SCALE if scale is None or is_at_bound(scale) else scale
