"""The problems of an EPD suite."""

import re
from dataclasses import dataclass
from pathlib import Path

import chess

from core.errors import InputError
from lab.files import read_lines
from lab.formats.epd import parse_epd, position_lines
from lab.formats.moves import parse_move

MATE_SCORE = re.compile(r"\+?[M#]\+?([1-9]\d{0,3})")
POINTS_IN_COMMENT = re.compile(r"([^\s,]+)=(\d{1,6})\s*(?:,\s*|$)")
MOVE_SEPARATOR = re.compile(r"[\s,]+")


@dataclass(frozen=True)
class Problem:
    """Moves are in UCI notation."""

    name: str
    line: int
    fen: str
    best: tuple[str, ...]
    avoid: tuple[str, ...]
    mate: int | None  # in so many moves
    points: dict[str, int]


def read_suite(path: Path, chess960: bool = False) -> list[Problem]:
    problems = []
    for number, line in position_lines(read_lines(path)):
        try:
            problems.append(_problem(line, number, chess960))
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error
    if not problems:
        raise InputError(f"{path}: holds no positions")
    return problems


def _problem(line: str, number: int, chess960: bool) -> Problem:
    board, operations = parse_epd(line, chess960)
    mate = _mate_distance(operations)
    points = _points(board, operations)
    best = _moves(board, operations.get("bm", "")) or tuple(
        move for move in points if points[move] == max(points.values())
    )
    avoid = _moves(board, operations.get("am", ""))
    if not (best or avoid or mate):
        raise ValueError("nothing to solve: the line has no bm, am, dm or points")
    name = operations.get("id") or f"line {number}"
    return Problem(name, number, board.fen(), best, avoid, mate, points)


def _moves(board: chess.Board, operand: str) -> tuple[str, ...]:
    words = filter(None, MOVE_SEPARATOR.split(operand))
    return tuple(board.uci(parse_move(board, word)) for word in words)


def _mate_distance(operations: dict[str, str]) -> int | None:
    if "dm" in operations:
        if not operations["dm"].isdecimal() or not int(operations["dm"]):
            raise ValueError(f"dm needs a positive number, not {operations['dm']!r}")
        return int(operations["dm"])
    if operations.get("bm", "").startswith("#") and MATE_SCORE.fullmatch(operations["bm"]):
        return int(operations.pop("bm")[1:])  # `bm #3` names no move
    found = MATE_SCORE.fullmatch(operations.get("ce", ""))
    return int(found[1]) if found else None


def _points(board: chess.Board, operations: dict[str, str]) -> dict[str, int]:
    """STS lists points in c8 and their moves in c9; older editions have only c0 "f5=10, Bf2=3"."""
    values = operations.get("c8", "").split()
    if values and all(map(str.isdecimal, values)) and "c9" in operations:
        moves = _moves(board, operations["c9"])
        if len(moves) != len(values):
            raise ValueError(f"c8 has {len(values)} points for the {len(moves)} moves of c9")
        return dict(zip(moves, map(int, values), strict=True))
    comment = operations.get("c0", "")
    if POINTS_IN_COMMENT.sub("", comment):
        return {}
    try:
        pairs = POINTS_IN_COMMENT.findall(comment)
        return {board.uci(parse_move(board, move)): int(value) for move, value in pairs}
    except ValueError:
        return {}  # an ordinary comment, such as "depth=20"
