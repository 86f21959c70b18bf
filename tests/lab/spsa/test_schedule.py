import math
import random

import pytest

from lab.spsa.parameters import Parameter
from lab.spsa.schedule import Schedule

MARGIN = Parameter("Margin", "int", 100, 0, 400, 10, 0.002)


def test_the_gains_have_their_known_values():
    schedule = Schedule([MARGIN], 1000, seed=1)
    assert schedule.perturbation_size(MARGIN, 1000) == pytest.approx(10)
    assert schedule.perturbation_size(MARGIN, 1) == pytest.approx(20.091, abs=0.001)
    assert schedule.gain(MARGIN, 1000) == pytest.approx(0.2)
    assert schedule.gain(MARGIN, 1) == pytest.approx(0.8421, abs=0.0001)
    perturbation = schedule.perturbation([100], 1000)
    assert sorted(perturbation.plus + perturbation.minus) == [90, 110]
    assert schedule.updated([100], perturbation, 2) == pytest.approx(
        [100.04 if perturbation.plus == [110] else 99.96]
    )


@pytest.mark.parametrize("value", [0, 0.2, 1.5, 2, 2.9, 3])
def test_the_two_sides_differ_and_stay_in_range(value):
    schedule = Schedule([Parameter("Depth", "int", 1, 0, 3, 0.01, 0.002)], 200, seed=1)
    for iteration in range(1, 201):
        _, (sign,), (plus,), (minus,) = schedule.perturbation([value], iteration)
        assert {plus, minus} <= {0, 1, 2, 3}
        assert plus - minus == sign


def test_simulated_games_lead_to_the_best_values():
    parameters = [
        Parameter("a", "int", 300, 0, 400, 20, 0.02),
        Parameter("b", "float", -1, -2, 2, 0.2, 0.02),
    ]
    schedule, values, chance = Schedule(parameters, 4000, seed=1), [300, -1], random.Random(1)

    def strength(a, b):
        return -(((a - 120) / 100) ** 2) - (b - 0.5) ** 2

    for iteration in range(1, 4001):
        perturbation = schedule.perturbation(values, iteration)
        odds = math.exp(strength(*perturbation.plus) - strength(*perturbation.minus))
        values = schedule.updated(
            values, perturbation, sum(chance.choices([1, -1], [odds, 1], k=2))
        )
    assert values[0] == pytest.approx(120, abs=30)
    assert values[1] == pytest.approx(0.5, abs=0.3)
