import itertools
import os
import random
import shutil

import chess
import chess.syzygy
import pytest

from core.moves import NO_MOVE
from engine import Limits
from engine.root import Root
from engine.root_ranking import RootRanker
from engine.search.scores import EXACT, tablebase_win_at
from engine.search.transposition import entry_score, new_entry
from engine.syzygy.files import TableFiles
from engine.syzygy.probe import BLESSED_LOSS, CURSED_WIN
from engine.syzygy.prober import Prober
from eval.wdl import WdlModel
from tests.games import random_ending, random_won_position
from tests.host import IS_WINDOWS, PATH_SEPARATOR, board_of
from tests.made_up_tables import write_table

LAST_CHANCE = "8/8/8/Q7/3K4/1k6/2r5/8 w - - 78 100"
FORK = "r3k3/8/8/3N4/8/8/8/2B3K1 w - - 0 1"  # Nc7+ and Nxa8 reach bishop and knight
WRONG_BISHOP = "7k/8/1p6/7P/8/3B4/4K3/8 w - - 0 1"


@pytest.fixture
def tables(test_data):
    return test_data / "syzygy"


def test_the_only_win_within_fifty_moves_and_all_lines_kept(host, tables):
    assert host.set("SyzygyPath", f"{PATH_SEPARATOR}{tables}{PATH_SEPARATOR}") == ""
    answer = host.go("depth 4", LAST_CHANCE)
    assert answer.move == "d4d3" and answer.last["tbhits"] > 0 and answer.last["cp"] == 20_000
    host.set("MultiPV", 2)
    first, second = host.go("depth 4", LAST_CHANCE).infos[-2:]
    assert (first["pv"][0], second["multipv"], second["cp"]) == ("d4d3", 2, 0)


def test_the_path_is_all_that_follows_the_first_value(host, tables, tmp_path):
    shutil.copytree(tables, tmp_path / "good value  tb")
    assert host.set("SyzygyPath", f"{tmp_path}/good value  tb;") == ""
    assert "missing" in host.set(
        "SyzygyPath", f"{tmp_path}/missing{PATH_SEPARATOR}{tmp_path}/good value  tb"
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


@pytest.mark.parametrize("threads", [1, 2])
def test_a_win_by_the_tables_counts_the_plies_to_them_and_is_no_mate(engine, tables, threads):
    engine.threads = threads
    engine.set_tablebases(tables)
    board, shown = chess.Board(FORK), []
    for _ in range(3):  # one TT serves all, at other distances from the root
        (line,) = engine.search(board, Limits(depth=7)).lines
        shown.append((line.centipawns, line.mate, line.wdl))
        board.push(line.moves[0])
    won, lost = (1000, 0, 0), (0, 0, 1000)
    assert shown == [(19_997, None, won), (-19_998, None, lost), (19_999, None, won)]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_tt_counts_a_table_win_from_its_own_position(sign):
    entry = new_entry(NO_MOVE, sign * tablebase_win_at(9), 0, 5, EXACT, 6)
    assert entry_score(entry, 2) == sign * tablebase_win_at(5)


def test_a_mate_beyond_the_entry_to_the_tables_is_still_found(host, tables):
    host.set("SyzygyPath", tables)
    answer = host.go("depth 8", "7k/8/5K2/8/8/6n1/8/1B4R1 w - - 0 1")
    assert answer.last["mate"] == 3 and answer.last["tbhits"] > 0


def test_a_capture_into_a_drawn_table_scores_0(host, tables):
    two_knights = "7k/8/8/8/4r3/8/3N4/K1N5 w - - 0 1"
    host.set("Evaluation", "material")
    host.set("SyzygyPath", tables)
    answer = host.go("depth 4 searchmoves d2e4", two_knights)
    assert (answer.last["cp"], answer.last["pv"]) == (0, ["d2e4"])


def test_the_limit_and_the_depth_hold_probes_back(host, tables):
    host.set("SyzygyPath", tables)
    hits = [host.go("depth 8", FORK).last["tbhits"]]
    for name, value in [("SyzygyProbeDepth", 100), ("SyzygyProbeLimit", 0)]:
        assert host.set(name, value) == ""
        last = host.go("depth 8", FORK).last
        hits.append(last["tbhits"])
    assert hits[0] > 0 == hits[2] and hits[1] != hits[0]
    assert last["cp"] < 15_000, "the TT has kept a verdict"
    assert host.go("depth 2", LAST_CHANCE).last["tbhits"] == 0


def test_without_the_fifty_move_rule_a_cursed_win_is_a_win(host, tables, tmp_path):
    write_table(tmp_path, "KBNvK", verdicts=[CURSED_WIN, BLESSED_LOSS])
    host.set("SyzygyPath", f"{tmp_path}{PATH_SEPARATOR}{tables}")
    capture = "depth 4 searchmoves c2e4", "7k/8/8/8/4r3/8/2B5/K1N5 w - - 0 1"
    too_late = "depth 2", LAST_CHANCE.replace(" 78 ", " 90 ")
    assert [host.go(*search).last["cp"] for search in (capture, too_late)] == [1, 0]
    host.set("Syzygy50MoveRule", "false")
    assert [host.go(*search).last["cp"] for search in (capture, too_late)] == [19_999, 20_000]


def test_without_dtz_files_the_verdict_holds(host, tables, tmp_path):
    for file in tables.glob("*.rtbw"):
        shutil.copyfile(file, tmp_path / file.name)
    host.set("SyzygyPath", tmp_path)
    chance, tablebase, notes = random.Random(5), chess.syzygy.open_tablebase(tables), ""
    for ending in 8 * ["KQvKR", "KRvKP", "KPvKP", "KNvKR"]:
        board = random_ending(chance, ending)
        answer, verdict = host.go("depth 2", board.fen()), tablebase.probe_wdl(board)
        board.push_uci(answer.move)
        assert tablebase.probe_wdl(board) == -verdict
        assert "mate" in answer.last or answer.last["cp"] == 10_000 * verdict
        notes += answer.notes
    assert notes.count("KQvKR.rtbz is missing") == 1
    assert host.go("depth 8", "8/8/8/4k3/8/5r2/8/KQ6 w - - 98 1").last["cp"] == 0


@pytest.mark.parametrize("clock", [0, 99])  # at 99, a short search of its own comes first
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:1040], lambda data: data[:-4016] + bytes(4016)],
    ids=["truncated", "zeroed"],
)
def test_a_file_that_fails_inside_the_search_is_named_once(host, tables, tmp_path, damage, clock):
    (tmp_path / "KBNvK.rtbw").write_bytes(damage((tables / "KBNvK.rtbw").read_bytes()))
    assert host.set("SyzygyPath", f"{tmp_path}{PATH_SEPARATOR}{tables}") == ""
    position = FORK.replace(" 0 1", f" {clock} 80")
    assert host.go("depth 8", position).notes.count("KBNvK.rtbw is not used") == 1
    assert host.go("depth 8", position).notes == ""


