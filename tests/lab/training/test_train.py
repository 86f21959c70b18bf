import json
import random
import shutil
import signal
from pathlib import Path

import chess
import numpy as np
import pytest

from eval.choice import load_model
from eval.scorer import Scorer
from lab.data.position_file import POSITION
from lab.locks import sole_writer
from lab.training.descent import AdamDescent
from lab.training.examples import Examples, split
from lab.training.state import State
from lab.training.weights import blank_weights
from tests.games import random_ending
from tests.lab.support import refusal, taipan

CHANCE = random.Random(1)
BOARDS = [
    random_ending(CHANCE, "K{}{}vK{}{}".format(*CHANCE.choices("PNRQ", k=4))) for _ in range(3000)
]


@pytest.fixture(scope="module")
def data(tmp_path_factory, kernel):
    """Positions labelled with their material, which a network can learn from so few."""
    file, material = tmp_path_factory.mktemp("train") / "a.txt", Scorer(load_model("material"))
    file.write_text("".join(f"{it.fen()} | {material.score(it) // 4} | *\n" for it in BOARDS))
    assert taipan("convert", file, file.with_suffix(".bin"), "--labels", "<a count>") == 0
    return file.with_suffix(".bin")


def train(data, out, *more):
    quick = ["--width", 64, "--epochs", 8, "--batch", 200, "--rate", 0.01, "--concurrency", 2]
    return ["train", data, "--out", out, "--validation", 0.1, *quick, *more]


@pytest.fixture(scope="module")
def trained(data):
    assert taipan(*train(data, data.with_name("first.nnue"))) == 0
    return data.with_name("first.nnue")


def interrupted(command, steps, monkeypatch):
    """Ctrl-C comes in the middle of a step."""

    def descend_and_signal(descent):
        if descent._state.steps == steps:
            signal.raise_signal(signal.SIGINT)
        descend(descent)

    descend = AdamDescent._descend
    with monkeypatch.context() as patch:
        patch.setattr(AdamDescent, "_descend", descend_and_signal)
        return taipan(*command) == 130


def test_the_engine_scores_unseen_positions_as_the_labels_would(trained):
    network, material = (Scorer(load_model(it)).score for it in (trained, "material"))
    for turn in chess.COLORS:
        scores = [(network(it), material(it) / 4) for it in BOARDS[-300:] if it.turn == turn]
        assert np.corrcoef(np.transpose(scores))[0, 1] > 0.75
    assert "labelled by <a count>" in load_model(trained).description
    report = trained.with_suffix(".html").read_text()
    assert "<svg" in report and "Error of quantising" in report
    assert not list(trained.parent.glob("*.checkpoint"))


def test_an_interrupted_run_goes_on_to_the_same_network(
    data, trained, tmp_path, monkeypatch, capsys
):
    out = tmp_path / "again.nnue"
    data = Path(shutil.copy(data, tmp_path))
    assert interrupted(train(data, out), 51, monkeypatch)  # between two measurements
    assert json.loads(np.load(f"{out}.checkpoint")["notes"].item())["steps"] == 51
    capsys.readouterr()
    assert taipan(*train(data, out, "--epochs", 9)) == 2
    assert "--epochs was 8, is now 9" in capsys.readouterr().err
    data.write_bytes(data.read_bytes() + data.read_bytes()[-50 * POSITION.itemsize :])
    assert not out.exists() and taipan(*train(data, out)) == 0
    assert "goes on with its first 3,000 positions" in capsys.readouterr().err
    assert out.read_bytes() == trained.read_bytes()


def test_training_goes_on_from_a_network(data, trained, tmp_path):
    out, gently = tmp_path / "wider.nnue", ["--epochs", 1, "--rate", 1e-7]
    assert taipan(*train(data, out, "--start", trained, "--width", 128, *gently)) == 0
    before, after = (Scorer(load_model(it)).score for it in (trained, out))
    assert load_model(out).width == 128
    assert list(map(after, BOARDS[::50])) == list(map(before, BOARDS[::50]))


