import sys

import chess
import pytest

from core.errors import InputError
from lab.uci.client import EngineClient, position_command
from lab.uci.process import EngineError
from lab.uci.search import SearchResult, UciScore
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
    ],
    ids=range(10),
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
