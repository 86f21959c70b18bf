import itertools
import re
import sys

import chess
import psutil
import pytest

from core.errors import InputError
from lab.uci import guardian
from lab.uci.client import EngineClient, position_command
from lab.uci.process import EngineError, EngineProcess, EngineTimeoutError
from lab.uci.search import ScoredPv, SearchResult, UciScore
from lab.uci.spec import parse_engine
from tests.lab.support import fake


def test_a_search_and_its_log():
    spec = parse_engine(fake("option.style='mate in one' 'option.Clear Hash='", Score=-7))
    with EngineClient(spec, log=True) as engine:
        engine.configure(spec.options)
        engine.new_game()
        search = engine.search(position_command(None, ["f2f3", "e7e5", "g2g4"]), "depth 1", 60)
        log = engine.take_log()
    assert (engine.name, engine.running) == ("Fake 1.0", False)
    assert (search.move, search.score, search.depth, search.nodes) == ("d8h4", UciScore(-7), 3, 100)
    assert log.count("> setoption name Style value Mate In One\n") == 1
    assert "> setoption name Clear Hash\n" in log
    assert log.endswith("< bestmove d8h4\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("no-such-engine", "no-such-engine was not found"),
        (chess.__file__, "not an executable|cannot be run"),
        (f'cmd="{sys.executable}" arg=-c arg=1/0', "status 1: ZeroDivisionError"),
        (fake("dir=no-such-folder"), "no folder"),
        (fake(Hsh=1), "no option Hsh; did you mean Hash"),
        (fake(Hash=65), "from 1 to 64"),
        (fake(Hash="big"), "whole number"),
        (fake(Ponder="yes"), "true, false"),
        (fake(Style="wild"), "random, greedy, Mate In One"),
        (fake(EvalFile="absent"), "cannot read absent"),
        (fake(Weight=2.6), "from 0.5 to 2.5"),
        (fake("arg=xboard"), "add arg=--uci"),
    ],
    ids=range(12),
)
def test_an_engine_that_cannot_play_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        EngineClient(parse_engine(text))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("crash", "status 1: out of"), ("replies", "flood"), ("hang", "no bestmove")],
)
def test_a_failure_is_named_and_ends_the_process(fault, cause):
    with EngineClient(parse_engine(fake(Fault=fault, FaultAtPly=1))) as engine:
        assert engine.search(position_command(), "depth 1", 60).depth == 3
        with pytest.raises(EngineError, match=cause):
            engine.search(
                position_command(None, ["e2e4"]), "depth 1", 0.1 if fault == "hang" else 60
            )
        assert not engine.running


def test_only_the_main_lines_last_report_counts():
    search = SearchResult.parse(
        "info depth 7 seldepth 20 multipv 1 score mate -3 nodes 50 pv e2e4 e7e5\r\n"
        "info depth 7 multipv 2 score cp 11 nodes 60 pv d2d4\r\n"
        "info depth 8 currmove a2a3 nodes 70\r\n"
        "info string depth 99 score cp 99\r\n"
        "bestmove e2e4 ponder e7e5\r\n",
        seconds=1.0,
    )
    assert (search.move, search.ponder) == ("e2e4", "e7e5")
    assert (search.score, search.depth, search.nodes) == (UciScore(mate=-3), 7, 70)


@pytest.mark.parametrize(
    ("words", "sent"),
    [
        ("arg=eager", ["Ponder value false", "UCI_Chess960 value false"]),
        ("arg=eager option.ponder=true", ["UCI_Chess960 value false", "Ponder value true"]),
        ("'option.Clear Hash=False' option.Weight=0.75", ["Weight value 0.75"]),
        ("'option.Clear Hash=true'", ["Clear Hash"]),
    ],
)
def test_the_options_that_an_engine_is_sent(words, sent):
    with EngineClient(parse_engine(fake(words)), log=True) as engine:
        assert re.findall("> setoption name (.*)", engine.take_log()) == sent


def test_an_engine_that_stops_reading_times_out():
    process = EngineProcess([sys.executable, "-c", "import time; time.sleep(600)"], None)
    process.send("x" * 2**21)  # more than a pipe holds
    with pytest.raises(EngineTimeoutError):
        process.expect("bestmove", 0.1)
    assert not process.running


def test_an_engine_that_cannot_be_killed_is_not_waited_for(monkeypatch):
    process = EngineProcess([sys.executable, "-c", "import time; time.sleep(600)"], None)
    kill_group, spared = guardian.kill_group, []
    monkeypatch.setattr(guardian, "kill_group", spared.append)
    process.kill()
    assert psutil.pid_exists(spared[0]) and not process.running
    kill_group(spared[0])


@pytest.mark.parametrize(
    ("reports", "score", "depth"),
    [
        (["depth 5 score cp 20", "depth 6 score cp -900 upperbound"], UciScore(20), 5),
        (["depth 5 score cp 20", "score lowerbound mate 9 depth 6"], UciScore(20), 5),
        (["depth 5 score cp 2 lowerbound", "depth 6 score cp 3 lowerbound"], UciScore(3), 6),
        (["depth 5", "score cp 20", "depth 6", "score cp 9 upperbound"], UciScore(20), 5),
        (["pv e2e4 score cp 20 depth 5", "score cp 1 pv a2a3 multipv 2"], UciScore(20), 5),
    ],
)
def test_the_last_exact_score_counts(reports, score, depth):
    search = SearchResult.parse("".join(f"info {it}\n" for it in reports) + "bestmove e2e4", 0)
    assert (search.score, search.depth) == (score, depth)


def test_the_fields_of_multipv_lines_come_in_any_order():
    fields = ["depth 3", "score cp {0}", "wdl 1 998 1", "multipv {1}", "pv {2}"]
    for order in itertools.permutations(fields):
        form = f"info {' '.join(order)}\n"
        output = form.format(20, 1, "e2e4 e7e5") + form.format(-7, 2, "a7a8q")
        search = SearchResult.parse(output + "bestmove e2e4", 0)
        assert search.lines() == [ScoredPv(20, "e2e4 e7e5"), ScoredPv(-7, "a7a8q")]
        assert (search.score, search.depth) == (UciScore(20), 3)
