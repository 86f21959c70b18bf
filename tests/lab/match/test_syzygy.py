import shutil

import chess
import pytest

from core.errors import InputError
from lab.match.rules import Rules, outcome_by_tables
from lab.match.syzygy import SyzygyRule
from tests.lab.support import fake, match_arguments, read_games, refusal, taipan

OPPOSITION = "8/4k3/8/4K3/4P3/8/8/8 {} - - 0 1"  # whoever has to move gives way


@pytest.fixture
def tables(test_data):
    return str(test_data / "syzygy")


@pytest.mark.parametrize(
    ("fen", "pieces", "result"),
    [
        (OPPOSITION.format("w"), None, "1/2-1/2"),
        (OPPOSITION.format("b"), None, "1-0"),
        ("4k3/8/8/8/8/8/r7/4K3 b - - 0 1", None, "0-1"),
        ("4k3/8/8/8/8/8/r7/4K3 b - - 1 1", None, None),
        ("r3k3/8/8/8/8/8/8/4K3 b q - 0 1", None, None),
        ("4k3/8/8/8/8/8/rr6/4K3 b - - 0 1", 3, None),
        ("4k3/8/8/8/8/8/rrr5/4K3 b - - 0 1", None, None),
    ],
)
def test_textbook_endings(tables, fen, pieces, result):
    outcome = outcome_by_tables(chess.Board(fen), Rules(syzygy=SyzygyRule.found_in(tables, pieces)))
    assert (outcome and outcome.result) == result


def test_a_game_ends_with_the_capture_that_leads_into_the_tables(tables, tmp_path):
    (book := tmp_path / "ending.epd").write_text("4k3/7p/8/8/8/q7/8/R3K3 w - -\n")
    engines = fake(Style="greedy"), fake(Style="greedy")
    out = tmp_path / "out"
    assert taipan(*match_arguments(out, *engines, "--openings", book, "--syzygy", tables)) == 0
    for game in read_games(out / "games.pgn"):
        tags = [game.headers[name] for name in ("Result", "Termination", "Ending", "PlyCount")]
        assert tags == ["1-0", "adjudication", "tablebase win", "1"]
    assert taipan("match", "--out", out) == 0


def test_missing_and_damaged_tables_are_named(tables, tmp_path, capsys):
    command = match_arguments(tmp_path / "out", fake(), fake(), "--syzygy")
    assert "no Syzygy tables" in refusal(capsys, *command, tmp_path)
    assert "No such file" in refusal(capsys, *command, tmp_path / "none")
    (damaged := tmp_path / "damaged").mkdir()
    shutil.copyfile(f"{tables}/KPvK.rtbz", damaged / "KPvK.rtbw")
    with pytest.raises(InputError, match="KPvK is damaged"):
        SyzygyRule.found_in(str(damaged)).result(chess.Board(OPPOSITION.format("w")))
