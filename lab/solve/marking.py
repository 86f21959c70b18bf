"""Puts one problem to an engine, and marks the answer."""

from dataclasses import dataclass

import chess

from lab.formats.moves import parse_move
from lab.jobs.workspace import Workspace
from lab.solve.suite import Problem
from lab.uci.client import fen_for_engine, position_command
from lab.uci.pool import borrow_engine
from lab.uci.process import EngineError
from lab.uci.search import SearchResult
from lab.uci.spec import EngineSpec

LONGEST_MATE_PROVED = 3  # python-chess would need minutes for a longer one


@dataclass(frozen=True)
class Question:
    problem: Problem
    engine: EngineSpec
    chess960: bool
    timeout: float  # seconds, on top of any fixed time


@dataclass(frozen=True)
class Answer:
    id: str
    line: int
    expected: str
    solved: bool = False
    move: str | None = None  # SAN
    points: int = 0
    mate_seen: bool = False  # the engine's score was a mate at least as fast as the suite's
    depth: int = 0
    nodes: int = 0
    seconds: float = 0.0
    error: str | None = None


def ask(workspace: Workspace, question: Question) -> Answer:
    """Have the engine search one problem, and mark its move. This is the job that workers run."""
    problem, limits = question.problem, question.engine.limits
    board = chess.Board(problem.fen, chess960=question.chess960)
    heading = (problem.name, problem.line, _expected(board, problem))
    timeout = question.timeout + (limits.movetime or 0) / 1000
    with borrow_engine(workspace, question.engine) as engine:
        try:
            engine.new_game()
            search = engine.search(
                position_command(fen_for_engine(board)), limits.go_words(), timeout
            )
        except EngineError as error:
            return Answer(*heading, error=f"the engine {error}")
    try:
        move = parse_move(board, search.move)
    except ValueError:
        return Answer(*heading, error=f"the engine played an illegal move: {search.move[:20]}")
    sees_mate = _sees_mate(search, problem)
    return Answer(
        *heading,
        solved=_solves(board, move, problem, sees_mate),
        move=board.san(move),
        points=problem.points.get(board.uci(move), 0),
        mate_seen=sees_mate,
        depth=search.depth,
        nodes=search.nodes,
        seconds=round(search.seconds, 4),
    )


def forces_mate(board: chess.Board, move: chess.Move, moves: int) -> bool:
    """Tell whether `move` mates in at most so many moves, itself included, against any defence."""
    board.push(move)
    if moves == 1 or not any(board.legal_moves):
        forced = board.is_checkmate()
    else:
        forced = all(_loses(board, defence, moves - 1) for defence in list(board.legal_moves))
    board.pop()
    return forced


def _loses(board: chess.Board, defence: chess.Move, moves: int) -> bool:
    board.push(defence)
    attacks = list(board.legal_moves)
    if moves > 1:
        attacks.sort(key=board.gives_check, reverse=True)
    lost = any(forces_mate(board, attack, moves) for attack in attacks)
    board.pop()
    return lost


def _solves(board: chess.Board, move: chess.Move, problem: Problem, sees_mate: bool) -> bool:
    if board.uci(move) in problem.avoid:
        return False
    if board.uci(move) in problem.best:
        return True
    if problem.mate and problem.mate < 0:  # every move loses, so the task is to see that
        return sees_mate and not problem.best
    if problem.mate:  # another key may mate as fast
        if problem.mate > LONGEST_MATE_PROVED:
            return sees_mate
        return forces_mate(board, move, problem.mate)
    return not problem.best


def _sees_mate(search: SearchResult, problem: Problem) -> bool:
    seen = search.score.mate if search.score else None
    return bool(seen and problem.mate and 0 < seen / problem.mate <= 1)


def _expected(board: chess.Board, problem: Problem) -> str:
    def named(moves: tuple[str, ...]) -> str:
        return " or ".join(board.san(board.parse_uci(move)) for move in moves)

    parts = [
        named(problem.best),
        f"not {named(problem.avoid)}" if problem.avoid else "",
        f"{'mate' if mate > 0 else 'mated'} in {abs(mate)}" if (mate := problem.mate) else "",
    ]
    return ", ".join(filter(None, parts))
