"""What holds the weights where the data says little: each near its start, and like its neighbours.

Without it a square that a few games visit takes on the luck of those games.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from eval.terms import BOARD, Term
from lab.tuning.linear import Floats
from lab.tuning.selection import used_indices

SMOOTHING = 4  # how much more a difference between neighbours' changes costs than a change
SMOOTH_GROUPS = ("mobility",)  # each entry of their lists is a small step from the last


def l2_matrix(terms: Sequence[Term]) -> Floats:
    """Build the matrix M for which changes x to the terms' weights of one phase cost x M x."""
    places = {index: n for n, index in enumerate(i for term in terms for i in term.indices)}
    matrix = np.identity(len(places))
    for term in terms:
        for pair in _neighbours(term):
            if set(pair) <= set(used_indices(term)):
                both = [places[index] for index in pair]
                matrix[np.ix_(both, both)] += SMOOTHING * np.array([[1, -1], [-1, 1]])
    return matrix


def _neighbours(term: Term) -> Iterator[tuple[int, int]]:
    if term.group in SMOOTH_GROUPS:
        yield from itertools.pairwise(term.indices)
    if term.shape == BOARD:
        board = np.reshape(term.indices, BOARD)
        for line in (*board.tolist(), *board.T.tolist()):
            yield from itertools.pairwise(line)
        yield from zip(board[:, :3].flat, board[:, :4:-1].flat, strict=True)  # mirror images
