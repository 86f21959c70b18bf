import io
import shlex
import types

import chess
import pytest

from core.errors import InputError
from engine import Engine
from engine.strength import LOWEST_ELO
from lab.formats.moves import read_move
from lab.play import etiquette
from lab.play.board import draw_board
from lab.play.clock import ChessClock
from lab.uci.limits import TimeControl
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


@pytest.fixture
def stopwatch(monkeypatch):
    """Time passes only while the player types: a line such as `e4 @20` takes 20 seconds."""
    watch = types.SimpleNamespace(now=0.0, monotonic=lambda: watch.now)
    real_input = input

    def slow_input(prompt):
        line, _, seconds = real_input(prompt).partition("@")
        watch.now += float(seconds or 0)
        return line

    monkeypatch.setattr("lab.play.clock.time", watch)
    monkeypatch.setattr("builtins.input", slow_input)


def test_the_clock_counts_increments_and_gives_time_back_on_undo(play, stopwatch):
    text, [game] = play(["e4 @20", "Ke2 @100", "undo", "a3 @5"], "--tc", "5:00+3")
    assert "[You 4:43, Taipan 5:03] Your move 2." in text
    assert [node.clock() for node in game.mainline()] == [283, 303, 281, 306]
    assert game.headers["TimeControl"] == "300+3"


@pytest.mark.parametrize(
    ("fen", "result"), [(MATE_IN_ONE, "0-1"), ("7k/8/8/8/8/8/8/R3K3 w - - 0 1", "1/2-1/2")]
)
def test_a_move_after_the_flag_has_fallen_does_not_count(play, stopwatch, fen, result):
    _, [game] = play(["Ra8 @61"], "--tc", "60", "--fen", fen)
    assert (game.headers["Result"], game.headers["Termination"]) == (result, "time forfeit")
    assert moves_of(game) == []


def test_a_period_tops_the_clock_up():
    clock = ChessClock(TimeControl.parse("2/60"))
    for _ in range(6):
        clock.press()
    assert clock.readings == [60, 60, 120, 120, 120, 120]


def test_a_saved_game_goes_on_as_it_was_played(play, stopwatch, tmp_path):
    first = tmp_path / "a game's.pgn"
    pawn_only = "1n2k3/8/8/8/8/8/7P/7K w - - 0 1"  # so that Taipan cannot stop the knight
    terms = "--fen", pawn_only, "--colour", "black", "--elo", 1200, "--tc", 300
    text, _ = play(["Na6 @50"], *terms, "--pgn", first)
    saved = first.read_bytes()
    commands = [shlex.split(line.partition(": ")[2]) for line in text.splitlines()[-2:]]
    assert commands == [
        ["taipan", "play", "--resume", str(first)],
        ["taipan", "analyse", str(first)],
    ]
    text, [before, after] = play(["Nb8 @10"], "--resume", first)
    assert first.read_bytes() == saved
    assert "You play Black" in text and "[You 4:10, Taipan 5:00]" in text
    assert moves_of(after)[:4] == [*moves_of(before), "a6b8"]
    assert (after.headers["WhiteElo"], after.headers["TaipanDepth"]) == ("1200", "2")


def test_what_cannot_go_on_is_refused(capsys, tmp_path):
    file = tmp_path / "game.pgn"
    for moves, cause in [("1. e4 1-0", "has ended 1-0"), ("1. e5 *", "'e5'"), ("", "no games")]:
        file.write_text(moves)
        assert cause in refusal(capsys, "play", "--resume", file)
    assert "not both" in refusal(capsys, "play", "--resume", file, "--fen", MATE_IN_ONE)
    assert "time control" in refusal(capsys, "play", "--tc", "soon")


def test_the_board_can_be_flipped(play):
    text, _ = play(["flip"], "--flip")
    files = ["".join(line.split()) for line in text.splitlines() if "  d  " in line]
    assert files == ["hgfedcba", "abcdefgh"]


def test_a_hint_shows_its_line(play):
    text, _ = play(["hint"], "--fen", "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1", "--depth", 6)
    assert "Hint: Re8+ (you mate in 2): 1. Re8+ Rxe8 2. Rxe8#" in text


@pytest.mark.parametrize(
    ("fen", "results"),
    [
        (chess.STARTING_FEN, []),
        ("1r5k/8/8/8/8/8/8/K1R5 w - - 0 1", ["1/2-1/2"]),
        ("1q5k/8/8/8/8/8/8/K7 w - - 0 60", []),
        ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", ["1/2-1/2"]),
    ],
)
def test_taipan_accepts_a_draw_when_it_is_worse_or_the_game_is_played_out(play, fen, results):
    text, games = play(["draw"], "--fen", fen)
    assert [game.headers["Result"] for game in games] == results
    assert ("declines" in text) == (not results)


def test_taipans_offer_of_a_draw_lapses_with_the_next_move(play, monkeypatch):
    monkeypatch.setattr(etiquette, "offers_draw", lambda board, scores: len(scores) == 1)
    monkeypatch.setattr(etiquette, "accepts_draw", lambda board, score: False)
    text, _ = play(["e4", "draw"])
    assert "Taipan offers a draw" in text and "Draw by agreement: 1/2-1/2" in text
    assert "Taipan declines" in play(["e4", "a3", "draw"])[0]


def test_when_taipan_gives_up_or_offers_a_draw():
    late = chess.Board(MATE_IN_ONE)
    assert etiquette.resigns([0, -900, -950, -1000])
    assert not etiquette.resigns([0, -950, -1000])
    assert not etiquette.resigns([-900, -900, -950, -1000])
    offers = [moves for moves in range(20) if etiquette.offers_draw(late, [90] + [10] * moves)]
    assert offers == [8, 16]
    assert not etiquette.offers_draw(chess.Board(), [0] * 8)


def test_taipan_resigns_unless_told_not_to(play, monkeypatch):
    monkeypatch.setattr(etiquette, "resigns", lambda scores: True)
    text, [game] = play(["e4"])
    assert "Taipan resigns" in text and game.headers["Result"] == "1-0"
    assert play(["e4"], "--no-resign")[1][1].headers["Result"] == "*"
