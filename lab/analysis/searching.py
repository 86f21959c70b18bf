"""Has an engine search positions. This is the part that runs on the workers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess
from chess.engine import Cp, Mate, PovScore

from lab.analysis.results import BestLine
from lab.formats.moves import parse_move
from lab.jobs.workspace import Workspace
from lab.match.rules import outcome_by_the_laws
from lab.uci.client import EngineClient, fen_for_engine, position_command
from lab.uci.pool import borrow_engine
from lab.uci.process import EngineError
from lab.uci.search import PvReport, SearchResult
from lab.uci.spec import EngineSpec

# A move from the engine's own book would come without a score.
ANALYSIS_OPTIONS = {"OwnBook": "false", "UCI_AnalyseMode": "true"}


@dataclass(frozen=True)
class Analyst:
    engine: EngineSpec
    multipv: int
    timeout: float  # seconds for a search, on top of any fixed time


@dataclass(frozen=True)
class Stretch:
    """Positions in a row of one game, by the number of moves that lead to each."""

    analyst: Analyst
    game: int
    start: chess.Board
    moves: Sequence[chess.Move]  # of the whole game
    plies: range


def search_stretch(workspace: Workspace, stretch: Stretch) -> list[tuple[BestLine, ...]] | str:
    """Return the best lines of each position, or else what went wrong with the engine.

    The search runs backwards, so that the transposition table knows how the game went on. It
    starts from an empty table, so that the result does not depend on which worker runs it.
    """
    board, found = stretch.start.copy(), []
    for move in stretch.moves[: stretch.plies[-1]]:
        board.push(move)
    with borrow_engine(workspace, stretch.analyst.engine) as engine:
        try:
            _prepare(engine, stretch.analyst, board.chess960)
            for ply in reversed(stretch.plies):
                # Players need not claim a draw, so it counts only where the game ends.
                is_over = 0 < ply == len(stretch.moves) and outcome_by_the_laws(board)
                found.append(_ending(board) if is_over else _search(engine, stretch.analyst, board))
                if ply:
                    board.pop()
        except EngineError as error:
            return f"{stretch.analyst.engine.name} {error}"
    return found[::-1]


def _prepare(engine: EngineClient, analyst: Analyst, chess960: bool) -> None:
    given = {name.lower() for name in analyst.engine.options}
    options = {name: value for name, value in ANALYSIS_OPTIONS.items() if name.lower() not in given}
    options |= {"UCI_Chess960": str(chess960).lower(), "MultiPV": str(analyst.multipv)}
    engine.configure({name: value for name, value in options.items() if engine.value_of(name)})
    engine.new_game()


def _search(engine: EngineClient, analyst: Analyst, board: chess.Board) -> tuple[BestLine, ...]:
    if not any(board.legal_moves):
        return _ending(board)
    limits = analyst.engine.limits
    position = position_command(fen_for_engine(board.root()), list(map(str, board.move_stack)))
    timeout = analyst.timeout + (limits.movetime or 0) / 1000
    search = engine.search(position, limits.go_words(), timeout)
    try:
        best = parse_move(board, search.move)
    except ValueError:
        raise EngineError(f"played the illegal move {search.move[:20]!r}") from None
    if search.score:
        return _best_lines(board, search, best)[: analyst.multipv]
    if board.legal_moves.count() > 1:
        raise EngineError(f"gave no score for {board.fen()}")
    return (_forced_line(engine, analyst, board, best),)


def _ending(board: chess.Board) -> tuple[BestLine]:
    return (BestLine(PovScore(Mate(0), board.turn).white() if board.is_checkmate() else Cp(0)),)


def _forced_line(
    engine: EngineClient, analyst: Analyst, board: chess.Board, move: chess.Move
) -> BestLine:
    """Score an only move, which many engines play without a search, by the position after it."""
    after = board.copy()
    san = after.san_and_push(move)
    line = (_ending(after) if outcome_by_the_laws(after) else _search(engine, analyst, after))[0]
    score = line.score if board.turn == chess.WHITE else -line.score
    if (mate := score.mate()) is not None and score > Cp(0):
        score = Mate(mate + 1)
    whites = PovScore(score, board.turn).white()
    return replace(line, score=whites, moves=(move, *line.moves), san=(san, *line.san))


def _best_lines(board: chess.Board, search: SearchResult, best: chess.Move) -> tuple[BestLine, ...]:
    """Put the engine's move first. A search that is cut short may name one move in two ranks."""
    assert search.score
    reports = sorted(search.pv_reports(), key=lambda report: report.is_bound)
    own = next((it for it in reports if it.moves[0] == search.move.lower()), None)
    lines = {best: _line(board, own or PvReport(1, search.score, search.depth, [search.move]))}
    for rank in sorted({report.rank for report in reports}):
        line = _line(board, next(report for report in reports if report.rank == rank))
        if line.moves:
            lines.setdefault(line.moves[0], line)
    return tuple(lines.values())


def _line(board: chess.Board, report: PvReport) -> BestLine:
    """Read a line for as long as its moves are legal."""
    centipawns, mate = report.score
    score = PovScore(Cp(centipawns or 0) if mate is None else Mate(mate), board.turn).white()
    board, san = board.copy(stack=False), []
    for word in report.moves:
        try:
            san.append(board.san_and_push(parse_move(board, word)))
        except ValueError:
            break
    return BestLine(score, tuple(board.move_stack), tuple(san), report.depth)
