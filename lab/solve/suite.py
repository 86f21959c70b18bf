"""The problems of an EPD suite."""

import re
from dataclasses import dataclass
from pathlib import Path

import chess

from core.errors import InputError
from lab.files import read_lines
from lab.formats.epd import NeedsChess960Error, board_to_play, parse_epd, position_lines
from lab.formats.moves import parse_move, san_meanings
from lab.formats.movetext import split_words
from lab.formats.skips import Skips

MATE_SCORE = re.compile(r"([-+]?)[M#]([-+]?)([1-9]\d{0,3})\b")
MATE_DISTANCE = re.compile(r"[-+]?[1-9]\d{0,3}")
POINTS_IN_COMMENT = re.compile(r"([^\s,]{1,12})=(\d{1,6})\s*(?:,\s*|$)")
NOTHING_TO_SOLVE = "nothing to solve: the line has no bm, am, dm or points"


@dataclass(frozen=True)
class Problem:
    """One line of a suite. Its moves are in UCI notation."""

    name: str
    line: int
    fen: str
    best: tuple[str, ...]
    avoid: tuple[str, ...]
    mate: int | None  # in so many moves; negative if the side to move is mated
    points: dict[str, int]


def read_suite(path: Path, chess960: bool = False) -> list[Problem]:
    """Read every line that poses a problem, and warn of the others."""
    problems, skips = [], Skips(path, "lines skipped")
    for number, line in position_lines(read_lines(path)):
        try:
            problems.append(_problem(line, number, chess960))
        except NeedsChess960Error as error:
            raise InputError(f"{path}:{number}: {error}") from error
        except ValueError as error:
            skips.add(number, error)
    if not problems:
        raise skips.refusal("holds no positions")
    skips.warn()
    return problems


def _problem(line: str, number: int, chess960: bool) -> Problem:
    fen, operations = parse_epd(line)
    if operations.keys().isdisjoint(("bm", "am", "dm", "ce", "c0", "c8")):
        raise ValueError(NOTHING_TO_SOLVE)
    board = board_to_play(fen, chess960)
    if not any(board.legal_moves):
        raise ValueError("the game is already over")
    mate = _mate_distance(operations)
    points = _points(board, operations)
    best = _moves(board, operations.get("bm", "")) or tuple(
        move for move in points if points[move] == max(points.values())
    )
    avoid = _moves(board, operations.get("am", ""), may_be_ambiguous=True)
    if not (best or avoid or mate):
        raise ValueError(NOTHING_TO_SOLVE)
    name = operations.get("id") or f"line {number}"
    return Problem(name, number, board.fen(), best, avoid, mate, points)


def _moves(board: chess.Board, operand: str, may_be_ambiguous: bool = False) -> tuple[str, ...]:
    """If either knight can go to e5, `am Ne5` is still clear: neither should."""
    words, stray_words = split_words(operand)
    moves = []
    for word in words + stray_words:
        meant = san_meanings(board, word) if may_be_ambiguous else None
        moves += sorted(map(board.uci, meant or [parse_move(board, word)]))
    return tuple(moves)


def _mate_distance(operations: dict[str, str]) -> int | None:
    if "dm" in operations:
        if not MATE_DISTANCE.fullmatch(operations["dm"]):
            raise ValueError(f"dm needs a number of moves, not {operations['dm'][:20]!r}")
        return int(operations["dm"])
    if found := MATE_SCORE.match(operations.get("bm", "")):
        del operations["bm"]  # `bm #3` names no move
    if not (found := found or MATE_SCORE.fullmatch(operations.get("ce", ""))):
        return None
    return -int(found[3]) if "-" in found.groups() else int(found[3])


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
