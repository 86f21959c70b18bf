"""Positions that have tripped engines, sent to a real engine process."""

import chess

from core.fen import MAX_COUNTER
from tests.host import board_of


def test_a_refused_position_is_named_and_never_replaced_by_the_one_before(host):
    for position, cause in [
        ("fen 4k3/8/8/8/8/8/8/8 w - - 0 1", "0 kings"),
        ("fen 4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "in check"),
        ("fen P3k3/8/8/8/8/8/8/K7 w - - 0 1", "back rank"),
        ("fen QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1", "pieces"),
        ("startpos moves e2e4 e2e4", "illegal move e2e4"),
        ("startpos moves e2e4 0000", "illegal move 0000"),
        ("startpos moves a1a1", "illegal move a1a1"),
        ("startpos e2e4", "expected `moves`"),
        ("", "expected `startpos`"),
    ]:
        host.go("depth 1", "startpos moves e2e4")
        assert cause in host.ask(f"position {position}")[0]
        host.send("go depth 1")
        assert host.answer().lines[-1] == "bestmove 0000"


def test_mates(host):
    assert host.go("depth 2", "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -").last["mate"] == 1
    last_chance = host.go("depth 5", "4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88")
    assert (last_chance.move, last_chance.last["mate"]) == ("e8h8", 1)
    assert host.go("depth 5", "k7/8/1K6/5R2/8/8/8/8 b - - 0 1").last["mate"] == -1
    assert host.go("mate 6", "8/8/8/8/4K3/8/1R6/4k3 w - - 0 1").last["mate"] <= 6


def test_repetitions(host):
    host.go("depth 5", "startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 3000)
    moves = "e7f7 g8h8 f7e7 h8g8 e7f7 g8h8 f7e7 h8g8 e7f7"
    assert host.go("depth 5", f"6k1/4R3/6K1/8/8/8/8/8 w - - 0 1 moves {moves}").move == "g8h8"
    saved = host.go(
        "depth 8", "7k/8/8/8/8/8/r7/6K1 b - - 0 1 moves h8g8 g1f1 g8h8 f1g1 h8g8 g1f1 g8h8"
    )
    assert (saved.move, saved.last["cp"]) == ("f1g1", 0)


def test_short_fens_and_huge_counters(host):
    placement = "4k3/8/8/8/8/8/4P3/4K3"
    for given, read in [
        ("b", "b - - 0 1"),
        ("w - -", "w - - 0 1"),
        ("b - - 7", "b - - 7 1"),
        ("w - - 3 0", "w - - 3 1"),
        ("w KQkq e6 0 9", "w - - 0 9"),
        (f"b - - {10**30} {10**30}", f"b - - {MAX_COUNTER} {MAX_COUNTER}"),
    ]:
        host.go("depth 3", f"{placement} {given}")
        assert host.ask("d")[-1] == f"Fen: {placement} {read}"


def test_a_game_that_is_taken_back_or_changed(host):
    for moves in ["e2e4 e7e5 g1f3", "e2e4 e7e5", "e2e4 c7c5 g1f3", "e2e4 c7c5 g1f3 d7d6", ""]:
        fen = board_of(f"startpos moves {moves}").fen()
        assert host.ask(f"position startpos moves {moves}", "d")[-1] == f"Fen: {fen}"


def test_chess960_rights_in_both_spellings(host):
    for rights in ["KQkq", "GBgb"]:
        host.set("UCI_Chess960", "false")
        host.send(f"position fen 1r2k1r1/8/8/8/8/8/1P4P1/1R2K1R1 w {rights} - 0 1")
        host.send("setoption name UCI_Chess960 value true", "go perft 1")
        assert {"e1g1: 1", "e1b1: 1"} <= set(host.until("Nodes"))
    fen = "r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1"
    assert host.go("depth 2 searchmoves e1h1", fen, chess960=True).move == "e1h1"


def test_multipv_lines_are_distinct_sorted_and_of_one_depth(host):
    fen = "r1bqkb1r/ppp2ppp/5n2/nB1Pp1N1/8/8/PPPP1PPP/RNBQK2R b KQkq - 2 6"
    host.set("MultiPV", 10)
    for limits in ["nodes 30000", "depth 7"]:
        infos = [info for info in host.go(limits, fen).infos if info["pv"]]
        for start in range(0, len(infos), 6):
            lines = infos[start : start + 6]
            assert [line["multipv"] for line in lines] == [1, 2, 3, 4, 5, 6]
            assert {line["pv"][0] for line in lines} == set(map(str, chess.Board(fen).legal_moves))
            assert len({line["depth"] for line in lines}) == 1
            assert [line["cp"] for line in lines] == sorted(
                (it["cp"] for it in lines), reverse=True
            )
    assert infos[-1]["depth"] == 7
