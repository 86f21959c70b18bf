"""OpenBench's `genfens`: random openings that are not yet decided, to play games for data from."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import chess

from core.errors import InputError
from core.fen import board_from_fen
from engine.engine import Engine
from engine.limits import Limits

USAGE = "genfens N seed S book FILE"
COMMAND = re.compile(r"genfens (\d{1,18}) seed (-?\d{1,30}) book (.+?\.epd|\S+)(?: +(.+))?")
PLIES_FROM_START, PLIES_FROM_BOOK = (8, 9), (2, 3)  # both odd and even, so either side may move
JUDGING = Limits(nodes=5000)
LARGEST_ADVANTAGE = 300  # in centipawns
TRIES = 1000  # for one opening


def genfens(command: str) -> Iterator[str]:
    """Yield the lines that answer the command. The same seed gives the same lines."""
    if not (words := COMMAND.fullmatch(command)):
        raise InputError(f"expected `{USAGE}`, where FILE is an EPD file or None")
    if words[4]:
        raise InputError(f"genfens takes no `{words[4]}`")
    count, chance, book = int(words[1]), random.Random(int(words[2])), words[3]
    starts = [chess.STARTING_FEN] if book == "None" else read_book(Path(book))
    plies = PLIES_FROM_START if book == "None" else PLIES_FROM_BOOK
    engine = Engine(hash_mb=1)
    for _ in range(count):
        boards = (
            after_random_moves(board_at(chance.choice(starts), book), chance.choice(plies), chance)
            for _ in range(TRIES)
        )
        if not (opening := next((it for it in boards if is_undecided(it, engine)), None)):
            raise InputError(f"{book}: {TRIES} openings in a row were already decided")
        yield f"info string genfens {opening.fen()}"


def read_book(file: Path) -> list[str]:
    """Return the lines unparsed, as a book may have millions and few of them are used."""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as lines:
            starts = [line for line in lines if line.strip()]
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    if not starts:
        raise InputError(f"{file}: there are no positions in it")
    return starts


def board_at(line: str, book: str) -> chess.Board:
    try:
        return board_from_fen(" ".join(line.replace(";", " ").split()[:4]), chess960=True)
    except InputError as error:
        raise InputError(f"{book}: {error}") from None


def after_random_moves(board: chess.Board, plies: int, chance: random.Random) -> chess.Board:
    for _ in range(plies):
        if moves := sorted(board.legal_moves, key=str):  # whatever python-chess's order is
            board.push(chance.choice(moves))
    return board


def is_undecided(board: chess.Board, engine: Engine) -> bool:
    if board.is_game_over():
        return False
    line = engine.search(board, JUDGING).lines[0]
    return line.centipawns is not None and abs(line.centipawns) <= LARGEST_ADVANTAGE
