"""What the tests of position data and tuning share."""

import struct

import chess

from lab.compiling import load_kernel
from lab.data.kernel import DATA_KERNEL
from lab.data.sources import read_sources
from lab.data.text import TextReader


def read(path, viewpoint=None):
    return read_sources([path], viewpoint)[0].positions


def packed(boards):
    """Positions without a score, all drawn."""
    load_kernel(DATA_KERNEL)
    reader = TextReader(None)
    for board in boards:
        reader.add(f"{board.fen()} [0.5]")
    return reader.positions()


def decoded(path):
    """The boards, scores, results and games of a position file, by docs/position-data.md alone."""
    records = struct.iter_unpack("<Q16shHHBB", path.read_bytes()[4096:])
    return [
        (board_of(occupied, pieces, ply, clock), score, result, game)
        for occupied, pieces, score, ply, game, clock, result in records
    ]


def board_of(occupied, pieces, ply, clock):
    board = chess.Board(None)
    board.turn, board.fullmove_number, board.halfmove_clock = ply % 2 == 0, ply // 2 + 1, clock
    for place, square in enumerate(chess.SquareSet(occupied)):
        is_black, kind = divmod(int.from_bytes(pieces, "little") >> 4 * place & 15, 8)
        piece = chess.Piece.from_symbol("PPNBRQKR"[kind])
        board.set_piece_at(square, chess.Piece(piece.piece_type, not is_black))
        if kind == 7:
            board.castling_rights |= chess.BB_SQUARES[square]
        if kind == 0:
            board.ep_square = square + (8 if is_black else -8)
    return board
