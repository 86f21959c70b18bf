import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from eval.parameter_file import format_parameters, load_parameters
from eval.scorer import Scorer
from eval.terms import MATERIAL, TERMS, UNTUNED_GROUPS, WEIGHT_COUNT
from lab.data.compiled.packing import NO_RESULT, NO_SCORE
from lab.data.material import whites_lead
from lab.data.position_file import POSITION, Header
from lab.tuning import targets
from lab.tuning.descent import Descent
from lab.tuning.linear import collect_blocks, weight_array
from lab.tuning.objective import Objective
from lab.tuning.selection import with_weights
from tests.games import random_game
from tests.lab.data.samples import packed
from tests.lab.support import refusal, taipan

INDICES = {term.key: term.indices for term in TERMS}
PLANTED_TABLE = [12 * min(file, 7 - file) - 15 * row + 35 for row in range(8) for file in range(8)]


@pytest.fixture(scope="module")
def boards():
    games = (random_game(seed, plies=300) for seed in range(40))
    return [board.copy(stack=False) for game in games for board, _ in game if board.ply() % 2]


@pytest.fixture(scope="module")
def positions(boards):
    """With either side to move."""
    boards[::2] = [board.mirror() for board in boards[::2]]
    return packed(boards)


def altered(parameters, weights):
    middlegame, endgame = map(tuple, weights.astype(int).tolist())
    return replace(parameters, middlegame=middlegame, endgame=endgame)


def scored_by(parameters, boards, positions, path, labels="a planted evaluation"):
    labelled, evaluation = positions.copy(), Scorer(parameters)
    labelled["score"], labelled["result"] = list(map(evaluation.score, boards)), NO_RESULT
    path.write_bytes(Header(labels).encode() + labelled.tobytes())
    return path


@pytest.fixture
def data(boards, positions, tmp_path):
    """Scored by heavier material and one table for all pieces, whatever weights are shipped."""
    start = replace(load_parameters("material"), groups=("material", "pst"))
    planted = 1.2 * weight_array(start)
    for term in TERMS:
        if term.group == "pst":
            planted[:, term.indices] = PLANTED_TABLE
    return scored_by(altered(start, planted), boards, positions, tmp_path / "data.bin", "<b>pst")


@pytest.mark.parametrize("name", ["material", "pst", "classical", "random"])
def test_coefficients_times_weights_equal_the_evaluation_that_plays(boards, positions, name):
    parameters = load_parameters("classical" if name == "random" else name)
    if name == "random":
        parameters = altered(
            parameters, np.random.default_rng(1).integers(-99, 99, (2, WEIGHT_COUNT))
        )
    blocks = list(collect_blocks(positions, parameters))
    scores = np.concatenate([block.linearise(weight_array(parameters)).scores for block in blocks])
    played = list(map(Scorer(parameters).score, boards))
    assert len(blocks) > 1
    assert np.abs(scores - played).max() < 2  # play drops a fraction twice


def test_the_gradient_is_the_slope_of_the_loss(positions):
    parameters, chance = load_parameters("classical"), np.random.default_rng(2)
    blocks, weights = list(collect_blocks(positions, parameters)), weight_array(parameters)
    with ThreadPoolExecutor(2) as threads:
        objective = Objective(blocks, [chance.random(len(each)) for each in blocks], 170, threads)
        _, gradient = objective.loss_and_gradient(weights)
        for _ in range(3):
            step = chance.normal(0, 0.1, weights.shape)
            rise = objective.loss(weights + step) - objective.loss(weights - step)
            assert rise / 2 == pytest.approx(np.sum(gradient * step), rel=0.01)


def test_planted_weights_are_recovered_and_the_others_stay(boards, positions, tmp_path):
    start = load_parameters("classical")
    chosen = ["tempo.to_move", "pawns.isolated", "pieces.rook_open_file", "threats.hanging"]
    columns = [*range(MATERIAL, MATERIAL + 5), *(i for key in chosen for i in INDICES[key])]
    planted = weight_array(start)
    planted[:, columns] += np.random.default_rng(3).integers(-40, 40, (2, len(columns)))
    data = scored_by(altered(start, planted), boards, positions, tmp_path / "data.bin")
    arguments = ["--start", "classical", "--only", "material", "--only", ",".join(chosen)]
    assert taipan("tune", data, *arguments, "--restraint", 0.01, "--out", tmp_path / "out") == 0
    errors = weight_array(load_parameters(tmp_path / "out")) - planted
    assert np.abs(errors).max() <= 3
    assert not np.delete(errors, columns, axis=1).any()


def test_piece_values_are_recovered_from_results_alone(positions, tmp_path):
    material, chance = load_parameters("material"), np.random.default_rng(4)
    planted = weight_array(material)
    planted[:, MATERIAL : MATERIAL + 5] = 80, 380, 250, 600, 1000
    scores = [each.linearise(planted).scores for each in collect_blocks(positions, material)]
    many, points = np.tile(positions, 20), np.tile(expit(np.concatenate(scores) / 300), 20)
    many["result"] = chance.binomial(2, points)
    (tmp_path / "data.bin").write_bytes(Header("chance").encode() + many.tobytes())
    arguments = ["--start", "material", "--scale", 300, "--restraint", 1, "--out", tmp_path / "out"]
    assert taipan("tune", tmp_path / "data.bin", *arguments) == 0
    found = weight_array(load_parameters(tmp_path / "out"))
    assert found.mean(axis=0) == pytest.approx(planted[0], rel=0.05)


