import io

import chess
import pytest

from core.errors import InputError
from engine import Engine
from engine.strength import LOWEST_ELO
from lab.formats.moves import read_move
from lab.play.board import draw_board
from tests.lab.support import read_games, refusal, taipan

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
MANY_KINDS = "4k3/P7/8/8/8/2p2N2/1P6/RNB1K2R w K - 0 1"
PAWN_OR_BISHOP = "4k3/8/8/8/8/2p5/1P1B4/4K3 w - - 0 1"


@pytest.fixture
def play(capsys, monkeypatch, tmp_path):
    """Type some lines, and get what was printed and the games that were saved."""
    monkeypatch.chdir(tmp_path)

    def run(lines, *arguments, status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert taipan("play", "--depth", 2, *arguments) == status
        games = [game for file in sorted(tmp_path.iterdir()) for game in read_games(file)]
        return capsys.readouterr().out, games

    return run


def moves_of(game):
    return [move.uci() for move in game.mainline_moves()]


@pytest.mark.parametrize(
    ("fen", "spellings", "move"),
    [
        (chess.STARTING_FEN, ["e4", " E4 ", "e2e4", "E2E4", "e2-e4", "e2 e4", "1. e4!?"], "e2e4"),
        (chess.STARTING_FEN, ["Nf3", "nf3", "NF3", "Ng1\N{EN DASH}f3", "g1f3"], "g1f3"),
        (chess.STARTING_FEN, ["b4", "B4", "B2B4"], "b2b4"),
        (MANY_KINDS, ["O-O", "o-o", "0-0", "OO", "e1g1", "e1h1"], "e1g1"),
        (MANY_KINDS, ["a8=N", "a8n", "A8=N", "a7a8n"], "a7a8n"),
        (MANY_KINDS, ["Nbd2", "NBD2", "b1d2", "B1D2"], "b1d2"),
        (PAWN_OR_BISHOP, ["bxc3", "bc3"], "b2c3"),
        (PAWN_OR_BISHOP, ["Bxc3", "Bc3"], "d2c3"),
    ],
)
def test_moves_as_people_type_them(fen, spellings, move):
    board = chess.Board(fen)
    assert [read_move(board, text).uci() for text in spellings] == [move] * len(spellings)


@pytest.mark.parametrize(
    ("fen", "text", "cause"),
    [
        (MANY_KINDS, "nd2", "could be Nbd2 or Nfd2"),
        (PAWN_OR_BISHOP, "BXC3", "could be Bxc3 or bxc3"),
        (MANY_KINDS, "a8", "as in a8=Q"),
        (MANY_KINDS, "a7a8", "as in a8=Q"),
        (MANY_KINDS, "O-O-O", "not legal"),
        (MANY_KINDS, "a1a1", "not legal"),
        (MANY_KINDS, "0000", "neither"),
        (MANY_KINDS, "--", "neither"),
        (MANY_KINDS, "?!", "neither"),
    ],
)
def test_what_is_wrong_with_a_move_is_named(fen, text, cause):
    with pytest.raises(InputError, match=cause):
        read_move(chess.Board(fen), text)


def test_the_board_is_drawn_from_the_players_side():
    white, black = (
        draw_board(chess.Board(), side, False).plain.split() for side in (chess.WHITE, chess.BLACK)
    )
    assert "".join(white[-17:]) == "1RNBQKBNRabcdefgh"
    assert "".join(black[-17:]) == "8rnbkqbnrhgfedcba"


def test_a_hint_and_a_win(play):
    text, [game] = play(["e9", "Hint", "ra8"], "--fen", MATE_IN_ONE)
    assert "'e9' is neither" in text
    assert "Hint: Ra8#" in text
    assert "White wins by checkmate" in text
    assert (game.headers["Result"], game.headers["FEN"]) == ("1-0", MATE_IN_ONE)
    assert moves_of(game) == ["a1a8"]


def test_taipan_moves_first_against_black(play):
    _, [game] = play([], "--fen", MATE_IN_ONE, "--color", "Black", "--movetime", 5000)
    assert (game.headers["Result"], game.headers["Black"]) == ("1-0", "Player")


def test_undo_takes_back_a_move_and_its_reply(play):
    text, [game] = play(["undo", "e4", "undo", "d2d4", "quit"])
    assert text.count("no move to take back") == 1
    assert moves_of(game)[0] == "d2d4"
    assert (len(moves_of(game)), game.headers["Result"]) == (2, "*")


def test_undo_reopens_a_finished_game(play):
    _, [game] = play(["Ra8", "undo", "Ra2", "resign"], "--fen", MATE_IN_ONE)
    assert (moves_of(game)[0], game.headers["Result"]) == ("a1a2", "0-1")


@pytest.mark.parametrize(
    ("fen", "move", "rule"),
    [
        ("7k/8/8/8/8/8/8/K5Q1 w - - 0 1", "Qg6", "stalemate"),
        ("7k/8/8/8/8/8/1r6/K7 w - - 0 1", "Kxb2", "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", "Rb2", "the fifty-move rule"),
    ],
)
def test_draws(play, fen, move, rule):
    text, [game] = play([move], "--fen", fen)
    assert f"Draw by {rule}" in text
    assert game.headers["Result"] == "1/2-1/2"


def test_threefold_repetition(play):
    """Black's king can only step to and fro."""
    text, [game] = play(["Kb1", "Ka1"] * 3, "--fen", "7k/R7/8/8/8/8/8/K4R2 w - - 0 1")
    assert "Draw by threefold repetition" in text
    assert len(moves_of(game)) == 8


def test_ctrl_c_while_taipan_thinks_saves_the_game(play, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Engine, "search", interrupt)
    _, [game] = play(["e4"], status=130)
    assert moves_of(game) == ["e2e4"]


def test_no_earlier_game_is_lost(play, capsys, tmp_path):
    assert play([])[1] == []
    play(["e4"])
    _, games = play(["d4"])
    assert [moves_of(game)[0] for game in games] == ["e2e4", "d2d4"]
    assert "exists" in refusal(capsys, "play", "--pgn", next(tmp_path.iterdir()))
    assert "--pgn" in refusal(capsys, "play", "--pgn", tmp_path / "no" / "game.pgn")


def test_a_level_is_recorded_and_hints_stay_at_full_strength(play):
    guarded_pawn = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
    for _ in range(6):
        printed, games = play(["hint", "Bb5"], "--elo", LOWEST_ELO, "--fen", guarded_pawn)
        assert "Hint: " in printed and "Hint: Nxe5" not in printed
    assert games[0].headers["BlackElo"] == str(LOWEST_ELO) and "WhiteElo" not in games[0].headers
