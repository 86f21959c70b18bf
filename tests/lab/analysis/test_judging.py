"""Judgements, accuracy and annotated PGN, from scores that the tests make up."""

import io
import json

import chess
import chess.pgn
import pytest
from chess.engine import Cp, Mate, MateGiven

from lab.analysis import wording
from lab.analysis.as_json import games_json
from lab.analysis.as_pgn import annotated_game
from lab.analysis.chances import winning_chances
from lab.analysis.judging import judge_game, phase_reached
from lab.analysis.losses import main_players
from lab.analysis.results import Analysis, BestLine, ReadGame
from lab.formats.pgn import play_through, split_games, starting_board
from tests.lab.support import FAULTS, comments

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


def judged(text, scores, number=1, plays_best=False):
    """Judge a game by White's score in each position. The engine prefers some other move."""
    pgn = next(split_games(text.split("\n")))
    board = starting_board(pgn)
    game = ReadGame(number, pgn, board.copy(), tuple(play_through(board, pgn.move_words())))
    scores = [Cp(score) if isinstance(score, int) else score for score in scores]
    scores += scores[-1:] * (len(game.moves) + 1 - len(scores))
    board, found = game.start.copy(), []
    for move, score in zip(game.moves, scores, strict=False):
        best = min(board.legal_moves, key=lambda it: ((it == move) != plays_best, it.uci()))
        found.append((BestLine(score, (best,), (board.san(best),)),))
        board.push(move)
    return judge_game(game, [*found, (BestLine(scores[-1]),)])


def read_back(game):
    read = chess.pgn.read_game(io.StringIO(annotated_game(game, "Test")))
    assert not read.errors
    return read


@pytest.mark.parametrize("centipawns", [-900, -250, -40, 0, 15, 100, 700])
def test_chances_agree_with_the_lichess_model_of_python_chess(centipawns):
    expected = 100 * Cp(centipawns).wdl(model="lichess").expectation()
    assert winning_chances(Cp(centipawns)) == pytest.approx(expected, abs=0.06)
    assert winning_chances(Cp(-centipawns), chess.BLACK) == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize(
    ("before", "after", "judgement", "missed_mate"),
    [
        # From level, 5, 10 and 15 points are ln(55/45), ln(60/40) and ln(65/35) over the slope.
        *[(0, -54, None, None), (0, -55, "inaccuracy", None), (0, -110, "inaccuracy", None)],
        *[(0, -111, "mistake", None), (0, -168, "mistake", None), (0, -169, "blunder", None)],
        (1500, 1000, None, None),
        (0, 300, None, None),
        (0, Mate(-2), "blunder", None),
        (Mate(-5), Mate(-1), None, None),
        (Mate(2), 0, "blunder", 2),
        (Mate(2), 1500, "inaccuracy", 2),
        (Mate(2), Mate(4), None, None),
        (Mate(1), Mate(1), "inaccuracy", 1),
        (Mate(1), MateGiven, None, None),
        (Mate(12), 1500, None, None),
    ],
)
def test_judgements_for_either_colour(before, after, judgement, missed_mate):
    for move in (
        judged("1. e4", [before, after]).moves[0],
        judged("1. e4 e5", [0, -before, -after]).moves[1],
    ):
        assert (move.judgement, move.missed_mate) == (judgement, missed_mate)


def test_the_engines_own_move_loses_nothing():
    game = judged("1. e4", [0, -500], plays_best=True)
    assert (game.moves[0].judgement, game.accuracy) == (None, {True: 100, False: None})


@pytest.mark.parametrize(
    ("scores", "white", "black"),
    [
        ([15] * 20, 100, 100),
        ([-900, -900], 10, 100),
        ([-900, 0], 10, 10),
        ([15] * 20 + [-900], 50, 100),
    ],
)
def test_accuracy_is_what_lichess_expects_in_its_own_tests(scores, white, black):
    game = judged("1. " + " ".join((SHUFFLE * 9).split()[: len(scores)]), [15, *scores])
    assert game.accuracy == pytest.approx({chess.WHITE: white, chess.BLACK: black}, abs=5)


