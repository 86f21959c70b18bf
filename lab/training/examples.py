"""The positions to learn from. They stay in their files, and are fetched a batch at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from lab.data.position_file import POSITION, Positions
from lab.training.weights import Floats
from lab.tuning.targets import USUAL_SCALE, blend, fit_label_scale, is_at_bound

Numbers = NDArray[np.unsignedinteger]  # of positions, counted through all files

MOST_HELD_OUT = 200_000  # of one file
SCALE_SAMPLE = 200_000
MOST_GROUPS = 256  # in one fetch, so that a byte tells them apart, which sorts quickest


class Batch(NamedTuple):
    positions: Positions
    targets: Floats  # the mover's expected points


class Examples:
    def __init__(
        self, files: Sequence[Positions], scales: Sequence[float], result_weight: float
    ) -> None:
        # As plain words, which numpy gathers much faster than records.
        self._files = [np.asarray(file).view(np.uint64).reshape(len(file), 4) for file in files]
        self._starts = np.cumsum([0, *map(len, files)])
        self._scales, self._result_weight = scales, result_weight

    def __len__(self) -> int:
        return int(self._starts[-1])

    def in_order(self) -> Numbers:
        return np.arange(len(self), dtype=np.min_scalar_type(len(self)))

    def shuffled(self, seed: int, epoch: int) -> Numbers:
        numbers = self.in_order()
        np.random.default_rng([seed, epoch]).shuffle(numbers)
        return numbers

    def fetch(self, numbers: Numbers) -> Batch:
        return self.fetch_each([numbers])[0]

    def fetch_each(self, groups: Sequence[Numbers]) -> list[Batch]:
        """Each sorted by the number of pieces, which the processor's branch prediction likes."""
        sizes, numbers = [len(group) for group in groups], np.concatenate(groups)
        in_files = np.argsort(numbers)
        words, scales = self._read(numbers[in_files])
        group = np.repeat(np.arange(len(groups), dtype=np.uint8), sizes)[in_files]
        order = np.lexsort((np.bitwise_count(words[:, 0]), group))
        positions = words.take(order, axis=0).view(POSITION).ravel()
        for_white = blend(positions, scales[order], self._result_weight)
        targets = np.where(positions["ply"] & 1, 1 - for_white, for_white).astype(np.float32)
        ends = np.cumsum(sizes[:-1], dtype=int)
        return list(map(Batch, np.split(positions, ends), np.split(targets, ends)))

    def _read(self, ascending: Numbers) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
        """The positions as words, and the scale of each one's score."""
        ends = np.searchsorted(ascending, self._starts)
        files = zip(self._files, self._starts, np.split(ascending, ends[1:-1]), strict=False)
        words = np.concatenate([file.take(its - start, axis=0) for file, start, its in files])
        return words, np.repeat(self._scales, np.diff(ends))


def split(
    files: Sequence[Positions], share: float, scales: Sequence[float], result_weight: float
) -> tuple[Examples, Examples]:
    """For training and for validation. A file's end is held out, which splits at most one game."""
    cuts = [(file, len(file) - min(round(share * len(file)), MOST_HELD_OUT)) for file in files]
    training = Examples([file[:cut] for file, cut in cuts], scales, result_weight)
    validation = Examples([file[cut:] for file, cut in cuts], scales, result_weight)
    if not len(training) or not len(validation):
        raise InputError("there are too few positions to hold any out for validation")
    return training, validation


def scale_sample(positions: Positions) -> Positions:
    return positions[:: len(positions) // SCALE_SAMPLE + 1]


def label_scale(positions: Positions) -> float:
    """The centipawns for one logit in this file's scores, as far as its results tell."""
    scale = fit_label_scale(scale_sample(positions))
    return USUAL_SCALE if scale is None or is_at_bound(scale) else scale