def test_tables_are_added_to_material_and_the_report_shows_them(data, tmp_path, capsys):
    out = tmp_path / "tuned.toml"
    arguments = ["--start", "material", "--only", "Material,pst", "--restraint", 1, "--out", out]
    assert taipan("tune", data, *arguments) == 0
    before, after = re.search(r"loss: (\S+) before, (\S+) after", capsys.readouterr().out).groups()
    assert float(after) < float(before) / 10
    tuned, report = load_parameters(out), (tmp_path / "tuned.html").read_text("utf-8")
    assert tuned.groups == ("material", "pst")
    assert "labelled by <b>pst" in tuned.description
    assert "<b>" not in report
    assert "<svg" in report
    boards = re.findall(r"<caption>endgame after.*?</table>", report, re.DOTALL)
    shown = [int(value) for value in re.findall(r">(-?\d+)</td>", boards[1])]
    assert shown == [tuned.endgame[index] for index in INDICES["pst.knight"]]
    assert np.corrcoef(shown, PLANTED_TABLE)[0, 1] > 0.9


def test_all_is_tuned_but_the_groups_that_must_be_asked_for(data, tmp_path):
    assert taipan("tune", data, "--start", "classical", "--steps", 2, "--out", tmp_path / "o") == 0
    start = load_parameters("classical")
    moved = (weight_array(load_parameters(tmp_path / "o")) - weight_array(start)).any(axis=0)
    groups = {term.group for term in TERMS if moved[term.indices].any()}
    assert groups == set(start.groups) - set(UNTUNED_GROUPS)


def test_centring_the_tables_changes_no_score(boards):
    start = load_parameters("pst")
    weights = weight_array(start) + np.random.default_rng(5).integers(0, 60, (2, WEIGHT_COUNT))
    weights[:, INDICES["pst.king"].stop :] = 0
    centred = with_weights(start, weights, start.terms)
    assert np.abs(weight_array(centred)[:, INDICES["pst.rook"]].mean(axis=1)).max() <= 0.5
    first, second = Scorer(centred), Scorer(altered(start, weights))
    assert list(map(first.score, boards[::20])) == list(map(second.score, boards[::20]))


def test_tuning_on_noise_stops_early_and_keeps_the_best_step(positions):
    start, chance = load_parameters("pst"), np.random.default_rng(6)
    with ThreadPoolExecutor(1) as threads:
        training, validation = (
            Objective(list(collect_blocks(part, start)), [chance.random(500)], 170, threads)
            for part in (positions[:500], positions[500:1000])
        )
        descent = Descent(training, validation, np.zeros((2, WEIGHT_COUNT)), start.terms, 0.01)
        descent.run(200, lambda step: None)
    assert descent.steps[-1].training_loss < descent.steps[0].training_loss
    assert len(descent.steps) < 10
    assert not descent.best.any()


def test_ctrl_c_saves_the_best_so_far(data, tmp_path, monkeypatch):
    def interrupt(descent):
        raise KeyboardInterrupt

    monkeypatch.setattr(Descent, "_has_stalled", interrupt)
    assert taipan("tune", data, "--start", "material", "--out", tmp_path / "out.toml") == 130
    assert load_parameters(tmp_path / "out.toml").endgame != load_parameters("material").endgame


def test_the_scale_of_the_sigmoid_is_recovered():
    chance = np.random.default_rng(7)
    scores = chance.normal(0, 300, 100_000)
    results = chance.binomial(2, expit(scores / 130)) / 2
    assert targets.fit_scale(scores, results) == pytest.approx(130, rel=0.03)


@pytest.mark.parametrize("all_drawn", [False, True])
def test_results_that_fit_no_scale_are_pointed_out(positions, tmp_path, capsys, all_drawn):
    labelled = positions.copy()
    if not all_drawn:
        points = expit(whites_lead(labelled) / 3)
        labelled["result"] = np.random.default_rng(9).binomial(2, points)
    (tmp_path / "data.bin").write_bytes(Header("chance").encode() + labelled.tobytes())
    arguments = ["--start", "material", "--steps", 1, "--out", tmp_path / "out"]
    assert taipan("tune", tmp_path / "data.bin", *arguments) == 0
    assert ("check the labels" in capsys.readouterr().err) == all_drawn


def test_a_position_with_one_label_counts_by_that_one():
    labelled = np.zeros(3, POSITION)
    labelled["score"], labelled["result"] = [0, NO_SCORE, 0], [2, 2, NO_RESULT]
    assert targets.blended_targets(labelled, 100, 0.2).tolist() == pytest.approx([0.6, 1, 0.5])


def test_a_game_is_held_out_whole_even_when_the_file_is_shuffled():
    labelled = np.zeros(5000, POSITION)
    labelled["game"] = np.random.default_rng(8).integers(1, 101, len(labelled))
    held = targets.held_out(labelled, 0.2, seed=1)
    validating, training = set(labelled["game"][held]), set(labelled["game"][~held])
    assert (len(validating), len(training)) == (20, 80)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--only", "mobilty"], "no such group"),
        (["--result-weight", "nan"], "--result-weight must be from 0 to 1"),
        (["--start", "absent.toml"], "absent.toml: no such file"),
        (["absent.bin"], "absent.bin: no such file"),
    ],
)
def test_bad_input_is_refused(data, tmp_path, capsys, arguments, message):
    assert message in refusal(capsys, "tune", data, "--out", tmp_path / "out.toml", *arguments)


@pytest.mark.parametrize("existing", ["out.toml", "out.html"])
def test_earlier_results_are_kept(data, tmp_path, capsys, existing):
    (tmp_path / existing).write_text(text := format_parameters(load_parameters("pst")))
    assert "--force" in refusal(capsys, "tune", data, "--out", tmp_path / "out.toml")
    assert (tmp_path / existing).read_text() == text
