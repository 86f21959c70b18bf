"""`taipan warmup`, `bench`, `perft`, `eval` and `book`."""

import json
import re

import chess
import chess.polyglot
import pytest

from lab.cli import run_command
from tests.games import KIWIPETE

pytestmark = pytest.mark.usefixtures("kernel")

GAMES = """
[Result "1-0"]
1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0
[Result "1/2-1/2"]
1. e4 {best by test} c5 (1... e6) 1/2-1/2
[Result "0-1"]
1. f3 e5 0-1
[Result "1-0"]
1. d4 Ke3 1-0
[Result "1-0"]
[FEN "8/P6k/8/8/8/8/8/K7 w - - 0 1"]
1. a8=N 1-0
"""


@pytest.fixture
def taipan(capsys):
    def run(*arguments, status=0):
        assert run_command([str(argument) for argument in arguments]) == status
        printed = capsys.readouterr()
        assert not status or len(printed.err.splitlines()) == 1
        return printed.err if status else printed.out

    return run


def test_warmup_names_the_program(taipan):
    assert re.search("taipan|python", taipan("warmup").splitlines()[-1])


def test_bench_repeats_itself(taipan):
    first, second = (taipan("bench", "--depth", 5).splitlines()[-1] for _ in range(2))
    assert re.fullmatch(r"\d+ nodes \d+ nps", first) and first.split()[0] == second.split()[0]


def test_perft(taipan):
    assert taipan("perft", 3) == "Nodes searched: 8902\n"
    assert taipan("perft", 0) == "Nodes searched: 1\n"
    assert "e1h1: 43\n" in taipan("perft", 2, "--fen", KIWIPETE, "--chess960", "--divide")


def test_eval_says_that_the_network_does_not_use_the_terms(taipan):
    assert "does not use these terms" in taipan("eval")
    assert "network" not in taipan("eval", "--evaluation", "classical")


def test_eval_shows_and_exports(taipan, tmp_path):
    fen, file = "4k3/8/8/8/8/8/8/R3K3 b - - 0 1", tmp_path / "mine.toml"
    assert "Total: +500" in taipan("eval", "--fen", fen, "--evaluation", "material")
    taipan("eval", "--evaluation", "material", "--export", file)
    file.write_text(file.read_text().replace("500", "550"))
    assert json.loads(taipan("eval", "--fen", fen, "--evaluation", file, "--json"))["total"] == 550
    assert "exists" in taipan("eval", "--export", file, status=2) and "550" in file.read_text()


def test_bad_input_gets_one_line(taipan, tmp_path):
    assert "FEN" in taipan("perft", 1, "--fen", "nonsense", status=2)
    assert "DEPTH" in taipan("perft", "many", status=2).upper()
    assert "magic" in taipan("eval", "--evaluation", "magic", status=2)
    (tmp_path / "empty.pgn").touch()
    assert "no games" in taipan("book", tmp_path / "empty.pgn", "--out", tmp_path / "b", status=2)


def test_book_weighs_moves_by_frequency_and_result(taipan, tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES)
    build = "book", tmp_path / "games.pgn", "--out", tmp_path / "book.bin"

    def moves(fen=chess.STARTING_FEN):
        with chess.polyglot.open_reader(tmp_path / "book.bin") as reader:
            return {str(entry.move): entry.weight for entry in reader.find_all(chess.Board(fen))}

    assert "from 4 games" in taipan(*build)
    assert moves() == {"e2e4": 3}
    assert moves("r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq -") == {"e1g1": 2}
    assert moves("8/P6k/8/8/8/8/8/K7 w - - 0 1") == {"a7a8n": 2}
    assert "exists" in taipan(*build, status=2)
    assert "1 moves" in taipan(*build, "--force", "--min-games", 2)
