"""FEN and EPD lines as people write them in openings, test suites and tuning data."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess

from core.fen import board_from_fen
from lab.formats.moves import in_ascii

END_OF_FIELD = r"""(?![^\s;,|"'\[])"""
COUNTER = rf"(\d{{1,9}}){END_OF_FIELD}"
POSITION = re.compile(
    rf"""[\s"',;]*+ (?:position\s+)? (?:fen\s+)?
    ((?:[1-8pnbrqkPNBRQK]{{1,8}}/){{7}}[1-8pnbrqkPNBRQK]{{1,8}})
    \s+([wb]) \s+(-|[A-HKQa-hkq]{{1,4}}) \s+(-|[a-h][1-8]) (?:{END_OF_FIELD}|(?<=-)(?=\d+[ ]\d))
    (?: [^\S\t]*+{COUNTER} (?:[^\S\t]++{COUNTER})? )?  # a tab begins a column of labels
    """,
    re.VERBOSE,
)
START_POSITION = re.compile(r"(?:position )?startpos\b")
TOKEN = re.compile(r'"[^"]*"|;|[^\s;]+')
# Opcodes whose operands are no free text, so that another may follow without a semicolon.
TERSE_OPCODES = re.compile(r"bm|am|dm|ce|pm|pv|sm|id|ac[dns]|hmvc|fmvn|moves")
COMMENT_OPCODE = re.compile(r"c\d")
COMMENT_MARKS = ("#", ";", "%", "//")


class NeedsChess960Error(ValueError):
    """The position has castling rights that only Chess960 knows."""


class Epd(NamedTuple):
    fen: str  # not yet checked
    operations: dict[str, str]  # the operands by opcode


def position_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines of an EPD file that are neither blank nor comments, with their numbers."""
    for number, line in enumerate(lines, 1):
        if (line := " ".join(line.split())) and not line.startswith(COMMENT_MARKS):
            yield number, line


def match_position(text: str) -> re.Match[str] | None:
    """Match the FEN that begins some text, whose dashes a word processor may have replaced."""
    return POSITION.match(text) or POSITION.match(in_ascii(text))


def parse_epd(line: str) -> Epd:
    """Take a FEN or EPD line apart. Raises ValueError.

    python-chess's own reader refuses what real files hold: counters, free text, `ce +M3`.
    """
    if start := START_POSITION.match(line):
        line = chess.STARTING_FEN + line[start.end() :]
    if not (found := match_position(line)):
        raise ValueError(f"not a FEN or EPD position: {line[:60]!r}")
    operations = _operations(line[found.end() :].lstrip("\"'"))
    counters = found[5] or operations.get("hmvc", "0"), found[6] or operations.get("fmvn", "1")
    return Epd(" ".join([*found.groups()[:4], *counters]), operations)


def board_to_play(fen: str, chess960: bool) -> chess.Board:
    """Set up a position for an engine. Raises ValueError, and so for Chess960 unless `chess960`."""
    board, rights = board_from_fen(fen, chess960), "".join(fen.split()[2:3]).strip("-")
    if board.castling_rights.bit_count() < len(rights) and not chess960:
        # Rights that chess lacks may be meant, or just be left over after a king's move.
        meant = board_from_fen(fen, chess960=True)
        is_deliberate = set(rights) - set("KQkq") or meant.castling_rights.bit_count() == 4
        if is_deliberate and meant.has_chess960_castling_rights():
            raise NeedsChess960Error("this is a Chess960 position; add --chess960")
    return board


def _operations(text: str) -> dict[str, str]:
    clauses: list[list[str]] = [[]]
    for token, following in itertools.pairwise([*TOKEN.findall(text), ""]):
        if token == ";":
            clauses.append([])
        elif _begins_operation(clauses[-1], token, following):
            clauses.append([token])
        else:
            clauses[-1].append(token)
    operations: dict[str, str] = {}
    for opcode, *operands in filter(None, clauses):
        if operands[:1] == [opcode]:  # a well-known mate suite has `bm bm`
            del operands[0]
        operations.setdefault(opcode.lower(), " ".join(operands).strip('"'))
    return operations


def _begins_operation(clause: list[str], token: str, following: str) -> bool:
    """Tell whether a semicolon is missing before the token. Of c0 to c9, eight are also moves."""
    if clause and token == "dm" and following.isdecimal():
        return True
    if len(clause) < 2 or not (TERSE_OPCODES.fullmatch(clause[0].lower()) or clause[-1][0] == '"'):
        return False
    if COMMENT_OPCODE.fullmatch(token):
        return token in ("c0", "c9") or following.startswith('"')
    return bool(TERSE_OPCODES.fullmatch(token))
