import io
from dataclasses import replace

import chess
import chess.pgn
import pytest

from lab.jobs.workspace import Workspace
from lab.match import referee
from lab.match.clock import Clock
from lab.match.openings import Opening
from lab.match.record import format_score, pgn_of
from lab.match.referee import GameSpec, play_game
from lab.match.rules import DrawRule, ResignRule, Rules
from lab.uci.limits import GoLimits, TimeControl
from lab.uci.search import UciScore
from lab.uci.spec import parse_engine
from tests.lab.support import comments, fake

USUAL = {"Style": "random", "Script": "", "Fault": "", "Delay": 0, "Score": 0, "Ponder": "false"}
USUAL |= {"UCI_Chess960": "false"}


@pytest.fixture(scope="module")
def play():
    """Engines last from test to test, so each test also shows that failed ones are replaced."""
    workspace = Workspace()

    def run(both=(), black=(), fen=chess.STARTING_FEN, book=(), limits="depth=1", **rules):
        options = USUAL | dict(both)
        game_spec = GameSpec(
            replace(parse_engine(fake(limits, **options)), name='W "\\'),
            parse_engine(fake(f"name=B {limits}", **options | dict(black))),
            Opening(fen, book),
            Rules(log=True, **rules),
        )
        played = play_game(workspace, game_spec)
        game = chess.pgn.read_game(io.StringIO(pgn_of(game_spec, played)))
        assert not game.errors
        assert [move.uci() for move in game.mainline_moves()] == [m.uci for m in played.moves]
        return game, played

    yield run
    workspace.close()


def script(moves):
    return {"Style": "script", "Script": ",".join(moves.split())}


def ending(game):
    return [game.headers[tag] for tag in ("Result", "Termination", "Ending")]


