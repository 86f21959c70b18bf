import gzip
import json
import random
import re
import shutil
import signal
import tarfile
from pathlib import Path

import chess
import numpy as np
import pytest

from core.errors import InputError
from eval.choice import load_model, load_network
from eval.network.file import encode_network
from eval.network.shape import QA
from eval.scorer import Scorer
from lab.data.position_file import POSITION
from lab.locks import sole_writer
from lab.training.descent import AdamDescent
from lab.training.king_buckets import layout_of
from lab.training.state import State
from lab.training.weights import Shape, first_weights, quantised
from tests.games import random_ending
from tests.lab.support import refusal, taipan
from tests.networks import network_of, parts_in, random_parts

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

    def step_and_signal(descent, *batch):
        if descent._state.steps + 1 == steps:
            signal.raise_signal(signal.SIGINT)
        return step(descent, *batch)

    step = AdamDescent._step
    with monkeypatch.context() as patch:
        patch.setattr(AdamDescent, "_step", step_and_signal)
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


def test_a_run_that_reorders_its_neurons_goes_on_to_the_same_network(
    data, trained, tmp_path, monkeypatch
):
    monkeypatch.setattr("lab.training.descent.POSITIONS_BETWEEN_REORDERINGS", 2000)
    whole, parted = tmp_path / "whole.nnue", tmp_path / "parted.nnue"
    assert taipan(*train(data, whole)) == 0
    assert interrupted(train(data, parted), 50, monkeypatch) and taipan(*train(data, parted)) == 0
    assert parted.read_bytes() == whole.read_bytes() != trained.read_bytes()


def test_the_network_is_the_same_with_any_number_of_threads(data, trained, tmp_path):
    assert taipan(*train(data, tmp_path / "alone.nnue", "--concurrency", 1)) == 0
    assert (tmp_path / "alone.nnue").read_bytes() == trained.read_bytes()


def test_training_goes_on_from_a_network(data, trained, tmp_path, capsys):
    out, gently = tmp_path / "wider.nnue", ["--epochs", 1, "--rate", 1e-7, "--king-buckets", 4]
    assert taipan(*train(data, out, "--start", trained, "--width", 128, *gently)) == 0
    before, after = (Scorer(load_model(it)).score for it in (trained, out))
    assert (load_model(out).width, load_model(out).king_buckets) == (128, 4)
    fewer = ["--start", out, "--width", 128, "--king-buckets", 2]
    assert "cannot be split" in refusal(capsys, *train(data, tmp_path / "fewer.nnue", *fewer))
    assert list(map(after, BOARDS[::50])) == list(map(before, BOARDS[::50]))


def test_a_narrower_network_keeps_the_neurons_that_count(data, trained, tmp_path):
    wide, narrow = tmp_path / "wide.nnue", tmp_path / "narrow.nnue"
    gently = ["--epochs", 1, "--rate", 1e-7]
    assert taipan(*train(data, wide, "--start", trained, "--width", 192, *gently)) == 0
    assert taipan(*train(data, narrow, "--start", wide, *gently)) == 0
    assert load_model(narrow).body == load_model(trained).body


def test_king_buckets_learn_apart_within_their_limits_and_go_on(data, tmp_path, monkeypatch):
    whole, parted = tmp_path / "whole.nnue", tmp_path / "parted.nnue"
    roughly = ["--king-buckets", 2, "--rate", 0.1]
    monkeypatch.setattr("lab.training.descent.OWN_WEIGHT_LIMIT", 0.2)
    assert taipan(*train(data, whole, *roughly)) == 0
    one, other = np.reshape(load_model(whole).parts()["hidden"], (2, -1))
    assert np.abs(one - other).max() == pytest.approx(2 * 0.2 * QA, abs=1)
    assert interrupted(train(data, parted, *roughly), 51, monkeypatch)
    assert taipan(*train(data, parted, *roughly)) == 0
    assert parted.read_bytes() == whole.read_bytes()


def test_gates_are_learnt_and_kept(data, trained, tmp_path, monkeypatch, capsys):
    whole, parted, later = (tmp_path / f"{name}.nnue" for name in ("whole", "parted", "later"))
    more = ["--start", trained, "--gates"]
    assert load_model(trained).heads == 1 and taipan(*train(data, whole, *more)) == 0
    assert parts_in(load_model(whole))["output"].any(axis=(1, 2, 3)).tolist() == [True] * 3
    assert interrupted(train(data, parted, *more), 51, monkeypatch)
    assert taipan(*train(data, parted, "--start", trained)) == 2
    assert "--gates was set" in capsys.readouterr().err
    assert taipan(*train(data, parted, *more)) == 0
    assert parted.read_bytes() == whole.read_bytes()
    assert taipan(*train(data, later, "--start", whole, "--epochs", 1, "--rate", 1e-7)) == 0
    assert (
        parts_in(load_model(later))["output"].tolist()
        == parts_in(load_model(whole))["output"].tolist()
    )


