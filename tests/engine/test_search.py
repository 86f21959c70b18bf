"""The compiled search against plain minimax, and against known mates."""

import threading

import chess
import pytest

from core.convert import earlier_keys, legal_moves, position_of
from engine import Engine, Limits
from engine.bench import bench_boards
from engine.deepening import deepen, set_root
from engine.reference.chess_game import ChessGame
from engine.reference.minimax import alpha_beta, minimax
from engine.search.scores import EXACT
from engine.search.transposition import entry_bound, entry_depth, entry_tt_pv, probe, tt_key_of
from eval import EVALUATIONS
from eval.scorer import Scorer
from tests.games import KIWIPETE, mate_problems, random_boards
from tests.host import board_of, check_line

pytestmark = pytest.mark.usefixtures("kernel")

RULE_CASES = [
    "fen 7k/8/6K1/8/8/8/8/5R2 w - - 97 80",  # mate just before the fifty moves are up
    "fen 7k/8/5K2/8/8/8/8/6R1 w - - 98 80",  # and just too late
    "fen 7k/8/6K1/8/8/8/8/5Q2 b - - 0 1",  # stalemates and mates
    "fen 8/8/8/3k4/8/2p5/3N4/K7 w - - 0 1",  # insufficient material
    "fen 7k/8/8/8/8/8/r7/6K1 w - - 0 1 moves g1f1 h8g8 f1g1 g8h8 g1f1 h8g8 f1g1",  # the game counts
    "fen 6k1/5p1p/8/6Q1/8/8/rr6/7K b - - 0 1",  # perpetual check
]


def unselective_value(engine, board, depth):
    """By iterative deepening, with aspiration windows, ordering and the TT all at work."""
    engine.new_game()
    (worker,), pos = engine.ready_workers(is_selective=False), position_of(board)
    worker.has_quiescence = False
    set_root(worker, pos, earlier_keys(board))
    *_, (line,) = deepen(worker, dict.fromkeys(legal_moves(pos), 0), depth)
    assert line.bound == EXACT
    return line.score if board.turn == chess.WHITE else -line.score


@pytest.mark.parametrize("name", EVALUATIONS)
def test_without_selectivity_the_value_is_that_of_minimax(name):
    engine = Engine(evaluation=name)
    score = Scorer(engine.model).score
    for board in random_boards(2, every=45) + random_boards(1, every=45, chess960=True):
        assert unselective_value(engine, board, 2) == minimax(ChessGame(board, score), 2).value
        depth = 3 if board.legal_moves.count() > 15 else 4
        expected = alpha_beta(ChessGame(board, score, is_ordered=True), depth).value
        assert unselective_value(engine, board, depth) == expected, board.fen()


@pytest.mark.parametrize("position", RULE_CASES)
def test_draws_and_mates_have_the_reference_value(engine, position):
    board, score = board_of(position), Scorer(engine.model).score
    for depth in range(1, 6):
        expected = alpha_beta(ChessGame(board, score, is_ordered=True), depth).value
        assert unselective_value(engine, board, depth) == expected, depth


@pytest.mark.parametrize("pieces", ["rr6", "q7", "qr6"])
def test_a_repetition_on_one_path_is_no_draw_on_another(pieces):
    """Kf8 Qc5+ Kg8 Qg5+ transposes with Kh8 Qf6+ Kg8 Qg5+, and then another move repeats."""
    engine, board = Engine(evaluation="classical"), chess.Board(f"6k1/5p1p/8/6Q1/8/8/{pieces}/7K b")
    expected = alpha_beta(ChessGame(board, Scorer(engine.model).score, is_ordered=True), 5).value
    assert unselective_value(engine, board, 5) == expected


@pytest.mark.parametrize("moves", [2, 3])
def test_go_mate_finds_every_mate_at_its_exact_distance(engine, test_data, moves):
    problems = mate_problems(test_data, moves)
    assert len(problems) > 800
    for board in problems:
        (line,) = engine.search(board, Limits(mate=moves)).lines
        assert line.mate == moves, board.fen()
        check_line(board, line.moves, line.mate)


@pytest.mark.parametrize("moves", [2, 3])
def test_pruning_never_claims_a_shorter_mate(engine, test_data, moves):
    found, problems = 0, mate_problems(test_data, moves)[::6]
    for board in problems:
        reports = []
        engine.search(board, Limits(nodes=30_000, depth=12), reports.append)
        for line in (line for report in reports for line in report.lines):
            assert line.mate is None or line.mate >= moves, board.fen()
            check_line(board, line.moves, None if line.bound else line.mate)
        found += reports[-1].lines[0].mate is not None
    assert found > len(problems) / 2


