"""The dialogue with a real engine process: limits, order of events, and odd input."""

import subprocess
import time

import chess
import pytest

from tests.games import KIWIPETE, random_game
from tests.host import PROGRAM, TAIPAN, Host, board_of

MATE_IN_1 = "6k1/8/6K1/8/8/8/8/R7 w - - 0 1"
ONE_MOVE = "k7/8/1K6/5R2/8/8/8/8 b - - 0 1"
from_source = pytest.mark.skipif(bool(PROGRAM), reason="is about starting from the sources")


def count(lines, start="bestmove"):
    return sum(line.startswith(start) for line in lines)


@from_source
def test_uci_is_answered_before_anything_large_is_imported(kernel):
    result = subprocess.run(
        [TAIPAN[0], "-X", "importtime", TAIPAN[1]],
        input="uci\ngo depth 1\n",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    before, after = (
        {line.split("|")[-1].strip().split(".")[0] for line in part.splitlines()}
        for part in result.stdout.split("uciok")
    )
    assert {"chess", "llvmlite"} <= after - before
    assert not {"numba", "numpy", "lab"} & (before | after)


def test_limits(host):
    for limits in [
        "wtime 0 btime -2 winc 20 binc 20",
        "movetime 0",
        "movestogo -5",
        "wtime 100",
        "btime 100",
        "wtime 300 btime 300 winc 2000 binc 2000 movestogo 1",
        "movetime 50.000000",
        "nodes 1",
        "nodes 0",
        "depth 0",
        "depth -1",
        "depth",
        "depth x",
        "mate 0",
        "movetime nan",
        "wtime 100 btime 100 depth 1e99",
    ]:
        host.go(limits)
        host.go(limits, "startpos moves e2e4")
    assert host.go("wtime 99999999 btime 99999999 depth 3").last["depth"] == 3
    assert 9000 <= host.go("wtime 99999999 btime 99999999 nodes 9000").last["nodes"] < 9100


def test_stop(host):
    host.send("go infinite", "stop")
    host.answer(chess.Board())
    host.send("stop", "go infinite")
    assert not count(host.until("info depth 8") + host.ask())
    assert count(host.ask("stop")) == 1
    assert count(host.ask("go infinite", "stop", "stop")) == 1


@pytest.mark.parametrize("fen", [MATE_IN_1, ONE_MOVE, "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"])
def test_analysis_and_pondering_hold_the_move(host, fen):
    for go, release in [
        ("infinite", "stop"),
        ("ponder wtime 50 btime 50", "ponderhit"),
        ("ponder depth 1", "stop"),
    ]:
        host.send(f"position fen {fen}", f"go {go}")
        said = host.until("info depth")
        time.sleep(0.15)
        assert not count(said + host.ask())
        host.send(release)
        assert host.answer().move in [*map(str, chess.Board(fen).legal_moves), "0000"]


def test_a_ponder_hit_ends_by_the_clock_and_a_miss_by_stop(host):
    host.send("position startpos moves e2e4", "go ponder wtime 500 btime 500")
    assert not count(host.until("info depth"))
    host.send("ponderhit")
    host.answer(board_of("startpos moves e2e4"))
    assert " ponder " in host.go("depth 5", "startpos moves e2e4").lines[-1]
    host.send(
        "go ponder wtime 500 btime 500", "stop", "position startpos", "go wtime 500 btime 500"
    )
    host.answer(board_of("startpos moves e2e4"))
    host.answer(chess.Board())


def test_no_legal_move(host):
    assert host.go("depth 3", "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1").last["mate"] == 0
    assert host.go("movetime 50", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1").last["cp"] == 0


def test_a_thousand_moves_in_a_row_each_fit_their_position(host):
    boards = [board.fen() for seed in range(6) for board, _ in random_game(seed)][:1000]
    assert len(boards) == 1000
    for fen in boards:
        host.go("depth 1", fen)


def test_commands_during_a_search_wait_their_turn(host):
    host.send(
        "go infinite", "setoption name MultiPV value 2", f"position fen {KIWIPETE}", "go depth 5"
    )
    host.send("ucinewgame", "position startpos moves d2d4", "go depth 4")
    assert {info["multipv"] for info in host.answer(chess.Board()).infos} == {1}
    assert host.answer(chess.Board(KIWIPETE)).infos[-1]["multipv"] == 2
    assert host.answer(board_of("startpos moves d2d4")).last["depth"] == 4
    assert host.ask() == []


@pytest.mark.parametrize(
    ("go", "depth"), [("depth 11", 11), ("infinite", None), ("", None), ("ponder depth 3", None)]
)
def test_closed_input(host, go, depth):
    host.send(f"go {go}")
    host.process.stdin.close()
    assert depth in (None, host.answer(chess.Board()).last["depth"])
    assert host.process.wait() == 0


def test_closed_output_and_quit_end_the_engine_quietly(host):
    pipe = subprocess.PIPE
    with subprocess.Popen(TAIPAN, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as process:
        process.stdout.close()
        process.stdin.write(b"go infinite\n")
        assert (process.wait(), process.stderr.read()) == (0, b"")
    host.send("go infinite", "quit")
    assert count(host.until(None)) == 1 and host.process.wait() == 0


def test_a_new_game_repeats_the_search(host):
    def search():
        host.send("ucinewgame")
        last = host.go("nodes 8000", KIWIPETE).last
        host.go("depth 7")
        return last["nodes"], last["cp"], last["pv"]

    assert search() == search()


def test_odd_spellings(host):
    assert host.ask(b"\xef\xbb\xbfuci\r", "xboard", "", b"\xff\xfe\x00")[-1] == "uciok"
    assert (
        host.ask("joho setoption\tname  multipv\tvalue 3\r", b"\xe9 position startpos moves") == []
    )
    host.send("go\tfrobnicate depth  2 \r")
    assert host.answer(chess.Board()).infos[-1]["multipv"] == 3


def test_an_overlong_line_is_not_held_in_memory(host):
    host.ask()
    before = host.memory()
    (message,) = host.ask(b"go " + b"x" * 100_000_000)
    assert "over 1 MB" in message
    assert host.memory() < before + 20_000_000


def test_an_overlong_position_is_refused_like_any_other(host):
    host.send("position startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 60_000, "go depth 1")
    assert host.answer().move == "0000"


def test_a_script_gets_its_perft_and_eval_before_readyok_and_quit(host):
    assert host.ask("eval")[-1].startswith("Total")
    host.send("go infinite", "eval")
    assert not count(host.until("info depth 6") + host.ask())
    assert host.ask("stop")[-1].startswith("Total")
    host.send("go perft 2", "quit")
    assert host.until(None)[-1] == "Nodes searched: 400"


def test_closed_input_stops_a_search_that_has_only_the_other_sides_clock(host):
    host.send("position startpos moves e2e4", "go wtime 100 mate 6")
    host.process.stdin.close()
    assert count(host.until(None)) == 1


def test_quit_works_while_the_host_is_not_reading(kernel):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(TAIPAN, bufsize=0, **pipes) as it:
        it.stdin.write(b"d\n" * 2000 + b"quit\n")
        assert it.wait() == 0


def test_searchmoves(host):
    assert host.go("searchmoves c2c4 movetime 100").move == "c2c4"
    assert host.go("depth 4 searchmoves a2a3 e2e5 h2h3").move in ("a2a3", "h2h3")
    assert host.go("searchmoves e1h1 depth 3", KIWIPETE).move == "e1g1"
    for moves in ["0000", "e2e5 a1a1 Q@e4", ""]:
        host.go(f"searchmoves {moves} depth 2")


def test_long_searches_show_progress_and_bounds(host):
    host.send(f"position fen {KIWIPETE}", "setoption name aspiration_window value 5", "go infinite")
    progress = host.until(lambda line: "currmovenumber" in line)[-1]
    assert all(word in progress.split() for word in ("depth", "nodes", "nps", "hashfull", "time"))
    host.until(lambda line: "bound" in line)
    host.send("stop")
    assert host.answer(chess.Board(KIWIPETE)).last["hashfull"] > 0


def test_perft_d_eval_bench_and_debug(host):
    host.send(f"position fen {KIWIPETE}", "go perft 3")
    lines = host.until("Nodes")
    assert lines[-1] == "Nodes searched: 97862" and "e1g1: 2059" in lines
    assert host.ask("d")[-1] == f"Fen: {KIWIPETE}"
    host.send("eval")
    assert "centipawns" in host.until("Total")[-1]
    host.send("bench 2")
    assert host.until(lambda line: line.endswith(" nps"))[-1].split()[1] == "nodes"
    assert "stopped" in host.ask("go perft 30", "stop")[-1]
    host.send("debug on")
    assert "searching" in host.go("depth 1").notes


@from_source
def test_a_cold_engine_plays_at_once_and_then_changes_to_the_compiled_search(tmp_path):
    with Host(TAIPAN_CACHE_DIR=tmp_path, cwd=tmp_path) as host:
        assert host.ask("uci")[-1] == "uciok"
        timed = host.go("wtime 20000 btime 20000", MATE_IN_1)
        assert timed.move == "a1a8" and "reference searcher" in timed.notes
        host.send("position startpos", "go infinite", "stop")
        assert "reference searcher" in host.answer(chess.Board()).notes
        waited = host.go("depth 9")
        assert waited.last["depth"] == 9 and "compiles once" in waited.lines[0]
        assert not host.go("depth 9").notes


def test_help_lists_the_commands_to_type(host):
    commands = {line.split()[0] for line in host.ask("help") if line.startswith("  ")}
    assert {"position", "go", "stop", "d", "eval", "bench", "setoption", "quit"} <= commands
