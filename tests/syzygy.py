"""Random positions of Syzygy tables, judged by Taipan and by python-chess."""

import os
import random
from collections import Counter
from pathlib import Path

import chess
import chess.syzygy

from core.convert import position_of
from engine.syzygy.files import TableFiles
from engine.syzygy.prober import Prober


def random_position(chance, ending):
    """Return any legal position of an ending, mates too. Where it can, one in three has just had
    a double step beside an enemy pawn."""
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
        endings |= {
            file.stem for file in Path(folder).glob(f"*.rtb{'w' if kind == 'wdl' else 'z'}")
        }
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
