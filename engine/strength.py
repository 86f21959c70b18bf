"""Weaker play, with a weak player's faults: short sight, poor judgement and careless moments.

A level is counted in nodes and not in time, so it plays alike on any machine.
"""

import bisect
import random
from typing import NamedTuple

from core.errors import InputError

NODES_FACTOR_FOR_MATING = 10


class Level(NamedTuple):
    elo: int
    nodes: int  # for a move
    noise: int  # evaluation noise: each position is misjudged by up to so many centipawns
    carelessness: float  # the share of moves that are made without a look at the replies

    def is_careless_in(self, fen: str, seed: int) -> bool:
        return random.Random(f"{seed} {fen}").random() < self.carelessness

    def against_bare_king(self) -> "Level":
        """People learn the basic mates by rote, long before they could work them out."""
        return self._replace(nodes=NODES_FACTOR_FOR_MATING * self.nodes, noise=0)


# The steps between them are measured; docs/strength-levels.md says how.
RUNGS = [
    Level(500, 36, 115, 0.15),
    Level(750, 60, 90, 0.07),
    Level(1100, 160, 70, 0.02),
    Level(1550, 450, 50, 0),
    Level(2000, 1200, 35, 0),
    Level(2350, 3000, 20, 0),
    Level(2650, 7000, 10, 0),
    Level(2900, 16_000, 0, 0),
]
LOWEST_ELO, HIGHEST_ELO = RUNGS[0].elo, RUNGS[-1].elo


def level_for(elo: int) -> Level:
    """Interpolate between two rungs. Each doubling of the nodes gains about as much as the last."""
    if not LOWEST_ELO <= elo <= HIGHEST_ELO:
        raise InputError(f"the Elo must be from {LOWEST_ELO} to {HIGHEST_ELO}, not {elo}")
    above = max(1, bisect.bisect_left(RUNGS, elo, key=lambda rung: rung.elo))
    low, high = RUNGS[above - 1 : above + 1]
    share = (elo - low.elo) / (high.elo - low.elo)
    return Level(
        elo,
        round(low.nodes * (high.nodes / low.nodes) ** share),
        round(low.noise + share * (high.noise - low.noise)),
        low.carelessness + share * (high.carelessness - low.carelessness),
    )
