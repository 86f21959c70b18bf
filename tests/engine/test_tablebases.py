import itertools
import os
import random
import shutil

import chess
import chess.syzygy
import pytest

from engine import Limits
from engine.root import Root
from engine.root_ranking import RootRanker
from engine.syzygy.files import TableFiles
from engine.syzygy.prober import Prober
from eval.wdl import WdlModel
from tests.games import random_ending, random_won_position
from tests.host import board_of

LAST_CHANCE = "8/8/8/Q7/3K4/1k6/2r5/8 w - - 78 100"
WRONG_BISHOP = "7k/8/1p6/7P/8/3B4/4K3/8 w - - 0 1"


@pytest.fixture
def tables(test_data):
    return test_data / "syzygy"


def test_the_only_win_within_fifty_moves_and_all_lines_kept(host, tables):
    assert host.set("SyzygyPath", f"{os.pathsep}{tables}{os.pathsep}") == ""
    answer = host.go("depth 4", LAST_CHANCE)
    assert answer.move == "d4d3" and answer.last["tbhits"] > 0 and answer.last["cp"] == 20_000
    host.set("MultiPV", 2)
    first, second = host.go("depth 4", LAST_CHANCE).infos[-2:]
    assert (first["pv"][0], second["multipv"], second["cp"]) == ("d4d3", 2, 0)


def test_the_path_is_all_that_follows_the_first_value(host, tables, tmp_path):
    shutil.copytree(tables, tmp_path / "good value  tb")
    assert host.set("SyzygyPath", f"{tmp_path}/good value  tb;") == ""
    assert "missing" in host.set(
        "SyzygyPath", f"{tmp_path}/missing{os.pathsep}{tmp_path}/good value  tb"
    )
    assert host.go("depth 2", LAST_CHANCE).move == "d4d3"


@pytest.mark.parametrize("damage", [lambda data: data[:80], lambda data: b"x" * len(data), None])
def test_a_damaged_or_missing_table_gives_a_message_and_normal_play(host, tables, tmp_path, damage):
    shutil.copytree(tables, tmp_path / "tables", ignore=shutil.ignore_patterns("KQvKR.rtbw"))
    (tmp_path / "tables").chmod(0o755)
    if damage:
        (tmp_path / "tables" / "KQvKR.rtbw").write_bytes(
            damage((tables / "KQvKR.rtbw").read_bytes())
        )
    host.set("SyzygyPath", tmp_path / "tables")
    answer = host.go("depth 6", LAST_CHANCE)
    assert answer.notes.count("KQvKR.rtbw") == 1 and answer.last["depth"] == 6


def test_a_feeble_search_keeps_draws_and_converts_wins(engine, tables):
    engine.set_evaluation("material")
    engine.set_tablebases(tables)
    chance, tablebase = random.Random(3), chess.syzygy.open_tablebase(tables)
    boards = [random_ending(chance, ending) for ending in 20 * ["KvKP", "KNvKR", "KPvKP"]]
    for board in (board for board in boards if tablebase.probe_wdl(board) == 0):
        board.push(engine.search(board, Limits(depth=1)).move)
        assert tablebase.probe_wdl(board) == 0
    for ending in ["KPvK", "KRvK", "KBNvK", "KQvKR", "KRvKP", "KPvKP"]:
        board = random_won_position(chance, tablebase, ending)
        winner = board.turn
        while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
            board.push(engine.search(board, Limits(depth=1)).move)
        assert board.is_checkmate() and board.turn != winner, board.root().fen()


def test_a_third_repetition_is_a_draw_for_either_side(engine, tables):
    engine.set_tablebases(tables)
    board = board_of("8/8/8/3k4/8/8/8/R3K3 w - - 0 1 moves a1a2 d5d4 a2a1 d4d5 a1a2 d5d4 a2a1")
    result = engine.search(board, Limits(depth=1))
    assert (str(result.move), result.lines[0].centipawns) == ("d4d5", 0)


def test_no_win_is_claimed_where_the_reply_would_repeat_a_third_time(engine, tables):
    engine.set_tablebases(tables)
    board = board_of(
        "8/8/8/3k4/8/8/8/R3K3 w - - 0 1 moves a1a2 d5d4 a2a1 d4d5 a1b1 d5d6 b1b2 d6d7 b2b1 d7e6"
    )
    engine.multipv = 99
    scores = {str(it.moves[0]): it.centipawns for it in engine.search(board, Limits(depth=1)).lines}
    assert (scores["b1a1"], scores["b1c1"]) == (0, 20_000)


def test_when_time_runs_out_wins_are_still_told_from_draws(kernel, tables):
    board, tablebase = chess.Board(LAST_CHANCE), chess.syzygy.open_tablebase(tables)
    root = Root(board, dict.fromkeys(board.legal_moves, 0), WdlModel((1, 1), (1, 1)))
    probes = itertools.count()
    ranker = RootRanker(Prober(TableFiles(str(tables))), root, has_fifty_move_rule=True)
    assert not ranker.rank(lambda: next(probes) < len(root.ranks) + 2)
    for move in (move for move, rank in root.ranks.items() if rank == max(root.ranks.values())):
        board.push(move)
        assert tablebase.probe_wdl(board) == -2
        board.pop()


def test_the_search_probes_from_a_root_with_more_pieces_than_the_tables(host, tables):
    assert host.go("depth 8", WRONG_BISHOP).last["tbhits"] == 0
    host.set("SyzygyPath", tables)
    assert host.go("depth 8", WRONG_BISHOP).last["tbhits"] > 0
