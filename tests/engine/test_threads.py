"""What the threads of one search make of each other's results."""

import time

import chess
import pytest

from core.convert import from_chess_move, position_of
from engine import Engine, Limits, thread_pool
from engine.deepening import Variation, deepen
from engine.search.scores import EXACT, LOWER_BOUND, MATE, UPPER_BOUND
from engine.signals import Signals
from engine.voting import best_thread_line, revised_vote

pytestmark = pytest.mark.usefixtures("kernel")
KNIGHTS_OUT_AND_BACK = ["g1f3", "g8f6", "f3g1", "f6g8"]


def line(uci, score, depth, bound=EXACT):
    move = from_chess_move(position_of(chess.Board()), chess.Move.from_uci(uci))
    return Variation((move,), score, bound, depth, depth)


@pytest.mark.parametrize(
    ("lines", "winner"),
    [
        ([("e2e4", 20, 10), ("d2d4", 20, 10)], 0),
        ([("e2e4", 20, 10), ("d2d4", 20, 11)], 1),
        ([("e2e4", 20, 11), ("d2d4", 60, 10)], 1),
        ([("e2e4", 22, 11), ("d2d4", 20, 10), ("d2d4", 20, 11)], 2),
        ([("e2e4", 900, 30), ("d2d4", MATE - 9, 10), ("c2c4", MATE - 7, 9)], 2),
        ([("e2e4", -300, 12), ("d2d4", 8 - MATE, 11)], 1),
    ],
    ids=["tie", "deeper", "much better", "majority", "quickest mate", "proven loss"],
)
def test_the_vote(lines, winner):
    lines = [line(*it) for it in lines]
    assert best_thread_line(lines) is lines[winner]


@pytest.mark.parametrize(
    ("news", "vote"),
    [
        (("d2d4", 5, 11), ("d2d4", 5, 11)),
        (("e2e4", 50, 11, LOWER_BOUND), ("e2e4", 20, 10)),
        (("e2e4", -15, 11, UPPER_BOUND), ("e2e4", -15, 10, UPPER_BOUND)),
        (("d2d4", 50, 11, LOWER_BOUND), None),
    ],
    ids=["exact", "fail high", "fail low", "new move"],
)
def test_a_threads_vote_follows_its_search(news, vote):
    assert revised_vote(line("e2e4", 20, 10), line(*news)) == (vote and line(*vote))


@pytest.fixture
def two_threads(monkeypatch):
    """Return a function that searches with something else in the place of the helper's search."""
    monkeypatch.setattr("engine.engine.usable_cores", lambda: 2)
    engine = Engine(threads=2)

    def search(helper):
        main = engine.ready_workers()[0]
        monkeypatch.setattr(
            thread_pool,
            "deepen",
            lambda worker, *rest: deepen(worker, *rest) if worker is main else helper(),
        )
        return engine.search(chess.Board(), Limits(nodes=200_000))

    return search


def test_the_move_of_a_much_deeper_helper_is_played(two_threads):
    assert two_threads(lambda: [[line("h2h4", 200, 60)]]).move.uci() == "h2h4"


@pytest.mark.parametrize("news", [("h2h4", -200, 61, UPPER_BOUND), ("a2a4", 250, 61, LOWER_BOUND)])
def test_a_move_that_its_own_thread_has_refuted_is_not_played(two_threads, news):
    result = two_threads(lambda: [[line("h2h4", 200, 60)], [line(*news)]])
    assert result.move.uci() not in ("h2h4", "a2a4")


def test_the_error_of_a_helper_reaches_the_caller(two_threads):
    with pytest.raises(ZeroDivisionError):
        two_threads(lambda: 1 / 0)


@pytest.mark.parametrize(("choices", "depth"), [("e2e4 d2d4", 11), ("e2e4", 10)])
def test_a_fail_low_while_pondering_earns_more_time_if_there_is_a_choice(
    monkeypatch, choices, depth
):
    signals = Signals()

    def scripted(worker, *_):
        signals.started -= 100  # far past the soft limit
        worker.nodes = 1000
        yield [line("e2e4", 20, 10)]
        yield [line("e2e4", -50, 11, UPPER_BOUND)]
        signals.ponderhit()
        for _ in range(5 if depth == 11 else 500):  # for the watching thread to stop the search
            time.sleep(0.01)
            if worker.must_stop:
                return
        yield [line("e2e4", -60, 11)]

    monkeypatch.setattr(thread_pool, "deepen", scripted)
    moves = [chess.Move.from_uci(uci) for uci in choices.split()]
    limits = Limits(clock_ms=60_000, ponder=True, moves=moves)
    assert Engine().search(chess.Board(), limits, signals=signals).depth == depth


def test_a_new_best_move_without_a_line_takes_its_ponder_move_from_the_table(monkeypatch):
    def cut_short(*arguments):
        *_, (best,) = deepen(*arguments)
        yield [best._replace(moves=best.moves[:1], bound=LOWER_BOUND)]

    board, limits = chess.Board(), Limits(depth=8)
    whole = Engine().search(board, limits)
    monkeypatch.setattr(thread_pool, "deepen", cut_short)
    assert Engine().search(board, limits).lines[0].moves == whole.lines[0].moves[:2]


@pytest.mark.parametrize(
    ("halfmove_clock", "moves", "length"),
    [(98, "", 2), (99, "", 1), (0, KNIGHTS_OUT_AND_BACK, 2), (0, KNIGHTS_OUT_AND_BACK * 2, 1)],
)
def test_a_move_that_draws_by_rule_has_no_ponder_move(monkeypatch, halfmove_clock, moves, length):
    board = chess.Board()
    board.halfmove_clock = halfmove_clock
    for move in moves:
        board.push_uci(move)
    after = board.copy()
    after.push_uci("g1f3")
    reply = from_chess_move(position_of(after), chess.Move.from_uci("d7d5"))
    monkeypatch.setattr(thread_pool, "entry_move", lambda _: reply)
    monkeypatch.setattr(thread_pool, "deepen", lambda *_: [[line("g1f3", 0, 5, LOWER_BOUND)]])
    assert len(Engine().search(board, Limits(depth=5)).lines[0].moves) == length
