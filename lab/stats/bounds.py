"""Bounds for those who won or lost every game against the rated, whom no finite rating fits.

As in Ordo, the bound is the rating at which so clean a sweep has even chances. Its model has half
the games between equals drawn, so that the chance of a win is the square of the expected score.
"""

import bisect
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Literal, NamedTuple

from lab.stats.elo import score_of
from lab.stats.ratings import Anchors, Encounter, Rating, connected_groups, fit_group

BoundKind = Literal["lower", "upper"]
STEPS_PER_ELO = 100
GAPS = range(-30_000 * STEPS_PER_ELO, 30_000 * STEPS_PER_ELO)


class RatingBound(NamedTuple):
    elo: float
    kind: BoundKind | None  # None for the engine from which others count, where none has a rating


class Sweep(NamedTuple):
    winner: str
    loser: str
    games: int


def sweep_margin(leads: Sequence[tuple[float, int]]) -> float:
    """Return the Elo that must be added to some leads, each with its games, to win them all."""

    def is_likely(steps: int) -> bool:
        gap = steps / STEPS_PER_ELO
        return sum(2 * games * math.log2(score_of(lead + gap)) for lead, games in leads) >= -1

    return GAPS[bisect.bisect_left(GAPS, True, key=is_likely)] / STEPS_PER_ELO


def bound_ratings(
    encounters: Sequence[Encounter], ratings: Mapping[str, Rating], anchors: Anchors
) -> dict[str, RatingBound]:
    """Bound the groups that a chain of sweeps, all in one direction, links to the rated."""
    groups = connected_groups(encounters, anchors)
    group_of = {name: number for number, group in enumerate(groups) for name in group}
    within, sweeps = defaultdict(list), []
    for it in encounters:
        if it.games and group_of[it.first] == group_of[it.second]:
            within[group_of[it.first]].append(it)
        elif it.games:
            names = (it.first, it.second) if it.counts[-1] else (it.second, it.first)
            sweeps.append(Sweep(*names, it.games))
    if not sweeps or (not ratings and any(len(group) > 1 for group in groups)):
        return {}
    known = {name: rating.elo for name, rating in ratings.items()} or {_middle(sweeps): 0.0}

    def below(sweeps: Sequence[Sweep], sign: int) -> dict[str, float]:
        """Place each group under those that beat it. With a sign of -1 all is upside down."""
        placed, lost = {name: sign * elo for name, elo in known.items()}, defaultdict(list)
        for sweep in sweeps:
            lost[group_of[sweep.loser]].append(sweep)
        betters = {number: [group_of[it.winner] for it in own] for number, own in lost.items()}
        for number in TopologicalSorter(betters).static_order():
            losses = [sweep for sweep in lost[number] if sweep.winner in placed]
            if losses and (fitted := fit_group(groups[number], within[number], {})):
                own = {name: sign * rating.elo for name, rating in fitted.items()}
                gap = sweep_margin([(placed[it.winner] - own[it.loser], it.games) for it in losses])
                placed |= {name: elo - gap for name, elo in own.items()}
        return {name: sign * elo for name, elo in placed.items() if name not in known}

    upper = below(sweeps, 1)
    lower = below([Sweep(loser, winner, games) for winner, loser, games in sweeps], -1)
    bounds = {name: RatingBound(elo, "upper") for name, elo in upper.items()}
    bounds |= {name: RatingBound(elo, "lower") for name, elo in lower.items()}
    if ratings:
        return bounds
    bounds[_middle(sweeps)] = RatingBound(
        0, None if upper and lower else "lower" if upper else "upper"
    )
    mean = 0 if upper and lower else sum(bound.elo for bound in bounds.values()) / len(bounds)
    return {name: RatingBound(elo - mean, kind) for name, (elo, kind) in bounds.items()}


def _middle(sweeps: Sequence[Sweep]) -> str:
    """Pick the engine that has most both above and below it, or else the most opponents."""
    wins, losses = Counter(it.winner for it in sweeps), Counter(it.loser for it in sweeps)
    met = wins + losses
    return max(met, key=lambda name: (min(wins[name], losses[name]), met[name]))
