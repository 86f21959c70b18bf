"""Random positions of Syzygy tables, judged by Taipan and by python-chess."""

import os
import random
from collections import Counter
from pathlib import Path

import chess
import chess.syzygy

from core.convert import position_of
from engine.syzygy.files import TableFiles
from engine.syzygy.header import DTZ, WDL
from engine.syzygy.prober import Prober
from tests.made_up_tables import write_table

SUFFIXES = {"wdl": WDL, "dtz": DTZ}


def random_position(chance, ending):
    """Return any legal position of an ending. If it can, one in three offers en passant."""
    first, second = ending.split("v")
    wants_en_passant = "P" in first and "P" in second and chance.random() < 1 / 3
    symbols = first + second.lower() if chance.random() < 0.5 else first.lower() + second
    while True:
        board = chess.Board.empty()
        board.turn = chance.random() < 0.5
        squares = chance.sample(chess.SQUARES, len(symbols))
        if wants_en_passant:
            left = chance.randrange(7) + (32 if board.turn else 24)
            ours, theirs = chance.sample([left, left + 1], 2)
            for symbol, square in zip("Pp" if board.turn else "pP", (ours, theirs), strict=True):
                squares[symbols.index(symbol)] = square
            board.ep_square = theirs + (8 if board.turn else -8)
        for symbol, square in zip(symbols, squares, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if len(set(squares)) == len(squares) and board.is_valid():
            return board


def compare(folders, kind, count, fewest_pieces=3):
    """Probe for `wdl` or `dtz` in each table alike. Return a tally, and the FENs that differ."""
    oracle, endings = chess.syzygy.Tablebase(), set()
    for folder in str(folders).split(os.pathsep):
        oracle.add_directory(folder)
        endings |= {file.stem for file in Path(folder).glob(f"*{SUFFIXES[kind]}")}
    endings = sorted(ending for ending in endings if len(ending) > fewest_pieces)
    ours, theirs = getattr(Prober(TableFiles(str(folders))), kind), getattr(oracle, f"probe_{kind}")
    chance, tally, differences = random.Random(1), Counter(tables=len(endings)), []
    for number in range(count):
        board = random_position(chance, endings[number % len(endings)])
        expected = theirs(board)
        if ours(position_of(board)) != expected:
            differences.append(board.fen())
        tally["positions"] += 1
        tally["Black to move"] += board.turn == chess.BLACK
        tally["en passant"] += board.has_legal_en_passant()
        tally["spoilt by the fifty-move rule"] += (
            abs(expected) == 1 if kind == "wdl" else abs(expected) > 100
        )
    return tally, differences


def compare_made_up(folder, ending, count, kind="wdl"):
    """Probe made-up tables, where no capture leads out of them. Return the FENs that differ."""
    files = [write_table(folder, ending, suffix) for suffix in {WDL, SUFFIXES[kind]}]
    ours, chance, differences = getattr(Prober(TableFiles(str(folder))), kind), random.Random(2), []
    with chess.syzygy.open_tablebase(folder) as oracle:
        while count:
            board = random_position(chance, ending)
            if not any(board.generate_legal_captures()) and not board.is_game_over():
                count -= 1
                if ours(position_of(board)) != getattr(oracle, f"probe_{kind}")(board):
                    differences.append(board.fen())
    del ours  # Windows cannot remove a file that is mapped
    for file in files:
        file.unlink()
    return differences