@pytest.mark.parametrize(
    ("fen", "phase"),
    [
        (chess.STARTING_FEN, "opening"),
        (chess.STARTING_FEN.replace("0 1", "0 16"), "middlegame"),
        ("r4rk1/ppqnbppp/2p1pn2/3p1b2/2PP4/1PN1PN2/PB2BPPP/R2Q1RK1 w - - 0 11", "middlegame"),
        ("r3r1k1/pp3ppp/2n5/8/8/2N5/PP3PPP/R3R1K1 w - - 0 1", "endgame"),
    ],
)
def test_phases(fen, phase):
    assert phase_reached(chess.Board(fen)) == phase


def test_a_players_losses_by_phase_and_colour():
    ending = '[FEN "4k3/7p/8/8/8/8/7P/R3K3 b - - 0 40"]'
    games = [
        judged('[White "Ann"][Black "Bob"] 1. e4 e5 2. Nf3 *', [0, 0, 0, -60]),
        judged(f'[White "Cy"][Black "ann"]{ending} 40... h6 41. h3 *', [0, Mate(9)], number=2),
    ]
    analysis = Analysis("Test", "", games)
    (ann,) = main_players(analysis)
    assert wording.weakness(ann) == "Ann loses most in the endgame, and more as Black."
    player = json.loads(games_json(analysis))["players"][0]
    assert (player["games"], player["total"]["moves"]) == (2, 3)
    assert player["by_phase"]["opening"]["inaccuracies"] == 1
    assert player["by_colour"]["black"] == player["by_phase"]["endgame"]
    assert player["by_colour"]["black"]["loss_per_move"] == 50


ANNOTATED = r"""[Event "The \"Open\" \\ 1"]
[white "Ann"]
[MyOwnTag "kept"]
[Annotator "Me"]

{Before (all)} 1. e4 {[%clk 0:03:00] [%eval 9.99] fine} e5
(1... c5 {Sicilian} 2. ♘f3 (2. c3) ; a } here
2... d6) {after it} (1... e6) 2. Bc4!? ♘c6 $1 ; good
3. Qh5 Nf6 +- 4. Qxf7# 1-0"""


def test_annotated_pgn_keeps_what_the_user_wrote():
    game = judged(ANNOTATED, [20, 30, 150, -30, -30, -30, Mate(1), MateGiven])
    read = read_back(game)
    tags = [read.headers[name] for name in ("White", "MyOwnTag", "Annotator", "Result")]
    assert tags == ["Ann", "kept", "Me", "1-0"]
    assert ANNOTATED.partition("\n")[0] in annotated_game(game, "Test")
    nodes = list(read.mainline())
    assert [node.nags for node in nodes] == [set(), {2}, {5}, {1}, set(), {4, 18}, set()]
    scores = [node.eval() and node.eval().white() for node in nodes]
    assert scores == [Cp(30), Cp(150), Cp(-30), Cp(-30), Cp(-30), Mate(1), None]
    assert [node.san() for node in nodes[0].variations] == ["e5", "c5", "e6", "a5"]
    assert [node.san() for node in nodes[0].variations[1].variations] == ["Nf3", "c3"]
    assert nodes[0].clock() == 180
    for text in ("Before (all)", "fine", "Sicilian", "a ) here", "after it", "good", "a5 was best"):
        assert text in " ".join(comments(read))


def test_a_second_analysis_repeats_nothing():
    scores = [20, 30, 150, -30, -30, -30, Mate(1), MateGiven]
    once = annotated_game(judged(ANNOTATED, scores), "Test")
    twice = annotated_game(judged(once, scores), "Test")
    for text in ("[%eval", "was best", "(", "$"):
        assert twice.count(text) == once.count(text)


@pytest.mark.parametrize(
    "name", ["figurine", "endash", "ep-suffix", "detached-check", "null-z0", "ccrl-comments"]
)
def test_odd_pgn_comes_out_as_standard_pgn(name):
    game = judged((FAULTS / f"{name}.pgn").read_text(encoding="utf-8"), [0])
    moves = list(read_back(game).mainline_moves())
    assert moves[: len(game.moves)] == list(game.source.moves) != []
    assert (len(moves) > len(game.moves)) == (name == "null-z0")