def test_the_loss_is_compared_with_a_baseline(data, trained, tmp_path, capsys):
    assert re.search(r"\d% below nnue", trained.with_suffix(".html").read_text())
    assert taipan(*train(data, tmp_path / "brief.nnue", "--epochs", 1, "--baseline", trained)) == 0
    printed = capsys.readouterr()
    assert f"% above {trained}" in printed.out and f"worse than {trained}" in printed.err


def test_a_baseline_of_another_scale_has_the_same_loss(data, trained, tmp_path, capsys):
    parts, losses = parts_in(load_network(str(trained))), []
    for factor in 1, 2:
        scaled = {name: np.fix(parts[name] / 2) * factor for name in ("output", "output_bias")}
        baseline = tmp_path / f"times{factor}.nnue"
        baseline.write_bytes(encode_network(network_of(parts | scaled)))
        command = train(data, tmp_path / f"{factor}.nnue", "--epochs", 1, "--baseline", baseline)
        assert taipan(*command) == 0
        losses.append(float(re.search(r"loss of .*: (.*)", capsys.readouterr().out)[1]))
    assert losses[0] == pytest.approx(losses[1], rel=0.01)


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


@pytest.mark.parametrize("place", [10, 200, 5000, -60, -10])
def test_a_checkpoint_with_a_flipped_bit_is_refused_or_whole(tmp_path, place):
    state, saved = State(Shape(64), first_weights(Shape(64), 1), steps=5), tmp_path / "saved"
    state.save(saved, {}, [])
    content = bytearray(saved.read_bytes())
    content[place] ^= 4
    saved.write_bytes(content)
    again = State(Shape(64), Shape(64).blank())
    try:
        again.restore(saved, {})
    except InputError as error:
        assert "not a sound checkpoint" in str(error)
    else:  # zip files have fields that nothing reads
        assert again.steps == 5 and np.array_equal(again.weights, state.weights)


def test_a_checkpoint_of_format_1_still_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("format1.checkpoint"), tmp_path / "saved")
    state = State(Shape(64), Shape(64).blank())
    state.restore(tmp_path / "saved", {"--width": "64"})
    assert (state.steps, state.history) == (7, [(1400, 0.5, 0.25)])
    assert [it[100] for it in (state.weights, state.means, state.squares)] == [1, 2, 3]


@pytest.mark.parametrize(("version", "heads"), [(2, 1), (3, 3)])
def test_a_checkpoint_of_a_later_format_still_opens(tmp_path, version, heads):
    sample = Path(__file__).with_name(f"format{version}.checkpoint.gz")
    shape = Shape(64, layout_of(2), heads)
    (tmp_path / "saved").write_bytes(gzip.decompress(sample.read_bytes()))
    state = State(shape, shape.blank())
    state.restore(tmp_path / "saved", {"--width": "64"})
    assert (state.steps, state.history) == (7, [(1400, 0.5, 0.25)])
    arrays = state.weights, state.means, state.squares
    assert [shape.parts_of(it).own[1, 5, 1, 4] for it in arrays] == [1, 2, 3]


def test_a_run_that_the_first_release_began_is_finished(kernel, tmp_path):
    """It was stopped after 20 of 50 steps. Each takes all the data, so no order matters."""
    with tarfile.open(Path(__file__).with_name("format1-run.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    out, options = tmp_path / "run.nnue", ["--width", 64, "--epochs", 50, "--rate", 0.002]
    with np.load(f"{out}.checkpoint") as saved:
        stopped = quantised(Shape(64), saved["weights"])
    assert taipan("train", tmp_path / "run.bin", "--out", out, *options) == 0
    goal = load_model(tmp_path / "finished.nnue").parts()["hidden"]
    before, after = (
        np.abs(np.subtract(it.parts()["hidden"], goal)).mean() for it in (stopped, load_model(out))
    )
    assert after < before / 100


@pytest.mark.parametrize("heads", [1, 3])
def test_a_run_from_nnue_goes_on_after_an_upgrade(data, tmp_path, monkeypatch, heads):
    earlier = network_of(random_parts(64, heads=heads))
    whole, parted = tmp_path / "whole.nnue", tmp_path / "parted.nnue"
    command = ["train", data, "--start", "nnue", "--batch", 200, "--out"]
    with monkeypatch.context() as patch:
        patch.setattr("eval.choice.shipped_network", lambda: earlier)
        assert taipan(*command, whole) == 0
        assert interrupted([*command, parted], 20, monkeypatch)
    assert taipan(*command, parted, "--width", 128) == 2
    assert taipan(*command, parted) == 0
    assert load_model(parted).body == load_model(whole).body
