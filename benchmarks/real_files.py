"""Reads every PGN and EPD file below some folders, and compares the games with python-chess's.

Usage: python -m benchmarks.real_files FOLDER...
"""

import contextlib
import io
import logging
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import chess
import chess.pgn

from core.errors import InputError
from lab.files import read_text
from lab.formats.pgn import play_through, read_games, starting_board
from lab.solve.suite import read_suite

Line = tuple[str, ...]  # the first position, and the moves up to any null move


def their_games(path: Path) -> Iterator[Line]:
    """Yield the games of chess that python-chess reads without error."""
    # It would end a game at a blank line among the moves, without a word.
    text = io.StringIO(re.sub(r"\n\s*\n(?=[^\[\s])", "\n", read_text(path)))
    while game := chess.pgn.read_game(text):
        moves = tuple(map(str, takewhile(bool, game.mainline_moves())))
        if moves and not game.errors and game.board().uci_variant == "chess":
            yield game.board().board_fen(), *moves


def our_games(path: Path) -> Iterator[Line]:
    for game in read_games(path):
        with contextlib.suppress(ValueError):
            board = starting_board(game)
            yield board.board_fen(), *map(str, play_through(board, game.move_words()))


def main() -> None:
    logging.disable()  # python-chess logs each error
    totals = Counter[str]()
    for path in sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob("*")):
        if path.suffix == ".pgn":
            theirs, ours = Counter(their_games(path)), Counter(our_games(path))
            totals.update(pgn_files=1, games=ours.total(), games_of_python_chess=theirs.total())
            for line in (theirs - ours).elements():
                print(f"{path}: read otherwise: {' '.join(line[1:])[:200]}")
                totals["read_otherwise"] += 1
        elif path.suffix == ".epd":
            try:
                totals.update(suites=1, problems=len(read_suite(path)))
            except InputError as error:
                print(error)
                totals["no_suite"] += 1
    print(", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in totals.items()))


if __name__ == "__main__":
    main()
