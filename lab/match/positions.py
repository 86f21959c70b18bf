"""Positions and moves as people write them in openings and test suites."""

import re
from collections.abc import Iterable, Iterator

import chess

POSITION = re.compile(
    r"""
    ["']? (?:position\s+)? (?:fen\s+)?
    ((?:\w+/){7}\w+) \s+ ([wb]) \s+ (-|[A-HKQa-hkq]+) \s+ (-|[a-h][1-8]) (?![^\s;,"'])
    (?: \s+ (\d{1,6}) (?: \s+ (\d{1,6}) )? (?![^\s;,"']) )? ["']?
    """,
    re.VERBOSE,
)
OPERATION = re.compile(r'(?:"[^"]*"|[^;])+')


def position_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines of an EPD file that are neither blank nor comments, with their numbers."""
    for number, line in enumerate(lines, 1):
        if (line := " ".join(line.split())) and not line.startswith(("#", ";", "%", "//")):
            yield number, line


def parse_epd(line: str, chess960: bool) -> tuple[chess.Board, dict[str, str]]:
    """A FEN or EPD line as a board and its operands by opcode. Raises ValueError.

    python-chess's own reader refuses what real files hold: counters, free text, `ce +M3`.
    """
    found = POSITION.match(line)
    if not found:
        raise ValueError(f"not a FEN or EPD position: {line[:60]!r}")
    operations: dict[str, str] = {}
    for operation in OPERATION.findall(line, found.end()):
        opcode, _, operand = operation.strip().partition(" ")
        operand = operand.removeprefix(f"{opcode} ")  # a well-known mate suite has `bm bm`
        operations.setdefault(opcode.lower(), operand.strip().strip('"'))
    halfmoves = found[5] or operations.get("hmvc", "0")
    move_number = found[6] or operations.get("fmvn", "1")
    fen = " ".join([*found.groups()[:4], halfmoves, move_number])
    return _checked_board(fen, chess960), operations


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """A legal move in SAN, long algebraic or UCI notation. Raises ValueError."""
    for parse in (board.parse_san, board.parse_uci):
        try:
            if move := parse(text.rstrip("!?+#")):
                return move
        except ValueError:
            continue
    raise ValueError(f"{text[:20]!r} is not one legal move in {board.fen()}")


def _checked_board(fen: str, chess960: bool) -> chess.Board:
    board = chess.Board(fen, chess960=chess960)
    if board.castling_rights != board.clean_castling_rights():
        if _is_chess960_start(fen):
            raise ValueError("this is a Chess960 position; add --chess960")
        board.castling_rights = board.clean_castling_rights()
    if not board.is_valid() and not board.has_legal_en_passant():
        board.ep_square = None
    if not board.is_valid():
        faults = str(board.status().name).lower().replace("_", " ").replace("|", ", ")
        raise ValueError(f"impossible position ({faults})")
    return board


def _is_chess960_start(fen: str) -> bool:
    """Whether rights that chess lacks are meant, and not just left over after a king's move."""
    board = chess.Board(fen, chess960=True)
    rights = fen.split()[2]
    named_by_file = bool(set(rights) - set("KQkq"))
    return named_by_file or board.clean_castling_rights().bit_count() == len(rights) == 4
