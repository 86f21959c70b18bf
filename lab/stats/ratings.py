"""One rating for each of several engines: the maximum-likelihood fit of Elo's logistic model."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lab.stats.elo import Z_95, Counts, games_per_outcome, moments

ELO_PER_LOGIT = 400 / math.log(10)
MOST_PLAYERS = 1000  # the fit's time grows with the cube of their number
MOST_STEPS = 100


class Encounter(NamedTuple):
    first: str
    second: str
    counts: Counts


class Rating(NamedTuple):
    elo: float
    error: float | None


def fit_ratings(encounters: Sequence[Encounter]) -> dict[str, Rating]:
    """Fit ratings that average 0. An engine that won or lost every game gets none."""
    names = _comparable([encounter for encounter in encounters if any(encounter.counts)])
    if not 2 <= len(names) <= MOST_PLAYERS:
        return {}
    index = {name: number for number, name in enumerate(names)}
    used = [e for e in encounters if any(e.counts) and e.first in index and e.second in index]
    firsts = np.array([index[encounter.first] for encounter in used])
    seconds = np.array([index[encounter.second] for encounter in used])
    outcomes = np.array([sum(encounter.counts) for encounter in used])
    games = outcomes * np.array([games_per_outcome(encounter.counts) for encounter in used])
    means, variances = np.array([moments(encounter.counts) for encounter in used]).T

    def laplacian(weights: np.ndarray) -> np.ndarray:
        links = np.zeros((len(names), len(names)))
        links[firsts, seconds] = links[seconds, firsts] = weights
        return np.asarray(np.diag(links.sum(axis=1)) - links)

    strengths = np.zeros(len(names))
    for _ in range(MOST_STEPS):  # Newton's method, with steps short enough not to overshoot
        expected = 1 / (1 + np.exp(strengths[seconds] - strengths[firsts]))
        surplus = games * (means - expected)
        gradient = np.bincount(firsts, surplus, len(names))
        gradient -= np.bincount(seconds, surplus, len(names))
        # Ratings are fixed only up to a constant; adding 1 everywhere picks those with mean 0.
        inverse = np.linalg.inv(laplacian(games * expected * (1 - expected)) + 1)
        step = inverse @ gradient
        strengths += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-9:
            break
    # The sandwich estimate uses the observed spread, so draws and paired openings narrow it.
    spread = laplacian(games**2 / outcomes * (variances + (means - expected) ** 2))
    errors = Z_95 * ELO_PER_LOGIT * np.sqrt(np.abs(np.diag(inverse @ spread @ inverse)))
    return {
        name: Rating(float(ELO_PER_LOGIT * strength), float(error) if error > 1e-3 else None)
        for name, strength, error in zip(names, strengths, errors, strict=True)
    }


def _comparable(encounters: Sequence[Encounter]) -> list[str]:
    """Find the largest group in which all have scored against all, if only through others."""
    index: dict[str, int] = {}
    scored_against = []
    for first, second, counts in encounters:
        one, other = (index.setdefault(name, len(index)) for name in (first, second))
        if any(counts[1:]):
            scored_against.append((one, other))
        if any(counts[:-1]):
            scored_against.append((other, one))
    if len(index) <= 2 or not scored_against:
        return list(index) if len(set(scored_against)) == 2 else []
    # To import scipy takes as long as to read thousands of games, and a match of two needs none.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows, columns = np.array(scored_against, dtype=np.int32).T
    graph = coo_array((np.ones(len(rows)), (rows, columns)), shape=(len(index), len(index)))
    _, groups = connected_components(graph, connection="strong")
    largest = np.bincount(groups).argmax()
    return [name for name, number in index.items() if groups[number] == largest]
