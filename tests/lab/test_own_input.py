import shutil

import pytest

from eval import NETWORK_NAME
from eval.choice import network_path
from eval.parameter_file import SHIPPED_FOLDER
from tests.lab.support import FAULTS, refusal


@pytest.mark.parametrize(
    "command",
    [
        "book g.pgn --out ./g.pgn",
        "convert d.html d.html",
        "stats g.pgn --html g.pgn",
        "stats . --html g.pgn",
        "eval --evaluation p.toml --export p.toml",
        "tune d.html --start p.toml --out p.toml",
        "tune d.html --out d.toml",
        "train d.html --out d.nnue",
        "train d.html --start n.nnue --out n.nnue",
        "train d.html --baseline n.nnue --out n.nnue",
        "fit-wdl d.html --evaluation p.toml --out p.toml",
    ],
)
def test_no_command_writes_over_its_own_input(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FAULTS / "joined.pgn", "g.pgn")
    shutil.copy(FAULTS / "pandas.csv", "d.html")  # named as the report of d.toml would be
    shutil.copy(SHIPPED_FOLDER / "material.toml", "p.toml")
    shutil.copy(network_path(NETWORK_NAME), "n.nnue")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "also an input" in refusal(capsys, *command.split(), "--force")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
