"""SPSA's arithmetic, with the gains that fishtest and OpenBench use."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lab.spsa.parameters import LEAST_INTEGER_PERTURBATION, Parameter

ALPHA, GAMMA, STABILITY = 0.602, 0.101, 0.1


class Perturbation(NamedTuple):
    """The plus and minus sides lie either side of the present values, in a random direction."""

    iteration: int  # from 1
    signs: list[int]
    plus: list[float]
    minus: list[float]


@dataclass(frozen=True)
class Schedule:
    parameters: Sequence[Parameter]
    iterations: int
    seed: int

    def perturbation_size(self, parameter: Parameter, iteration: int) -> float:
        size: float = parameter.c_end * (self.iterations / iteration) ** GAMMA
        return max(size, LEAST_INTEGER_PERTURBATION) if parameter.is_integer else size

    def gain(self, parameter: Parameter, iteration: int) -> float:
        offset = STABILITY * self.iterations
        decay: float = ((offset + self.iterations) / (offset + iteration)) ** ALPHA
        return parameter.r_end * parameter.c_end**2 * decay

    def perturbation(self, values: Sequence[float], iteration: int) -> Perturbation:
        generator = random.Random(f"{self.seed} {iteration}")
        perturbation = Perturbation(iteration, [], [], [])
        for parameter, value in zip(self.parameters, values, strict=True):
            size = self.perturbation_size(parameter, iteration)
            lower, upper = _either_side(parameter, value, size, generator.random())
            sign = 1 if generator.random() < 0.5 else -1
            perturbation.signs.append(sign)
            perturbation.plus.append(upper if sign > 0 else lower)
            perturbation.minus.append(lower if sign > 0 else upper)
        return perturbation

    def updated(
        self, values: Sequence[float], perturbation: Perturbation, lead: int
    ) -> list[float]:
        """Step along the estimated gradient. `lead` is the plus side's wins less its losses."""
        k = perturbation.iteration
        return [
            each.clamp(value + self.gain(each, k) / self.perturbation_size(each, k) * lead * sign)
            for each, value, sign in zip(self.parameters, values, perturbation.signs, strict=True)
        ]


def _either_side(
    parameter: Parameter, value: float, size: float, chance: float
) -> tuple[float, float]:
    lower, upper = parameter.clamp(value - size), parameter.clamp(value + size)
    if not parameter.is_integer or parameter.low == parameter.high:
        return lower, upper
    # Rounding at random is right on average, so a value can creep between whole numbers.
    lower, upper = math.floor(lower + chance), math.floor(upper + chance)
    if lower < upper:
        return lower, upper
    return (lower, lower + 1) if lower < parameter.high else (upper - 1, upper)