@pytest.mark.skipif(IS_WINDOWS, reason="Windows does not let a mapped file be rewritten")
@pytest.mark.parametrize("share", [0, 1])
def test_a_file_that_is_rewritten_between_searches_is_given_up(host, tables, tmp_path, share):
    file = shutil.copyfile(tables / "KBNvK.rtbw", tmp_path / "KBNvK.rtbw")
    os.utime(file, (0, 0))
    host.set("SyzygyPath", f"{tmp_path}{PATH_SEPARATOR}{tables}")
    assert host.go("depth 7", FORK).last["cp"] == 19_997
    file.write_bytes(random.Random(6).randbytes(share * file.stat().st_size))
    assert "KBNvK.rtbw is not used: it has changed" in host.go("depth 7", FORK).notes

    shutil.copyfile(tables / "KBNvK.rtbw", file)
    host.set("SyzygyPath", "<empty>")
    host.set("SyzygyPath", f"{tmp_path}{PATH_SEPARATOR}{tables}")
    assert host.go("depth 7", FORK).last["cp"] == 19_997


@pytest.mark.parametrize("clock", [100, 120])
def test_the_tables_still_help_where_a_host_plays_on_after_fifty_moves(host, tables, clock):
    host.set("SyzygyPath", tables)
    assert host.go("depth 7", FORK.replace(" 0 1", f" {clock} 80")).last["cp"] == 19_997
    answer = host.go("depth 2", LAST_CHANCE.replace(" 78 ", f" {clock} "))
    assert answer.last["cp"] == 20_000


def test_the_only_win_before_the_seventy_five_move_rule_is_found(host, tables):
    host.set("SyzygyPath", tables)
    answer = host.go("depth 2", LAST_CHANCE.replace(" 78 ", " 128 "))
    assert (answer.move, answer.last["cp"]) == ("d4d3", 20_000)
