import numpy as np
import pytest

from lab.explain.matrix import solve
from lab.explain.numbers import format_number
from tests.lab.support import printed_json, refusal, taipan

MIXED = "[[3,-2,2],[-1,0,4],[-4,-3,1]]"


def test_a_saddle_point(capsys):
    assert printed_json(capsys, "explain", "--matrix", "[[-1,-2,-1],[2,2,1],[-1,-1,0]]") == {
        "value": 1,
        "maximin": 1,
        "minimax": 1,
        "saddle_point": [2, 3],
        "row_strategy": [0, 1, 0],
        "column_strategy": [0, 0, 1],
    }


def test_mixed_strategies(capsys, tmp_path):
    result = printed_json(capsys, "explain", "--matrix", MIXED)
    assert (result["maximin"], result["minimax"], result["saddle_point"]) == (-1, 0, None)
    assert result["value"] == pytest.approx(-1 / 3)
    assert taipan("explain", "--matrix", MIXED, "--html", tmp_path / "page.html") == 0
    for text in (capsys.readouterr().out, (tmp_path / "page.html").read_text("utf-8")):
        assert all(figure in text for figure in ("is -1/3", "(1/6, 5/6, 0)", "(1/3, 2/3, 0)"))


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_neither_player_can_do_better_against_the_other(scale):
    chance = np.random.default_rng(4)
    for _ in range(20):
        payoffs = chance.integers(-9, 10, size=chance.integers(1, 6, size=2))
        solution = solve((payoffs * scale).tolist())
        assert sum(solution.row_strategy) == pytest.approx(1)
        assert sum(solution.column_strategy) == pytest.approx(1)
        assert min(solution.row_strategy @ payoffs) == pytest.approx(solution.value / scale)
        assert max(payoffs @ solution.column_strategy) == pytest.approx(solution.value / scale)


@pytest.mark.parametrize("matrix", ["[[1e15,0],[0,1e-15]]", "[[1e15,0],[0,1e-300]]"])
def test_payoffs_beyond_the_solver_are_refused(capsys, matrix):
    assert "differ too much" in refusal(capsys, "explain", "--matrix", matrix)


@pytest.mark.parametrize(
    ("number", "text"),
    [(-0.0, "0"), (0.1 + 0.2, "0.3"), (-1 / 3, "-1/3"), (0.3333, "0.3333"), (1e-12, "1e-12")],
)
def test_numbers_are_short(number, text):
    assert format_number(number) == text
