import random
from dataclasses import replace

import numpy as np
import pytest

from eval.choice import load_model
from eval.parameter_file import load_parameters
from eval.wdl import WdlModel, material_on
from lab.data.compiled.packing import DRAW, NO_SCORE
from lab.data.position_file import Header
from lab.resuming import weights_checksum
from tests.games import random_boards
from tests.lab.data.samples import packed
from tests.lab.support import taipan

PLANTED = WdlModel(midpoint=(260, 120), spread=(60, 110))


@pytest.fixture(scope="module")
def positions():
    """Results drawn from the chances that the engine would show."""
    boards, chance = random_boards(6), random.Random(1)
    drawn = np.tile(packed(boards), 300)
    for position, material in zip(drawn, list(map(material_on, boards)) * 300, strict=True):
        position["score"] = score = chance.randint(-500, 500)
        position["result"] = chance.choices([2, 1, 0], PLANTED.chances(score, material))[0]
    return drawn


def fit(positions, folder, settings):
    (folder / "data.bin").write_bytes(Header("someone", settings).encode() + positions.tobytes())
    return taipan("fit-wdl", folder / "data.bin", "--evaluation", "pst", "--out", folder / "out")


def test_a_planted_model_is_recovered_into_the_evaluations_file(positions, tmp_path):
    pst = load_parameters("pst")
    assert fit(positions, tmp_path, {"--evaluation": weights_checksum(pst)}) == 0
    fitted = load_parameters(tmp_path / "out")
    assert fitted.wdl.midpoint == pytest.approx(PLANTED.midpoint, abs=8)
    assert fitted.wdl.spread == pytest.approx(PLANTED.spread, abs=8)
    assert replace(fitted, wdl=pst.wdl) == pst


def test_a_network_takes_the_model_too(positions, tmp_path, capsys):
    data, out = tmp_path / "data.bin", tmp_path / "out"
    data.write_bytes(Header("someone", {"engine": "Taipan"}).encode() + positions.tobytes())
    assert taipan("fit-wdl", data, "--evaluation", "nnue", "--out", out) == 0
    assert "cannot tell whether nnue scored it" in capsys.readouterr().err
    assert load_model(out).wdl.midpoint == pytest.approx(PLANTED.midpoint, abs=8)
    assert load_model(out).body == load_model("nnue").body


@pytest.mark.parametrize("settings", [{"engine": "Other 1"}, {"--evaluation": "checksum 0"}])
def test_another_evaluations_scores_are_refused(positions, tmp_path, capsys, settings):
    assert fit(positions, tmp_path, settings) == 2
    assert "not with the weights of pst" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("label", "value", "message"),
    [("score", NO_SCORE, "both a score and a result"), ("result", DRAW, "drawn and decided")],
)
def test_data_that_cannot_fix_the_model_is_refused(
    positions, tmp_path, capsys, label, value, message
):
    flat = positions[:100].copy()
    flat[label] = value
    assert fit(flat, tmp_path, {}) == 2
    assert message in capsys.readouterr().err
