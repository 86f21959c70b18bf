import itertools
import math
import random

import numpy as np
import pytest
from scipy.optimize import minimize

from lab.stats.elo import NELO_SCALE, Estimate, estimate, score_of
from lab.stats.ratings import Encounter, fit_ratings
from lab.stats.sprt import Model, Sprt
from tests.lab.support import printed_json, refusal, taipan


@pytest.mark.parametrize(
    ("pairs", "model", "bounds", "figures", "accepted"),
    [
        ("365,16618,36229,16974,390", "normalized", (0, 2), (1.00, 0.92, 1.96, 2.25), None),
        ("127,4883,10712,5150,104", "normalized", (-1.75, 0.25), (1.83, 1.70, 3.58, 3.01), "H1"),
        ("223,9863,21279,10037,246", "logistic", (0.5, 2.5), (0.92, 1.21, 1.79, -3.07), "H0"),
        ("[34, 54, 63, 64, 75]", "normalized", (0, 5), (55.58, 27.65, 57.94, 1.30), None),
    ],
)
def test_figures_agree_with_fishtest_and_fastchess(capsys, pairs, model, bounds, figures, accepted):
    result = printed_json(capsys, "stats", "--pairs", pairs, "--model", model, "--sprt", *bounds)
    (pairing,) = result["pairings"]
    ours = [pairing[name] for name in ("elo", "elo_error", "nelo", "llr")]
    assert ours == pytest.approx(figures, abs=0.0051)
    assert pairing["accepted"] == accepted


def test_what_has_no_variance_is_undefined():
    assert estimate([0, 0, 0, 0, 0]) == estimate([0, 0, 0, 0, 9]) == Estimate()
    assert estimate([0, 0, 9, 0, 0]) == Estimate(elo=0)
    assert estimate([0, 0, 0, 1, 0]) == Estimate(elo=pytest.approx(190.85, abs=0.01))
    assert Sprt(0, 5).llr([0, 0, 0, 0, 0]) is None


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        ("34,54,63,64,75", "first is stronger than second: +55.6"),
        ("5,5,5,5,6", "Neither first nor second"),
        ("0,0,0,2,48", "first is stronger than second: it scored 99 of 100"),
        ("50,0,0,0,0", "first is weaker than second: it scored 0 of 100"),
        ("0,0,0,0,2", "too few or too alike"),
        ("2,2,2,0,0", "too few or too alike"),
        ("0,0,0,0,5", "first is stronger"),
        ("0,1,4,9,6", "first is stronger"),
        ("0,0,50,0,0", "too few or too alike"),
    ],
)
def test_the_sentence_says_who_is_stronger_when_the_games_show_it(capsys, pairs, verdict):
    assert taipan("stats", "--pairs", pairs) == 0
    assert verdict in capsys.readouterr().out


def test_no_certainty_is_printed_beside_too_few_games(capsys):
    assert taipan("stats", "--pairs", "0,0,0,2,2") == 0
    assert "%" not in capsys.readouterr().out


@pytest.mark.parametrize("model", Model)
def test_lopsided_counts_have_an_llr_and_decide_in_the_end(model):
    for counts in itertools.product([0, 10**7], repeat=5):
        assert math.isfinite(Sprt(-200, 200, model).llr(counts) or 0)
    sprt = Sprt(0, 5, model)
    one_sided = ([0, 0, 0, 0, 999], [999, 0, 0, 0, 0], [0, 0, 9999, 0, 0], [0, 0, 0, 0, 1])
    assert [sprt.accepted(sprt.llr(counts)) for counts in one_sided] == ["H1", "H0", "H0", None]


@pytest.mark.parametrize("counts", [[3, 20, 41, 30, 6], [25, 40, 35]])
def test_the_normalized_llr_agrees_with_a_general_optimiser(counts):
    scores = np.linspace(0, 1, len(counts))

    def best_likelihood(nelo):
        def nelo_gap(p):
            mean = p @ scores
            spread = np.sqrt(len(counts) // 2 * p @ (scores - mean) ** 2)
            return (mean - 0.5) / spread - nelo / NELO_SCALE

        return -minimize(
            lambda p: -np.log(p) @ counts,
            np.array(counts) / sum(counts),
            bounds=[(1e-6, 1)] * len(counts),
            constraints=[{"type": "eq", "fun": f} for f in (nelo_gap, lambda p: p.sum() - 1)],
            tol=1e-11,
        ).fun

    expected = best_likelihood(40) - best_likelihood(-10)
    assert Sprt(-10, 40).llr(counts) == pytest.approx(expected, abs=1e-3)


def test_ratings_of_two_engines_are_half_their_difference():
    counts = [340, 540, 630, 640, 750]
    difference = estimate(counts)
    rating = fit_ratings([Encounter("a", "b", counts)])["a"]
    assert rating == pytest.approx((difference.elo / 2, difference.elo_error / 2), rel=1e-3)


def test_rating_intervals_cover_planted_ratings_as_often_as_promised():
    planted, generator, covered = {"a": 120, "b": 30, "c": -50, "d": -100}, random.Random(1), []
    for _ in range(200):
        encounters = []
        for first, second in itertools.combinations(planted, 2):
            chance, counts = score_of(planted[first] - planted[second]), [0] * 5
            for _ in range(40):
                counts[sum(generator.random() < chance for _ in range(4))] += 1
            encounters.append(Encounter(first, second, counts))
        ratings = fit_ratings(encounters)
        covered += [abs(elo - planted[name]) < error for name, (elo, error) in ratings.items()]
    assert 0.92 < sum(covered) / 800 < 0.98


def test_an_engine_that_won_every_game_has_no_rating():
    sweep, even = [0, 0, 0, 0, 5], [1, 1, 1, 1, 1]
    encounters = [Encounter("a", "b", sweep), Encounter("a", "c", sweep), Encounter("b", "c", even)]
    assert set(fit_ratings(encounters)) == {"b", "c"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give a PGN file"),
        ("--pairs 1,2,3", "five whole numbers"),
        ("--pairs 1,2,3,4,-5", "five whole numbers"),
        ("--pairs 1,2,3,4,5 --sprt 5 0", "ELO0 below ELO1"),
        ("--pairs 1,2,3,4,5 --sprt nan 5", "ELO0 below ELO1"),
        ("--pairs 1,2,3,4,5 --sprt 0 5 --alpha 0", "--alpha"),
        ("absent.pgn", "absent.pgn"),
    ],
)
def test_bad_arguments_are_refused(capsys, arguments, cause):
    assert cause in refusal(capsys, "stats", *arguments.split())
