"""The bench: fixed positions searched to a fixed depth. Its node count changes only with play."""

from collections.abc import Iterator
from pathlib import Path

import chess

from engine.engine import Engine
from engine.limits import Limits
from engine.signals import Signals
from eval import DEFAULT_EVALUATION

BENCH_DEPTH = 14
POSITIONS = Path(__file__).with_name("bench.epd")


def bench_boards() -> list[chess.Board]:
    return [chess.Board(line) for line in POSITIONS.read_text().splitlines()]


def bench(
    depth: int = BENCH_DEPTH, evaluation: str = DEFAULT_EVALUATION, signals: Signals | None = None
) -> Iterator[str]:
    """Search the positions and yield the lines to print. The kernel must be loaded."""
    engine, signals = Engine(evaluation=evaluation), signals or Signals()
    boards, nodes, seconds = bench_boards(), 0, 0.0
    for number, board in enumerate(boards, start=1):
        engine.new_game()
        before = signals.elapsed()
        result = engine.search(board, Limits(depth=depth), signals=signals)
        if signals.is_stopped:
            return
        nodes, seconds = nodes + result.nodes, seconds + result.seconds - before
        yield f"Position {number:2} of {len(boards)}: {result.move}, {result.nodes} nodes"
    yield f"{nodes} nodes {round(nodes / seconds)} nps"
