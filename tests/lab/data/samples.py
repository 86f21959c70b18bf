"""What the tests of position data and tuning share."""

import struct

import chess

from lab.compiling import load_kernel
from lab.data.compiled.packing import DRAW, NO_SCORE
from lab.data.kernel import DATA_KERNEL
from lab.data.notation import FenPacker
from lab.data.position_file import positions_from
from lab.data.sources import read_sources


def read(path, viewpoint=None, results=None):
    return read_sources([path], viewpoint, results)[0].positions


def packed(boards):
    """Positions without a score, all drawn."""
    load_kernel(DATA_KERNEL)
    packer, records = FenPacker(), bytearray()
    for board in boards:
        records += packer.pack(*board.fen().split())
    positions = positions_from(records)
    positions["score"], positions["result"] = NO_SCORE, DRAW
    return positions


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
