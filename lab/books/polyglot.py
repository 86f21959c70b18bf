"""Writing the Polyglot format, which python-chess only reads."""

from collections.abc import Mapping
from itertools import groupby

import chess
import chess.polyglot

MAX_WEIGHT = 0xFFFF

BookMove = tuple[int, int]  # a position's key, and a move as the format writes it


def book_move(board: chess.Board, move: chess.Move) -> BookMove:
    target = move.to_square
    if board.is_castling(move) and not board.chess960:  # always written as king takes rook
        target = target | 7 if target > move.from_square else target & 56
    promotion = move.promotion - chess.PAWN if move.promotion else 0
    return chess.polyglot.zobrist_hash(board), target | move.from_square << 6 | promotion << 12


def book_bytes(weights: Mapping[BookMove, int]) -> bytes:
    """Write the entries by key, the heaviest move first. Weights are scaled down to fit 16 bits."""
    content = bytearray()
    for key, entries in groupby(sorted(weights), key=lambda entry: entry[0]):
        moves = sorted(((weights[entry], entry[1]) for entry in entries), reverse=True)
        scale = min(1, MAX_WEIGHT / moves[0][0])
        for weight, move in moves:
            content += chess.polyglot.ENTRY_STRUCT.pack(key, move, max(1, round(weight * scale)), 0)
    return bytes(content)