def test_a_run_that_goes_wrong_says_so(data, trained, tmp_path, capsys):
    roughly = ["--start", trained, "--epochs", 1, "--rate", 0.1, "--batch", 2000]
    assert taipan(*train(data, tmp_path / "worse.nnue", *roughly), data) == 0
    errors = capsys.readouterr().err
    assert "worse than --start" in errors and "start alike" in errors


def test_bad_input_is_refused_before_any_work(data, trained, tmp_path, capsys):
    out = tmp_path / "new.nnue"
    assert "--force" in refusal(capsys, *train(data, trained))
    assert "also an input" in refusal(capsys, *train(data, data, "--force"))
    assert "also an input" in refusal(capsys, "tune", data, "--out", data, "--force")
    with sole_writer(out, "train"):
        assert "another train" in refusal(capsys, *train(data, out))
    assert "is a folder" in refusal(capsys, *train(data, "."))
    assert "multiple of 64" in refusal(capsys, *train(data, out, "--width", 100))
    assert "is no network" in refusal(capsys, *train(data, out, "--start", "classical"))
    assert "--rate" in refusal(capsys, *train(data, out, "--rate", "nan"))
    assert "is a network" in refusal(capsys, "tune", data, "--start", trained, "--out", out)
    out.with_name("new.nnue.checkpoint").write_bytes(b"PK\x03\x04 cut short")
    assert taipan(*train(data, out)) == 2
    assert "not a sound checkpoint" in capsys.readouterr().err


def test_a_checkpoint_of_format_1_still_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("format1.checkpoint"), tmp_path / "saved")
    state = State(blank_weights(64))
    state.restore(tmp_path / "saved", {"--width": "64"})
    assert (state.steps, state.course) == (7, [(1400, 0.5, 0.25)])
    assert [it[100] for it in (state.weights, state.means, state.squares)] == [1, 2, 3]


def numbered(start, count):
    positions = np.zeros(count, POSITION)
    positions["score"], positions["result"] = np.arange(start, start + count), 3
    return positions


def test_a_batch_mixes_all_files_and_an_epoch_has_each_position_once():
    training, held_out = split([numbered(0, 1000), numbered(1000, 3000)], 0.1, [100, 100], 0)
    order = training.shuffled(1, 0)
    batches = [training.fetch(part).positions["score"] for part in np.split(order, 12)]
    assert all(batch.min() < 900 and batch.max() > 3000 for batch in batches)
    assert sorted(np.concatenate(batches)) == [*range(900), *range(1000, 3700)]
    assert len(held_out) == 400 and not np.array_equal(order, training.shuffled(1, 1))


def test_groups_fetched_together_keep_their_own_positions_and_targets():
    positions = numbered(0, 900)
    positions["occupied"] = np.random.default_rng(1).integers(2**32, size=900)
    examples = Examples([positions[:400], positions[400:]], [100, 300], result_weight=0)
    groups = np.split(examples.shuffled(1, 0), [1, 1, 250, 600])  # one is empty
    for numbers, batch in zip(groups, examples.fetch_each(groups), strict=True):
        scores = batch.positions["score"]
        assert sorted(scores) == sorted(numbers)
        odds = np.exp(scores / np.where(scores < 400, 100, 300))
        assert batch.targets == pytest.approx(odds / (1 + odds))


def test_targets_are_the_movers_and_each_file_has_its_own_scale():
    first, second = numbered(100, 1), numbered(100, 1)
    second["ply"], second["result"] = 1, 2
    examples = Examples([first, second], [100, 200], result_weight=0.25)
    for_white = [1 / (1 + np.exp(-1)), 0.25 + 0.75 / (1 + np.exp(-0.5))]
    targets = examples.fetch(examples.in_order()).targets
    assert targets == pytest.approx([for_white[0], 1 - for_white[1]])