def test_the_line_of_a_finished_depth_reaches_its_mate(engine, test_data):
    for board in mate_problems(test_data, 3)[::6]:
        line = engine.search(board, Limits(depth=7)).lines[0]
        assert not line.bound
        check_line(board, line.moves, line.mate)


@pytest.mark.parametrize("threads", [1, 2])
def test_every_line_of_a_game_is_legal_and_ends_where_the_game_would(threads):
    engine = Engine(hash_mb=1, threads=threads)
    for fen in [KIWIPETE, "8/8/4k3/8/8/2r5/8/R3K3 w - - 70 1", "8/8/4k3/8/8/8/8/R3K3 w - - 0 1"]:
        board = chess.Board(fen)
        while not board.is_game_over(claim_draw=True):
            reports = []
            move = engine.search(board, Limits(nodes=8000), reports.append).move
            for line in (line for report in reports[-6:] for line in report.lines):
                check_line(board, line.moves, None if line.bound else line.mate)
            board.push(move)


def test_the_pawn_hash_table_and_earlier_settings_leave_no_trace():
    used, fresh = Engine(evaluation="material"), Engine(evaluation="classical")
    used.search(chess.Board(), Limits(depth=6))
    used.set_evaluation("classical")
    used.search(chess.Board(KIWIPETE), Limits(depth=8))
    used.new_game()
    first, second = (it.search(chess.Board(KIWIPETE), Limits(depth=9)) for it in (used, fresh))
    assert (first.nodes, first.lines) == (second.nodes, second.lines)


def test_a_position_full_of_captures_still_obeys_its_limit(engine):
    board = chess.Board("k7/pp6/qqqqqqqq/1qqqq3/3QQQQ1/QQQQQQQQ/6PP/7K w - - 0 1")
    result = engine.search(board, Limits(nodes=1))
    assert result.move in board.legal_moves and result.nodes < 10_000


def test_every_thread_searches_and_no_more_run_than_there_are_cores(monkeypatch):
    monkeypatch.setattr("engine.engine.usable_cores", lambda: 3)
    engine = Engine(threads=256)
    result = engine.search(chess.Board(KIWIPETE), Limits(depth=13))
    nodes = [worker.nodes for worker in engine.ready_workers()]
    assert len(nodes) == 3 and min(nodes) > 0 and sum(nodes) == result.nodes


def test_a_search_that_is_cut_short_gives_its_last_full_depth_or_a_new_move_as_a_bound():
    engine, exact_count, bound_count = Engine(evaluation="classical"), 0, 0
    for board in bench_boards()[:4]:
        reports = []
        engine.new_game()
        engine.search(board, Limits(depth=10), reports.append)
        finished = [it for it in reports if it.lines and not it.lines[0].bound]
        for report in finished[4:]:
            nodes = report.nodes - 20  # just before this depth is finished
            last = [it for it in finished if it.nodes < nodes][-1].lines[0]
            engine.new_game()
            (line,) = engine.search(board, Limits(nodes=nodes)).lines
            if line.bound:
                assert line.depth == last.depth + 1
                bound_count += 1
            else:
                assert line == last
                exact_count += 1
    assert exact_count > bound_count > 0


def test_a_deep_search_fits_a_small_stack(engine):
    usual = threading.stack_size(128 * 1024)
    try:
        board = chess.Board("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1")
        assert engine.search(board, Limits(nodes=500_000)).lines[0].selective_depth > 30
    finally:
        threading.stack_size(usual)


def test_a_quiet_mating_threat_is_not_lost_to_the_null_move():
    board = chess.Board("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1")
    assert Engine(evaluation="classical").search(board, Limits(nodes=400_000)).lines[0].mate == 2


def test_the_transposition_table_remembers_the_principal_variation(engine):
    for board in bench_boards()[:6]:
        moves, entries = engine.search(board, Limits(depth=12)).lines[0].moves, []
        for move in moves[:7]:
            board.push(move)
            key = tt_key_of(position_of(board).key, board.halfmove_clock)
            entries.append(probe(engine.ready_workers()[0].tt, key))
        exact = [it for it in entries if entry_bound(it) == EXACT and entry_depth(it) > 0]
        assert exact and all(map(entry_tt_pv, exact))
