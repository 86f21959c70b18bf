"""Taipan under python-chess's own UCI host, and as a Python library."""

import logging
import re
import threading

import chess
import chess.engine
import chess.variant
import pytest

from engine import Limits, Signals
from tests.host import ROOT, TAIPAN


@pytest.fixture
def simple(kernel, caplog):
    with chess.engine.SimpleEngine.popen_uci(TAIPAN, timeout=120) as simple:
        yield simple
    complaints = caplog.get_records("call")
    assert not [record for record in complaints if record.levelno >= logging.WARNING]


@pytest.mark.parametrize(
    "board", [chess.Board(), chess.Board.from_chess960_pos(77)], ids=["chess", "960"]
)
def test_a_whole_game(simple, board):
    while not board.is_game_over(claim_draw=True):
        move = simple.play(
            board, chess.engine.Limit(depth=3 if board.turn else 1), info=chess.engine.INFO_ALL
        ).move
        assert move in board.legal_moves
        board.push(move)


def test_lichess_bots_settings_and_pondering(simple):
    simple.configure(
        {
            "Threads": 4,
            "Hash": 512,
            "Move Overhead": 100,
            "SyzygyPath": "./syzygy/",
            "UCI_ShowWDL": True,
        }
    )
    board, clock = chess.Board(), chess.engine.Limit(white_clock=3, black_clock=3)
    for is_hit in [True, False, True, True, False]:
        result = simple.play(board, clock, ponder=True, info=chess.engine.INFO_ALL)
        assert result.info["wdl"].relative.total() == 1000
        board.push(result.move)
        board.push(
            next(
                move
                for move in board.legal_moves
                if not result.ponder or (move == result.ponder) == is_hit
            )
        )


def test_analysis(simple):
    lines = simple.analyse(chess.Board(), chess.engine.Limit(depth=6), multipv=3)
    assert len({line["pv"][0] for line in lines}) == 3
    with simple.analysis(chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")) as analysis:
        mate = next(info for info in analysis if "score" in info and info["score"].is_mate())
    assert mate["score"].white().mate() >= 2


def test_the_examples_in_the_docs(kernel, capsys):
    for page in ["README.md", "docs/python.md"]:
        examples = re.findall(
            r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S
        )
        exec("\n".join(examples), {})
        assert "a1a6" in capsys.readouterr().out


def test_another_thread_can_stop_a_search(engine):
    signals = Signals()
    threading.Timer(0.05, signals.stop).start()
    assert engine.search(chess.Board(), Limits(infinite=True), signals=signals).move


def test_a_failing_callback_leaves_the_engine_usable(engine):
    with pytest.raises(ZeroDivisionError):
        engine.search(chess.Board(), Limits(), lambda report: 1 / 0)
    assert engine.search(chess.Board(), Limits(depth=3)).depth == 3


def test_an_impossible_board_is_refused(engine):
    with pytest.raises(ValueError, match="0 kings"):
        engine.search(chess.Board.empty(), Limits(depth=1))


@pytest.mark.parametrize("variant", ["atomic", "antichess", "crazyhouse", "3check", "horde"])
def test_a_variant_is_refused_by_name(engine, variant):
    with pytest.raises(ValueError, match=f"not the variant {variant}"):
        engine.search(chess.variant.find_variant(variant)(), Limits(depth=1))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((chess.STARTING_FEN, Limits(depth=1)), "board must be a chess.Board.*not str"),
        ((chess.Board(), chess.engine.Limit(depth=1)), "Taipan's Limits.*not chess.engine.Limit"),
        ((chess.Board(), Limits(depth=1, moves=["e2e4"])), "moves must be a chess.Move.*not str"),
        ((chess.Board(), Limits(depth=1, moves=chess.Move(12, 28))), "must be a list"),
        ((chess.Board(), Limits(depth="1")), "depth must be an int, not str"),
        ((chess.Board(), Limits(depth=1), Signals()), "on_progress must be a function"),
        ((chess.Board(), Limits(depth=1), None, threading.Event()), "signals must be a Signals"),
    ],
)
def test_an_argument_of_the_wrong_type_is_refused_by_name(engine, arguments, cause):
    with pytest.raises(TypeError, match=cause):
        engine.search(*arguments)