@pytest.mark.parametrize(
    ("fen", "moves", "result", "how"),
    [
        (chess.STARTING_FEN, "f2f3 e7e5 g2g4 d8h4", "0-1", "checkmate"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", "1/2-1/2", "stalemate"),
        ("7k/8/8/8/8/8/r7/K7 w - - 0 1", "a1a2", "1/2-1/2", "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 b - - 98 70", "h8g8 b1b2", "1/2-1/2", "fifty moves"),
        ("4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88", "e8h8", "1-0", "checkmate"),
        (  # The en passant capture is pinned, so the first of the three positions counts.
            "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1",
            "h7h5 e6h6 g7h7 h6e6 h7g7 e6h6 g7h7 h6e6 h7g7",
            "1/2-1/2",
            "repetition",
        ),
    ],
)
def test_games_end_by_the_laws(play, fen, moves, result, how):
    game, played = play(script(moves), fen=fen)
    assert ending(game) == [result, "normal", how]
    assert [move.uci for move in played.moves] == moves.split()


@pytest.mark.parametrize(
    ("fault", "termination", "how"),
    [
        ("crash", "abandoned", "crash"),
        ("hang", "abandoned", "hang"),
        *((fault, "abandoned", "flood") for fault in ("flood", "endless", "stderr")),
        *((fault, "illegal move", "illegal move") for fault in ("illegal", "null", "same", "junk")),
    ],
)
def test_a_faulty_engine_loses_and_is_restarted(play, fault, termination, how):
    game, played = play(black={"Fault": fault}, timeout=1 if fault == "hang" else 60)
    assert ending(game) == ["1-0", termination, how]
    assert len(played.moves) == 3
    assert "Black" in comments(game)[-1]
    _, next_game = play(script("f2f3 e7e5 g2g4 d8h4"))
    assert ["> uci\n" in log for log in next_game.logs] == [False, True]


@pytest.mark.parametrize(
    ("fen", "fault", "result"),
    [
        ("r6k/8/8/8/8/8/1P6/1K6 b - - 0 1", {"Delay": 200}, "1-0"),
        ("r6k/8/8/8/8/8/8/1K6 b - - 0 1", {"Delay": 200}, "1/2-1/2"),
        ("r6k/8/8/8/8/8/1P6/1K6 b - - 0 1", {"Delay": 9999}, "1-0"),
    ],
)
@pytest.mark.parametrize("limits", ["tc=0.05", "st=0.05"])
def test_a_late_move_loses_unless_the_other_side_cannot_mate(
    play, monkeypatch, fen, fault, result, limits
):
    monkeypatch.setattr(referee, "SECONDS_OF_GRACE", 0.3)
    game, played = play(black=fault, fen=fen, limits=limits)
    assert ending(game) == [result, "time forfeit", "time forfeit"]
    assert not played.moves


def test_adjudication(play):
    game, played = play(black={"Score": -600}, resign=ResignRule())
    assert (ending(game), len(played.moves)) == (["1-0", "adjudication", "adjudicated win"], 6)
    shuffle = script("g1f3 g8f6 b1c3 b8c6 f3g5 f6g4 c3b5 c6b4 g5f3 g4f6 f3g1")
    game, played = play(shuffle | {"Score": 20}, draw=DrawRule(20, 2, 5))
    assert (game.headers["Ending"], len(played.moves)) == ("adjudicated draw", 10)


@pytest.mark.parametrize(
    ("third_move", "after_move", "plies"),
    [("a3a4", 0, 4), ("h2h3", 0, 6), ("a3g3", 0, 6), ("a3a4", 3, 6)],
)
def test_draw_adjudication_counts_as_in_fastchess(play, third_move, after_move, plies):
    """A capture or pawn move is the first of a new count, and move `after_move` is played out."""
    fen = "1k6/8/8/8/8/6n1/R6P/K7 w - - 0 1"
    moves = f"a2a3 b8c8 {third_move} c8d8 a1b1 d8e8 b1c1 e8f8"
    game, played = play(script(moves), fen=fen, draw=DrawRule(0, 2, after_move))
    assert (game.headers["Ending"], len(played.moves)) == ("adjudicated draw", plies)


def test_the_laws_come_first_and_claiming_a_win_gains_nothing(play):
    mate = script("f2f3 e7e5 g2g4 d8h4")
    game, _ = play(mate, black={"Score": -999}, resign=ResignRule(600, 2))
    assert ending(game) == ["0-1", "normal", "checkmate"]
    game, _ = play(mate | {"Score": 9999}, resign=ResignRule(600, 1), draw=DrawRule(20, 1, 0))
    assert ending(game) == ["0-1", "normal", "checkmate"]


def test_chess960_castling_is_king_takes_rook(play):
    options = script("b1a1 h8g8 c1b1") | {"UCI_Chess960": "true"}
    fen = "7k/8/8/8/8/8/8/RK6 w Q - 0 1"
    game, played = play(options, fen=fen, chess960=True, draw=DrawRule(0, 1, 0))
    assert (game.headers["Variant"], played.moves[0].san) == ("Chess960", "O-O-O")
    assert "> position fen 7k/8/8/8/8/8/8/RK6 w A - 0 1 moves b1a1\n" in played.logs[1]


def test_pondering_hits_and_misses(play):
    short = {"draw": DrawRule(0, 3, 0), "limits": "tc=100", "ponder": True}
    short["fen"] = "1b5k/8/8/8/8/8/8/KB6 w - - 0 1"  # no capture or pawn move delays the draw
    _, played = play({"Ponder": "true"}, **short)
    assert played.logs[0].count("> ponderhit") == 2
    assert "> go ponder wtime" in played.logs[0]
    moves = "b1c2 b8c7 a1a2 c7d8 a1a2 d8e7 a1a2"
    game, played = play({"Ponder": "true"}, script(moves), book=("b1c2",), **short)
    assert game.headers["Ending"] == "adjudicated draw"
    assert "> stop" in played.logs[1] and "> ponderhit" not in played.logs[1]


def test_comments_and_tags_follow_the_conventions(play):
    game, _ = play(
        script("f2f3 e7e5 g2g4 d8h4") | {"Score": 31}, book=("f2f3",), limits="tc=40/60+1"
    )
    book, first, _, last = comments(game)
    assert book == "book" and first.startswith("+0.31/3 ")
    assert last.endswith("s, Black mates")
    tags = [game.headers[tag] for tag in ("TimeControl", "PlyCount", "WhiteNodes", "BlackNodes")]
    assert tags == ["40/60+1", "4", "100", "200"]
    scores = [UciScore(mate=3), UciScore(mate=-3), UciScore(0), UciScore(-5)]
    assert [format_score(score) for score in scores] == ["+M5", "-M6", "0.00", "-0.05"]


def test_a_clock_with_periods_and_increment():
    clock, other = Clock(GoLimits(TimeControl(10, 0.5, moves=2))), Clock(GoLimits(TimeControl(3)))
    assert clock.go_words(chess.BLACK, other) == "wtime 3000 btime 10500 binc 500 movestogo 2"
    clock.spend(4)
    assert clock.go_words(chess.WHITE, other) == "wtime 7000 winc 500 btime 3000 movestogo 1"
    clock.spend(6)
    assert clock.go_words(chess.WHITE, other) == "wtime 11500 winc 500 btime 3000 movestogo 2"
    assert clock.allowance() == 11.5
