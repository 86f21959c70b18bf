"""The command, with real and fake engines."""

import json

import chess
import pytest

from lab.analysis import runner
from lab.analysis.searching import Analyst, Stretch, search_stretch
from lab.jobs.workspace import Workspace
from lab.uci.client import EngineClient
from lab.uci.search import SearchResult
from lab.uci.spec import parse_engine
from tests.lab.support import fake, printed_json, read_games, refusal, taipan

MISSED_MATE = '[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3 Nd4 *\n\n'
FOOLS_MATE = '[White "Bob"]\n[Black "Ann"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
CASTLING_960 = (
    '[FEN "1r2k3/pppppppp/8/8/8/8/PPPPPPPP/1R2K3 b Bb - 0 9"]\n\n9... O-O-O 10. O-O-O *\n\n'
)
BLACK_MATES_IN_TWO = "4r1k1/4rppp/8/8/8/8/5PPP/R5K1 b - - 0 30"


@pytest.fixture
def pgn(tmp_path):
    def write(*games):
        (path := tmp_path / "games.pgn").write_text("".join(games))
        return path

    return write


def test_taipan_finds_blunders_and_missed_mates(kernel, pgn, capsys, tmp_path):
    out, file = tmp_path / "out.pgn", pgn(MISSED_MATE, FOOLS_MATE, CASTLING_960)
    found = printed_json(capsys, "analyze", file, "--depth", 6, "--out", out, "--multipv", 2)
    first, second, third = found["games"]
    assert (found["format"], first["white"], first["black"]) == (1, "Ann", "Bob")
    fields = ("ply", "san", "score", "mate", "judgement")
    assert [first["moves"][5][field] for field in fields] == [6, "Nf6", None, 1, "blunder"]
    assert (first["moves"][6]["best"], first["moves"][6]["missed_mate"]) == ("Qxf7#", 1)
    assert len(first["moves"][6]["lines"]) == 2
    assert [(move["mate"], move["chances"]) for move in second["moves"][2:]] == [(-1, 0), (0, 0)]
    assert second["accuracy"]["white"] < 50 < 90 < second["accuracy"]["black"]
    assert [move["san"] for move in third["moves"]] == ["O-O-O"] * 2
    for before, after in zip(read_games(file)[:2], read_games(out), strict=False):
        assert list(before.mainline_moves()) == list(after.mainline_moves())
    assert read_games(out)[2].end().board().board_fen().endswith("/2KR4")


def test_the_number_of_cores_changes_nothing(kernel, pgn, capsys, monkeypatch):
    monkeypatch.setattr(runner, "STRETCH_LENGTH", 3)
    arguments = "analyse", pgn(MISSED_MATE), "--nodes", 3000, "--concurrency"
    assert printed_json(capsys, *arguments, 1) == printed_json(capsys, *arguments, 2)


def test_the_best_lines_of_a_position(kernel, capsys):
    lines = printed_json(capsys, "analyse", "--fen", BLACK_MATES_IN_TWO, "--depth", 6)["lines"]
    assert (lines[0]["score"], lines[0]["mate"]) == (None, -2)
    assert lines[0]["san"] == ["Re1+", "Rxe1", "Rxe1#"]
    assert len({line["san"][0] for line in lines}) == 3 and lines[1]["score"] < -300


def test_ctrl_c_keeps_the_finished_games(pgn, capsys, monkeypatch, tmp_path):
    def judge_one(game, found, judge=runner.judge_game):
        if game.number == 3:
            raise KeyboardInterrupt
        return judge(game, found)

    monkeypatch.setattr(runner, "judge_game", judge_one)
    file, out = pgn(FOOLS_MATE, "1. e4 e4 *\n\n", MISSED_MATE, FOOLS_MATE), tmp_path / "out.pgn"
    assert (
        taipan("analyse", file, "--engine", fake(Score=90), "--concurrency", 1, "--out", out) == 130
    )
    assert [game.headers["White"] for game in read_games(out)] == ["Bob", "Ann"]
    printed, warned = capsys.readouterr()
    assert "games skipped: 1 (line 6: 'e4' is not one legal move" in warned
    assert "Ann: 2 games" in printed and "Games left unfinished: 1." in printed


def test_an_engine_that_fails_costs_only_that_game(pgn, capsys):
    engine = fake(Fault="crash", FaultAtPly=6)
    assert taipan("analyse", pgn(MISSED_MATE, FOOLS_MATE), "--engine", engine, "--json") == 0
    printed, warned = capsys.readouterr()
    assert [game["white"] for game in json.loads(printed)["games"]] == ["Bob"]
    assert "games.pgn:1: Fake 1.0 " in warned


def test_an_only_move_needs_no_score(monkeypatch):
    def search(self, position, limits, timeout):
        said = "bestmove h8h7" if position.endswith("0 1") else "info score mate 2\nbestmove a8a7"
        return SearchResult.parse(said, 0)

    monkeypatch.setattr(EngineClient, "search", search)
    analyst, workspace = Analyst(parse_engine(fake()), 1, 60), Workspace()
    board = chess.Board("R6k/8/5K2/8/8/8/8/8 b - - 0 1")
    [[line]] = search_stretch(workspace, Stretch(analyst, 1, board, (), range(1)))
    workspace.close()
    assert (line.san, line.score.mate()) == (("Kh7", "Ra7+"), 2)


def test_bad_input_is_refused_in_one_line(pgn, capsys, tmp_path):
    file = pgn(FOOLS_MATE)
    (taken := tmp_path / "taken.pgn").write_text("1. e5 *")
    for arguments, cause in [
        ([], "either a PGN file or --fen"),
        ([file, "--fen", chess.STARTING_FEN], "either"),
        (["--fen", "8/8"], "bad FEN"),
        ([tmp_path / "none.pgn"], "No such file"),
        ([taken], "taken.pgn:1: 'e5' is not one legal move"),
        ([file, "--out", file, "--force"], "also an input"),
        ([file, "--out", taken], "exists"),
        ([file, "--player", "An"], "did you mean 'Ann'"),
        ([file, "--engine", "tc=5"], "no clock"),
        ([file, "--engine", fake(), "--multipv", 2], "no option MultiPV"),
        ([file, "--engine", fake("arg=plain"), "--chess960"], "cannot play Chess960"),
    ]:
        assert cause in refusal(capsys, "analyse", *arguments)
    assert (file.read_text(), taken.read_text()) == (FOOLS_MATE, "1. e5 *")
