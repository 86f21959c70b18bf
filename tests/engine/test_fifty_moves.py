import chess
import pytest

from engine import Engine, Limits
from tests.host import check_line

pytestmark = pytest.mark.usefixtures("kernel")


def search(fen, clock):
    board = chess.Board(f"{fen} - - {clock} 120")
    line = Engine(hash_mb=1).search(board, Limits(nodes=20_000)).lines[0]
    check_line(board, line.moves, None if line.bound else line.mate)
    assert board.halfmove_clock == clock
    return line


@pytest.mark.parametrize("clock", [98, 99, 100, 101, 148, 149, 150, 400])
def test_the_queen_is_not_hung_where_a_host_may_play_on(clock):
    assert search("3q2k1/8/8/8/8/8/4Q3/6K1 w", clock).moves[0].uci() not in ("e2e8", "e2d1", "e2d2")
    assert search("6k1/8/8/8/8/2r5/1Q6/r5NK w", clock).moves[0].uci() in ("b2c3", "b2a1")


@pytest.mark.parametrize("clock", [99, 100, 120])
def test_an_attacked_rook_is_saved(clock):
    assert search("4k3/8/2n5/1p6/RP6/8/8/2K5 w", clock).moves[0].uci()[:2] == "a4"


def test_the_side_that_is_lost_still_takes_the_draw_by_the_rule():
    line = search("4k3/8/8/8/8/rr6/7P/7K w", 99)
    assert line.centipawns == 0 and line.moves[0].from_square == chess.H1


@pytest.mark.parametrize(("clock", "mate"), [(99, None), (100, 2), (147, 2), (148, None)])
def test_a_mate_counts_if_it_comes_before_the_next_limit(clock, mate):
    assert search("k7/8/2K5/8/8/8/8/7R w", clock).mate == mate
