import codecs
from dataclasses import replace
from pathlib import Path

import pytest

from core.errors import InputError
from eval import EVALUATIONS
from eval.parameter_file import format_parameters, load_parameters, parse_parameters
from eval.terms import MATERIAL, PIECE_SQUARE
from eval.wdl import WdlModel

FORMAT_1 = Path(__file__).with_name("parameters-format-1.toml")


@pytest.mark.parametrize("name", EVALUATIONS[:-1])
def test_writing_and_reading_loses_nothing(name):
    parameters = replace(load_parameters(name), description='"quoted"\n[x] \\ é \x7f 🐍')
    assert parse_parameters(format_parameters(parameters)) == parameters


def test_format_1_still_opens():
    parameters = load_parameters(FORMAT_1)
    assert parameters.groups == ("material", "pst", "tempo")
    assert parameters.middlegame[MATERIAL : MATERIAL + 2] == (85, 325)
    assert parameters.endgame[PIECE_SQUARE + 8] == 100
    assert parameters.wdl == WdlModel((200, 210), (100, 130))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n\n" + text.replace("\n", " \n\n")).encode(),
        lambda text: text.replace("material", "Material").replace("endgame", "ENDGAME").encode(),
        lambda text: ("# é\n" + text).encode("latin-1"),
    ],
)
def test_files_as_people_save_them(tmp_path, save):
    (tmp_path / "saved.toml").write_bytes(save(FORMAT_1.read_text()))
    assert load_parameters(tmp_path / "saved.toml") == load_parameters(FORMAT_1)


def test_an_accent_in_latin_1_survives():
    latin1 = Path(__file__).parents[1] / "lab/faults/latin1.toml"
    assert 'description = "José"' in format_parameters(load_parameters(latin1))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("format = 1", "format = 2", "format 2 is newer"),
        ("format = 1", "", "not a parameter file"),
        ("material.knight", "material.night", "unknown key material.night; is it knight"),
        ("tempo.to_move", "tampo.to_move", "unknown key tampo"),
        ("middlegame = 325", "middlegame = 3.25", "material.knight.middlegame must be a whole"),
        ("middlegame = 325", "middlegame = nan", "material.knight.middlegame must be a whole"),
        ("middlegame = 325", "middlegame = 1000000", "material.knight.middlegame must be a whole"),
        ("middlegame = 325", "", "material.knight.middlegame is missing"),
        ("[ 100, ", "[", "pst.pawn.endgame, row 2 must be a list of 8 numbers"),
        ("middlegame = 325", "middlegame 325", "not valid TOML.*line"),
        ("[100, 130]", "[0, 130]", "wdl.spread must be above 0"),
    ],
)
def test_a_mistake_is_named(tmp_path, right, wrong, message):
    (tmp_path / "edited.toml").write_text(FORMAT_1.read_text().replace(right, wrong))
    with pytest.raises(InputError, match=f"edited.toml: {message}"):
        load_parameters(tmp_path / "edited.toml")


def test_wdl_chances():
    model = WdlModel(midpoint=(100, 300), spread=(50, 50))
    assert model.chances(100, material=0) == (500, 482, 18)  # 1 / (1 + e^4) is 1.8%
    assert model.chances(-200, material=39) == (0, 500, 500)
    assert model.chances(15_000, material=78) == (1000, 0, 0)
