"""How the heads' outputs make a logit: the formula of `eval.network.inference`, and its slopes."""

from typing import NamedTuple

import numpy as np

from eval.network.shape import CENTIPAWNS_PER_LOGIT, GATE_DIVISOR, SOFTSIGN_MIDPOINT
from lab.training.weights import Floats

MIDPOINT = SOFTSIGN_MIDPOINT / CENTIPAWNS_PER_LOGIT


class Logits(NamedTuple):
    values: Floats
    slopes: Floats  # by each head's output


def logits_from(outputs: Floats) -> Logits:
    """Combine outputs that are given by head and position."""
    if len(outputs) == 1:
        return Logits(outputs[0], np.ones_like(outputs))
    advantage, (factor, initiative) = outputs[0], outputs[1:] / GATE_DIVISOR
    softened = MIDPOINT + np.abs(advantage)
    softsign = advantage / softened
    by_advantage = 1 + factor + initiative * MIDPOINT / softened**2
    return Logits(
        advantage * (1 + factor) + initiative * softsign,
        np.stack([by_advantage, advantage / GATE_DIVISOR, softsign / GATE_DIVISOR]),
    )
