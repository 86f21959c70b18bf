import random

import chess
import chess.syzygy
import pytest

from engine import Engine, Limits
from tests.games import best_defence, random_ending

pytestmark = pytest.mark.usefixtures("kernel")


@pytest.mark.parametrize(
    ("fen", "winning"),  # by the Syzygy tables
    [
        ("1K6/8/8/8/8/8/N1k5/2B5 w", "c1h6 c1g5 c1f4 c1e3"),
        ("8/8/8/8/8/2K1kB2/8/6N1 w", "f3a8 f3b7 f3c6 f3h5 f3d5 f3g4 f3h1 f3d1"),
        ("8/8/8/7B/8/8/5k1N/2K5 w", "h5e8 h5f7 h5g6 h5d1 h2g4 h2f3 c1d2 c1c2 c1b2 c1d1 c1b1"),
        ("8/8/8/8/5k2/2K5/7N/5B2 w", "f1a6 f1b5 f1c4 f1d3 f1e2"),
        ("5K2/8/8/8/7k/8/6B1/7N w", "f8g8 f8e8 f8g7 f8f7 f8e7 g2a8 g2b7 g2c6 g2d5 g2e4 g2f3 g2f1"),
    ],
)
def test_bishop_and_knight_are_kept_from_being_trapped(fen, winning):
    move = Engine(hash_mb=1).search(chess.Board(fen), Limits(nodes=10_000)).move
    assert move.uci() in winning.split()


@pytest.mark.parametrize(("pieces", "moves"), [("1BB1", 25), ("1BN1", 45)])
def test_two_minor_pieces_mate_in_good_time(pieces, moves):
    engine, defender = Engine(hash_mb=1), Engine(hash_mb=1)
    board = chess.Board(f"8/8/8/4k3/8/8/8/{pieces}K3 w - - 0 1")
    while not board.is_game_over() and board.fullmove_number <= moves:
        player, nodes = (engine, 30_000) if board.turn else (defender, 3000)
        board.push(player.search(board, Limits(nodes=nodes)).move)
    assert board.is_checkmate()


def test_a_rook_is_not_given_away_to_reach_bishop_and_knight():
    chance, engine = random.Random(1), Engine(hash_mb=1)
    boards = [random_ending(chance, f"KRBNvK{last}") for last in "NB" * 15]  # a pawn may cost it
    for board in [chess.Board("1R6/3K4/8/8/8/2B5/2k1p3/1N6 w - - 0 1"), *boards]:
        (line,), start = engine.search(board, Limits(nodes=20_000)).lines, board.fen()
        for move in line.moves:
            board.push(move)
        assert board.rooks or line.mate or line.centipawns > 2500, start  # or mate is near


def test_a_queen_beats_a_rook(test_data):
    board, engine = chess.Board("7K/3r4/1k6/8/8/8/8/2Q5 w - - 0 1"), Engine(hash_mb=16)
    with chess.syzygy.open_tablebase(test_data / "syzygy") as tablebase:
        while not (board.is_game_over() or board.is_fifty_moves()):
            if board.turn == chess.WHITE:
                board.push(engine.search(board, Limits(nodes=50_000)).move)
            else:
                board.push(best_defence(tablebase, board))
    assert board.result() == "1-0"


def centipawns_in_all_mirrors(fen):
    board = chess.Board(fen)
    for it in board, board.mirror(), board.transform(chess.flip_horizontal):
        yield Engine(hash_mb=1).search(it, Limits(nodes=100_000)).lines[0].centipawns


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/4k3/1p1p1p1p/1P1P1P1P/8/3BK3/8 w",  # a locked wall
        "8/p7/4k3/1p1p1p1p/1P1P1P1P/1P6/3BK3/8 w",  # with pawns to spare
        "k7/1p6/1P6/8/8/3B4/3K4/8 w",  # the knight's pawn
        "7k/6p1/8/5K1P/8/3B4/8/8 w",  # taking the pawn is stalemate
        "R7/6k1/P4r2/8/8/8/1K6/8 w",  # the Vancura position
        "7k/8/1p6/7P/8/3B4/4K3/8 w",  # the wrong bishop
        "8/8/3k4/3p4/8/8/2N1K3/8 w",  # a lone minor piece
    ],
)
def test_textbook_draws_score_as_draws(fen):
    assert all(abs(score) <= 30 for score in centipawns_in_all_mirrors(fen))


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/4k3/1p1p1p1p/1P1P1P1P/8/2B1K3/8 w",  # the bishop gets at the wall
        "8/8/4k3/3p1p1p/3P1P1P/8/3BK3/8 w",  # the king walks round it
        "2k5/Kp6/1P6/8/8/3B4/8/8 w",  # the king has left the corner to ours
        "R7/P4k2/8/8/8/8/1K6/6r1 w",  # the defending king can be skewered
        "7k/8/1p6/7P/8/4B3/4K3/8 w",  # the right bishop
    ],
)
def test_wins_that_look_like_fortresses_score_as_wins(fen):
    assert all(score is None or score > 200 for score in centipawns_in_all_mirrors(fen))


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize(
    "fen", ["3Q4/8/8/1k6/8/5K2/8/1q6 b", "7Q/2k5/8/8/1K6/8/8/6q1 w", "7Q/8/2K5/8/8/8/5k2/4q3 w"]
)
def test_a_check_does_not_win_a_queen_because_the_first_evasions_lose_it(fen, depth):
    line = Engine(hash_mb=1).search(chess.Board(fen), Limits(depth=depth)).lines[0]
    assert abs(line.centipawns) < 100
