"""Orders the hidden neurons so that those which are on together lie together.

That changes no score. But most neurons of a trained network are off, and the backward pass skips a
tile in which all are.
"""

import numpy as np
from numpy.typing import NDArray

from lab.training.compiled.tiles import TILE

Indices = NDArray[np.int64]


def order_for(is_on: NDArray[np.bool_]) -> Indices:
    """Pair up the neurons, then the pairs, and so on. `is_on` is by perspective and neuron."""
    groups = np.arange(is_on.shape[1]).reshape(-1, 1)
    while groups.shape[1] < TILE:
        flags = is_on.astype(np.float32)
        first, second = _greedy_matching(flags.T @ flags)
        groups = np.hstack([groups[first], groups[second]])
        is_on = is_on[:, first] | is_on[:, second]
    return groups.ravel()


def _greedy_matching(overlaps: NDArray[np.float32]) -> Indices:
    """Return the first and the second members of pairs, with the largest overlaps taken first."""
    first, second = np.triu_indices(len(overlaps), 1)
    order = np.argsort(-overlaps[first, second], kind="stable")
    free, pairs = set(range(len(overlaps))), []
    for pair in zip(first[order].tolist(), second[order].tolist(), strict=True):
        if free.issuperset(pair):
            free.difference_update(pair)
            pairs.append(pair)
    return np.transpose(pairs)
