import math
import random

import pytest

from core.errors import InputError
from lab.spsa.parameters import Parameter, own_tunables, read_parameters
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


@pytest.mark.parametrize(
    "text",
    [
        "Margin, int, 100, 0, 400, 10, 0.002",
        "Margin,100,0,400,10,0.002",
        "\ufeff# mine\r\n\r\nMargin, INT, 100.0, 0.0, 400.0, 10.0, 2e-3,\r\n",
        "name;type;start;min;max;c_end;r_end\nMargin;int;100;0;400;10;0,002",
        '"Margin"\tint\t100\t0\t400\t10\t0.002',
    ],
)
def test_parameter_lines_are_read_as_people_write_them(tmp_path, text):
    (tmp_path / "lines").write_bytes(text.encode())
    assert read_parameters(tmp_path / "lines") == [MARGIN]


def test_lines_read_back_as_written(tmp_path):
    parameters = [*own_tunables(), Parameter("Two Words", "float", -0.25, -1, 1.5, 0.05, 1e-5)]
    (tmp_path / "lines").write_text("\n".join(each.line() for each in parameters))
    assert read_parameters(tmp_path / "lines") == parameters


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x, int, 1, 0, 4, 1", "expected name"),
        (", int, 1, 0, 4, 1, 0.1", "expected name"),
        ("x, int, 5, 0, 4, 1, 0.1", "a start between"),
        ("x, int, 1, 1, 1, 1, 0.1", "a min below its max"),
        ("x, int, 1, 0, 4, 0, 0.1", "above 0"),
        ("x, int, nan, 0, 4, 1, 0.1", "not a number"),
        ("x, 1, 0.5, 4, 1, 0.1", "or the type float"),
        ("margin, int, 1, 0, 4, 1, 0.1", "given twice"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "lines").write_text(f"{MARGIN.line()}\n{line}")
    with pytest.raises(InputError, match=f"lines:2: .*{message}"):
        read_parameters(tmp_path / "lines")
