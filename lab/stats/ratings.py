"""One rating for each of several engines: the maximum-likelihood fit of Elo's logistic model."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lab.stats.elo import Z_95, Counts, games_per_outcome, moments

ELO_PER_LOGIT = 400 / math.log(10)
MOST_PLAYERS = 1000  # the fit's time grows with the cube of their number
MOST_STEPS = 200
LEAST_SLOPE = 1e-12  # of the expected score, which rounds to 0 between anchors far apart

Anchors = Mapping[str, float]


class Encounter(NamedTuple):
    """Two engines may have one encounter for their pairs of games and one for single games."""

    first: str
    second: str
    counts: Counts

    @property
    def games(self) -> int:
        return sum(self.counts) * games_per_outcome(self.counts)


class Rating(NamedTuple):
    elo: float
    error: float | None


def fit_ratings(
    encounters: Sequence[Encounter], anchors: Anchors | None = None
) -> dict[str, Rating]:
    """Rate the group of the anchors, or else the largest group with an average of 0."""
    anchors = anchors or {}
    groups = connected_groups(encounters, anchors)
    group = max(
        groups, key=lambda group: (not anchors.keys().isdisjoint(group), len(group)), default=[]
    )
    if not (anchors or len(group) > 1):
        return {}
    return fit_group(group, encounters, anchors)


def fit_group(
    names: Sequence[str], encounters: Sequence[Encounter], anchors: Anchors
) -> dict[str, Rating]:
    """Fit one of the `connected_groups` to the games within it."""
    if len(names) > MOST_PLAYERS:
        return {}
    if len(names) == 1 or all(name in anchors for name in names):
        return {name: Rating(anchors.get(name, 0.0), 0.0) for name in names}
    index = {name: number for number, name in enumerate(names)}
    used = [e for e in encounters if any(e.counts) and e.first in index and e.second in index]
    firsts = np.array([index[encounter.first] for encounter in used])
    seconds = np.array([index[encounter.second] for encounter in used])
    outcomes = np.array([sum(encounter.counts) for encounter in used])
    games = np.array([encounter.games for encounter in used])
    means, variances = np.array([moments(encounter.counts) for encounter in used]).T
    free = np.array([name not in anchors for name in names])

    def laplacian(weights: np.ndarray) -> np.ndarray:
        links = np.zeros((len(names), len(names)))
        np.add.at(links, (firsts, seconds), weights)
        links = links + links.T
        return np.asarray((np.diag(links.sum(axis=1)) - links)[np.ix_(free, free)])

    start = sum(anchors.values()) / max(len(anchors), 1)
    strengths = np.array([anchors.get(name, start) for name in names]) / ELO_PER_LOGIT
    for _ in range(MOST_STEPS):  # Newton's method, with steps short enough not to overshoot
        expected = 1 / (1 + np.exp(strengths[seconds] - strengths[firsts]))
        surplus = games * (means - expected)
        gradient = np.bincount(firsts, surplus, len(names))
        gradient -= np.bincount(seconds, surplus, len(names))
        curvature = laplacian(games * np.maximum(expected * (1 - expected), LEAST_SLOPE))
        # Without an anchor, ratings are fixed only up to a constant; adding 1 picks a mean of 0.
        inverse = np.linalg.inv(curvature if anchors else curvature + 1)
        step = inverse @ gradient[free]
        strengths[free] += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-9:
            break
    # The sandwich estimate uses the observed spread, so draws and paired openings narrow it.
    spread = laplacian(games**2 / outcomes * (variances + (means - expected) ** 2))
    errors = np.zeros(len(names))
    errors[free] = Z_95 * ELO_PER_LOGIT * np.sqrt(np.abs(np.diag(inverse @ spread @ inverse)))
    fitted = {
        name: Rating(float(ELO_PER_LOGIT * strength), float(error) if error > 1e-3 else None)
        for name, strength, error in zip(names, strengths, errors, strict=True)
    }
    return fitted | {name: Rating(elo, 0.0) for name, elo in anchors.items()}


def connected_groups(encounters: Sequence[Encounter], anchors: Anchors) -> list[list[str]]:
    """Find the groups in which all have scored against all, if only through others.

    Only within such a group are differences in rating finite. Anchors all belong to one.
    """
    index: dict[str, int] = {}
    links = set()
    for first, second, counts in encounters:
        if any(counts):
            one, other = (index.setdefault(name, len(index)) for name in (first, second))
            if any(counts[1:]):
                links.add((one, other))
            if any(counts[:-1]):
                links.add((other, one))
    anchored = [index.setdefault(name, len(index)) for name in anchors]
    links.update(pairwise(anchored), pairwise(reversed(anchored)))
    if len(index) <= 2:
        return [list(index)] if len(links) == 2 else [[name] for name in index]
    # To import scipy takes as long as to read thousands of games, and a match of two needs none.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows, columns = np.array(sorted(links), dtype=np.int32).T
    graph = coo_array((np.ones(len(rows)), (rows, columns)), shape=(len(index), len(index)))
    _, labels = connected_components(graph, connection="strong")
    groups = defaultdict(list)
    for name, label in zip(index, labels, strict=True):
        groups[label].append(name)
    return list(groups.values())
