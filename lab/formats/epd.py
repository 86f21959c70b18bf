"""FEN and EPD lines as people write them in openings, test suites and tuning data."""

import re
from collections.abc import Iterable, Iterator

import chess

from core.fen import board_from_fen

COUNTER = r"""[^\S\t]+(\d{1,9})(?![^\s;,|"'\[])"""  # a tab begins a column of labels
POSITION = re.compile(
    rf"""[\s"',;]* (?:position\s+)? (?:fen\s+)?
    ((?:[1-8pnbrqkPNBRQK]{{1,8}}/){{7}}[1-8pnbrqkPNBRQK]{{1,8}})
    \s+([wb]) \s+(-|[A-HKQa-hkq]{{1,4}}) \s+(-|[a-h][1-8]) (?![^\s;,|"'\[])
    (?:{COUNTER} (?:{COUNTER})?)?""",
    re.VERBOSE,
)
OPERATION = re.compile(r'(?:"[^"]*"|[^;])+')
COMMENT_MARKS = ("#", ";", "%", "//")


def position_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines of an EPD file that are neither blank nor comments, with their numbers."""
    for number, line in enumerate(lines, 1):
        if (line := " ".join(line.split())) and not line.startswith(COMMENT_MARKS):
            yield number, line


def parse_epd(line: str, chess960: bool) -> tuple[chess.Board, dict[str, str]]:
    """Read a FEN or EPD line as a board and its operands by opcode. Raises ValueError.

    python-chess's own reader refuses what real files hold: counters, free text, `ce +M3`.
    """
    if not (found := POSITION.match(line)):
        raise ValueError(f"not a FEN or EPD position: {line[:60]!r}")
    operations: dict[str, str] = {}
    for operation in OPERATION.findall(line[found.end() :].lstrip("\"'")):
        opcode, _, operand = operation.strip().partition(" ")
        operand = operand.removeprefix(f"{opcode} ")  # a well-known mate suite has `bm bm`
        operations.setdefault(opcode.lower(), operand.strip().strip('"'))
    counters = found[5] or operations.get("hmvc", "0"), found[6] or operations.get("fmvn", "1")
    fen = " ".join([*found.groups()[:4], *counters])
    board = board_from_fen(fen, chess960)
    if board.castling_rights.bit_count() < len(found[3].strip("-")) and not chess960:
        # Rights that chess lacks may be meant, or just be left over after a king's move.
        named_by_file = bool(set(found[3]) - set("KQkq"))
        if named_by_file or board_from_fen(fen, True).castling_rights.bit_count() == 4:
            raise ValueError("this is a Chess960 position; add --chess960")
    return board, operations
